"""The main window: where the views stand, what the menus do, and the files that it opens and saves."""
