"""What a network has learned, and what is wrong with it, worked out for the views to draw."""
