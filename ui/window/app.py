"""Starting Qt and opening the window. This module itself imports without Qt."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.ui.cli.quick_start import quick_imports

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication, QWidget

    from qiaopin.ime.session.session import Session
    from qiaopin.ime.settings import Settings
    from qiaopin.ui.window.preferences import Preferences

# A worker that is busy in Python holds the window up this long at each of its callbacks.
_SWITCH_SECONDS = 0.0005
_FAREWELL_MILLISECONDS = 10_000


def run() -> int:
    """Open the window, and return the exit status once it is closed."""

    def build(preferences: Preferences) -> QWidget:
        from qiaopin.ui.window.main_window import MainWindow

        return MainWindow(preferences, load_session)

    return _run(build)


def run_settings() -> int:
    def build(preferences: Preferences) -> QWidget:
        from qiaopin.ui.window.settings_dialog import SettingsDialog

        return SettingsDialog(preferences)

    return _run(build)


def load_session(settings: Settings, progress: Progress) -> Session:
    with quick_imports():
        from qiaopin.ime.backend import load_backend
        from qiaopin.ime.session.session import Session
    session = Session(load_backend(settings, progress))
    gc.freeze()  # or a collection would walk all that was loaded, in the middle of a key
    return session


def start_application() -> QApplication:
    try:
        from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise QiaopinError(_no_window(str(error))) from error
    from qiaopin.ui.window.icons import application_icon

    complaints: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        complaints.append(message.partition("\n")[0].rstrip(". "))
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort and dump core
            print(f"qiaopin: {_no_window(complaints[0])}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(listen)
    application = QApplication(["qiaopin"])
    qInstallMessageHandler(None)
    application.setDesktopFileName("qiaopin")
    application.setWindowIcon(application_icon())
    sys.setswitchinterval(_SWITCH_SECONDS)
    return application


def _run(build: Callable[[Preferences], QWidget]) -> int:
    application = start_application()
    from PySide6.QtCore import QTimer

    from qiaopin.ui.window.preferences import Preferences

    def leave(number: int, _frame: object) -> None:
        """Nothing needs asking, since unsaved text is already in its draft."""
        QTimer.singleShot(0, lambda: application.exit(128 + number))

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)  # it runs when Python next does: timers see to that
    try:
        window = build(Preferences())
    except QiaopinError as error:
        if not sys.stderr.isatty() and application.platformName() != "offscreen":
            _show_farewell(str(error))
        raise
    window.show()
    status = application.exec()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # Python may yet wait for a worker that is compiling
    return status


def _show_farewell(message: str) -> None:
    """A program that was started from the desktop has no terminal to complain to."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(QMessageBox.Icon.Critical, _("qiaopin"), message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    QTimer.singleShot(_FAREWELL_MILLISECONDS, box, box.reject)
    box.exec()


def _no_window(cause: str) -> str:
    return _("Cannot open a window: {cause}. `qiaopin doctor` may say why.").format(cause=cause)
