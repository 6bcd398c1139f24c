"""Drives the real window by key events, for its tests and its benchmark."""

import re
import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton

from qiaopin.ime.backend import load_backend
from qiaopin.ime.session.session import Session
from qiaopin.ui.window.app import load_session
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.main_window import MainWindow
from qiaopin.ui.window.preferences import Preferences

_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)


def loader(model_file, gate=None):
    """With a gate, loading waits as on the first ever start, until that is set."""

    def load(settings, progress):
        if gate:
            gate.wait()
        return Session(load_backend(settings, progress, model_file))

    return load


def open_window(load=load_session):
    """Shown and active, but not yet ready to type."""
    window = MainWindow(Preferences(), load)
    window.preferences.setParent(window)
    window.show()
    activate(window)
    return window


def activate(window):
    window.activateWindow()
    wait_until(lambda: QApplication.activeWindow() is window)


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


def click(widget, point=None, button=Qt.MouseButton.LeftButton):
    QTest.mouseClick(widget, button, pos=point or widget.rect().center())


def pick_from(menu, title):
    """Choose a menu's item by the start of its text."""
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(title)).trigger()
    menu.close()


@contextmanager
def answering(*answers):
    """Answer the modal dialogs that open, in order: with a button's title, a file or a function."""
    left = list(answers)

    def answer():
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            return
        if not left:
            left.append("a dialog that nobody expected")
            timer.stop()
            dialog.reject()
        elif callable(given := left.pop(0)):
            given(dialog)
        elif isinstance(dialog, QFileDialog):
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(given))
            dialog.accept()
        else:
            next(b for b in dialog.findChildren(QPushButton) if b.text() == given).click()

    window = QApplication.activeWindow()
    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    yield
    timer.stop()
    assert not left, left
    if window and window.isVisible():
        activate(window)
