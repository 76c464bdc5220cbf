"""The arithmetic of a step, written out. Every result is read from the record of the real pass."""
