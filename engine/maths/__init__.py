"""Backpropagation itself. Start reading at backprop.py; docs/maths.md gives the same rules as formulas."""
