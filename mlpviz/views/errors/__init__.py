"""The chart of training and validation error."""
