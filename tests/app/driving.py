"""Working the real window as a user would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 30_000


def hold(qtbot, widget):
    """Keep a widget without a parent until the test is over, or a thread's last reference to it could delete it."""
    qtbot.addWidget(widget, before_close_func=lambda _: widget)


def settle(qtbot, window):
    """Wait until the views show the effect of everything asked for so far, and give that snapshot."""

    def is_settled():
        is_busy = window.opening.background.busy or window.saving.background.busy
        return window.controller.is_current and not is_busy

    qtbot.waitUntil(is_settled, timeout=PATIENCE)
    return window.controller.snapshot


def until_paused(qtbot, window):
    qtbot.waitUntil(lambda: not settle(qtbot, window).playing, timeout=PATIENCE)
    return window.controller.snapshot


def click(qtbot, window, widget, at=None):
    assert widget.isVisible()
    QTest.mouseClick(widget, LEFT, pos=QPoint() if at is None else at.toPoint())
    return settle(qtbot, window)


def press(qtbot, window, keys, times=1):
    """Keys such as "Ctrl+Right", sent to whatever has the focus."""
    if QGuiApplication.focusWindow() is not window.windowHandle():
        window.activateWindow()
        qtbot.waitUntil(lambda: QGuiApplication.focusWindow() is window.windowHandle())
    for _ in range(times):
        QTest.keySequence(window.focusWidget() or window, keys)
        settle(qtbot, window)
    return window.controller.snapshot


def type_into(qtbot, window, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    return settle(qtbot, window)


def pick(qtbot, window, box, text):
    """Choose from a drop-down list."""
    box.showPopup()
    row = box.model().index(box.findText(text), 0)
    assert row.isValid()
    box.view().setCurrentIndex(row)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    box.hidePopup()
    # The list was a window of its own, and the focus goes there and back by way of the event queue.
    QGuiApplication.processEvents()
    return settle(qtbot, window)


def set_setting(qtbot, window, name, text):
    widget = window.panes.settings.reveal(name)
    return (type_into if isinstance(widget, QLineEdit) else pick)(qtbot, window, widget, str(text))


def from_menu(qtbot, window, key):
    action = window.menus.actions[key]
    assert action.isEnabled()
    action.trigger()
    return settle(qtbot, window)


def train_to_the_end(qtbot, window):
    QTest.keyClick(window.panes.toolbar.pace, Qt.Key.Key_End)
    click(qtbot, window, window.panes.toolbar.play)
    return until_paused(qtbot, window)


def open_dialog(qtbot, window, kind):
    def find():
        return next((dialog for dialog in window.findChildren(kind) if dialog.isVisible()), None)

    qtbot.waitUntil(lambda: find() is not None, timeout=PATIENCE)
    return find()


def name_file(qtbot, window, path):
    """Type a path into the file dialog that is open."""
    field = open_dialog(qtbot, window, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    return settle(qtbot, window)
