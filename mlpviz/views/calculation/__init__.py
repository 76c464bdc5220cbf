"""The panels that show the arithmetic."""
