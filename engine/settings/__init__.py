"""The settings of a run."""

from engine.settings.declaration import SETTINGS, Setting, Settings

__all__ = ["SETTINGS", "Setting", "Settings"]
