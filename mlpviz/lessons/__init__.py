"""The lessons in the window: their menu, their panel, and what they do to the rest."""
