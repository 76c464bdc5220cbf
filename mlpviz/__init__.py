"""mlpviz."""
