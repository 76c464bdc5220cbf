"""The mathematics, the data and the training run. No Qt, no printing."""
