"""Widgets that draw a snapshot and say what the user asked for."""
