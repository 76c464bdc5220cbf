"""Starting Qt, and keeping the program alive and smooth while its window is open."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QEvent, QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox
from shiboken6 import isValid
from threadpoolctl import threadpool_limits

from engine.assets import asset
from engine.training.session import Session
from mlpviz.dialogs.notes import show_error
from mlpviz.display import advice
from mlpviz.theme import LIGHT, apply_theme, use_fonts
from mlpviz.views.calculation.typeset import warm_up
from mlpviz.window.main_window import MainWindow


def application(is_offscreen: bool = False) -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        # Elsewhere there is always a display, and only it knows the system's fonts.
        needs_no_display = is_offscreen and sys.platform not in ("win32", "darwin")
        with _advice_instead_of_abort():
            app = QApplication(["mlpviz", *(("-platform", "offscreen") if needs_no_display else ())])
        if needs_no_display:
            # This platform remarks on every window that has a layout.
            qInstallMessageHandler(lambda *_: None)
    if not app.styleSheet():
        app.setApplicationName("mlpviz")
        app.setWindowIcon(QIcon(str(asset("icons", "mlpviz.svg"))))
        app.setStyle("Fusion")
        use_fonts()
        apply_theme(LIGHT)
    return app


def run_window(session: Session, begin: Callable[[MainWindow], object] | None = None) -> None:
    """Show the window, call `begin` once it is up, and return when it has been closed."""
    app = application()
    window = MainWindow(session)
    window.show()
    QTimer.singleShot(0, window, lambda: begin(window) if begin else None)
    QTimer.singleShot(400, window, warm_up)
    with looked_after(window):
        app.exec()
    window.close()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def looked_after(window: MainWindow) -> Iterator[None]:
    """While the window is open: errors are shown, Ctrl+C closes it, and nothing competes with its frames."""
    shown: list[QMessageBox] = []

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        # One at a time: an error in painting would come again with every frame.
        if threading.current_thread() is threading.main_thread() and not any(map(isValid, shown)):
            shown[:] = [show_error(window, error)]

    # The cycle collector must not run on the worker, where it would destroy Qt objects.
    collector = QTimer(window, interval=500)
    collector.timeout.connect(_collect)
    collector.start()
    gc.freeze()
    gc.disable()
    hook, sys.excepthook = sys.excepthook, report
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close)) for stop in stops]
    try:
        # A second BLAS thread would take the core that paints.
        with threadpool_limits(max(1, (os.cpu_count() or 2) // 2)):
            yield
    finally:
        for stop, handler in zip(stops, handlers, strict=True):
            signal.signal(stop, handler)
        sys.excepthook = hook
        collector.stop()
        gc.unfreeze()
        gc.enable()


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


@contextmanager
def _advice_instead_of_abort() -> Iterator[None]:
    """Qt aborts the process if it cannot reach a display. Only its last message can be caught."""
    said: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            sys.stderr.write(f"mlpviz: {advice(' '.join(said))}\n")
            sys.stderr.flush()
            os._exit(1)

    qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
