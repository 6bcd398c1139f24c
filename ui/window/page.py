"""The editor as the window shows it: a column of text with room around it."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragLeaveEvent, QDropEvent, QKeyEvent, QResizeEvent

from qiaopin.data.language import N_
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.theme import font
from qiaopin.ui.window.widgets import worded

_LINE_LENGTH = 42  # hanzi; a wider window gets wider margins
_MARGIN = 20
_FOOT = 30  # leaves room for the candidates under the last line


class Page(Editor):
    file_dropped = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("editor")
        self.setCursorWidth(2)
        self.setMinimumWidth(200)
        hint = N_("Type pinyin, such as nihao, and press Space.")
        worded(self, accessibleName=N_("Text"), placeholderText=hint)

    def use_font_size(self, pixels: int) -> None:
        self.setFont(font(pixels))
        self.setTabStopDistance(2 * pixels)
        self._centre_column()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Backtab:
            self.window().focusPreviousChild()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            super().dragLeaveEvent(QDragLeaveEvent())
            self.file_dropped.emit(Path(files[0]))
        else:
            super().dropEvent(event)

    def _centre_column(self) -> None:
        side = max((self.width() - _LINE_LENGTH * self.font().pixelSize()) // 2, _MARGIN)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 4, side - _MARGIN // 2, _FOOT)
