"""What to tell a user whose system cannot show a window."""

import os
import sys
from importlib import import_module

from engine.assets import asset
from engine.errors import UserError

NO_DISPLAY = (
    "There is no display to open the window on. Start mlpviz from a desktop, connect with “ssh -X”, or train without "
    "a window: mlpviz train SOURCE"
)


def require_qt(needs_display: bool = True) -> None:
    """Raises UserError if Qt cannot start. It is safe to call before anything has imported Qt."""
    has_no_screen = not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if needs_display and sys.platform not in ("win32", "darwin") and has_no_screen:
        raise UserError(NO_DISPLAY)
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise UserError(advice(str(error))) from error


def advice(complaint: str) -> str:
    """For what Qt, or the system's loader, complained of."""
    if "could not connect to display" in complaint:
        return NO_DISPLAY
    packages = " ".join(asset("debian-packages.txt").read_text("utf-8").split())
    return (
        f"Qt could not start, most likely for want of a system library. On Debian or Ubuntu: sudo apt install "
        f"{packages}. Other systems have the same libraries under like names. "
        f"Qt said: {' '.join(complaint.split())[:300]}"
    )
