"""The sizes past which input is refused, before the memory is taken."""

FILE_BYTES = 1_000_000_000
CELLS = 100_000_000
HIDDEN_LAYERS = 16
WEIGHTS = 5_000_000
EPOCHS = 2_000_000
