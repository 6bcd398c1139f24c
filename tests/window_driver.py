"""Drives the real window by key events, for its tests and its benchmark."""

import re
import time

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.main_window import MainWindow
from qiaopin.ui.window.preferences import Preferences

_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)


def open_window(model_file=None):
    """Shown and active, but not yet ready to type."""
    window = MainWindow(Preferences(), model_file)
    window.preferences.setParent(window)
    window.show()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    return window


def dispose(window):
    """As a kill would: nothing is asked, and nothing more is saved."""
    window.stop()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def press(script):
    """Send keys, written as in `nihao{Space}{Ctrl+Z}`, to whatever has the focus."""
    for name, character in _STROKE.findall(script):
        target = QApplication.activePopupWidget() or QApplication.focusWidget()
        if name == "Shift":
            QTest.keyClick(target, Qt.Key.Key_Shift)
        elif name:
            keys = QKeySequence(name)[0]
            QTest.keyClick(target, keys.key(), keys.keyboardModifiers())
        elif character.isupper():
            QTest.keyClick(target, character, Qt.KeyboardModifier.ShiftModifier)
        else:
            QTest.keyClick(target, character)


def wait_until(condition, seconds=180):
    """The limit allows for compiling the kernels on a slow machine."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        QApplication.processEvents()
        time.sleep(0.002)


def settle(window):
    """Wait for every job, and for the short timers that start more."""

    def is_quiet():
        QApplication.processEvents()
        timers = window.findChildren(QTimer)
        return not any(worker.pending for worker in window.findChildren(Worker)) and not any(
            timer.isActive() and timer.isSingleShot() and timer.interval() < 1000
            for timer in timers
        )

    wait_until(is_quiet)


def open_panel(window, name):
    window.side.open(name)
    settle(window)
    return window.side.panels[name]


def offered(window):
    return [cell.text for cell in window.typist.bar.cells] if window.typist.bar.isVisible() else []


def preedit(window):
    return window.editor.textCursor().block().layout().preeditAreaText()
