"""A run: training, stopping, history, and stepping through it in either direction."""
