"""The settings in force, kept in step with their file."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLibraryInfo, QObject, QTimer, QTranslator, Signal
from PySide6.QtGui import QGuiApplication

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import current_language, use_language
from qiaopin.ime.settings import Settings, checked_value, read_settings, save_settings
from qiaopin.ui.window.theme import colours, use_theme
from qiaopin.ui.window.widgets import refresh_parts

_POLL_MILLISECONDS = 1000


class Preferences(QObject):
    changed = Signal()  # the settings, or the problems

    def __init__(self) -> None:
        super().__init__()
        self._stored = read_settings()
        self.settings: Settings = self._stored[0]
        self.problems: list[str] = self._stored[1]
        self._qt_messages = QTranslator(self)
        self._appearance: tuple[str, bool] | None = None
        self._apply()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self.follow_file)
        self._poll.start()

    @property
    def font_pixels(self) -> int:
        """Points as the web counts them, so that every system shows the same size."""
        return round(self.settings.font_size * 4 / 3)

    def change(self, key: str, value: Any) -> None:
        """A value that cannot be saved still holds until the window closes."""
        try:
            self.settings = replace(self.settings, **{key: checked_value(key, value)})
            save_settings({key: value})
            self._stored = read_settings()
            self.problems = self._stored[1]
        except QiaopinError as error:
            self.problems = [str(error)]
        self._apply()

    def follow_file(self) -> None:
        """Take up what another program, or the user's own editor, has written."""
        try:
            stored = read_settings()
        except QiaopinError as error:
            stored = self.settings, [str(error)]
        if stored != self._stored:
            self._stored = self.settings, self.problems = stored
            self._apply()

    def _apply(self) -> None:
        use_language(self.settings.language)
        use_theme(self.settings.theme)
        appearance = current_language(), colours().is_dark
        if appearance != self._appearance:
            self._appearance = appearance
            QGuiApplication.removeTranslator(self._qt_messages)
            folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
            if current_language() == "zh" and self._qt_messages.load("qtbase_zh_CN", folder):
                QGuiApplication.installTranslator(self._qt_messages)
            refresh_parts()
        self.changed.emit()
