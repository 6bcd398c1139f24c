"""The tags' colours and names."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from qiaopin.data.language import N_
from qiaopin.ime.text.word_table import tag_name
from qiaopin.lm.tagging.tag_set import TAGS
from qiaopin.ui.window.panels.token_layout import TAG_HUES
from qiaopin.ui.window.theme import font, tint
from qiaopin.ui.window.widgets import worded

_HEIGHT = 18
_GAP = 3


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        worded(self, accessibleName=N_("Legend"))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._font = font(11)

    def heightForWidth(self, width: int) -> int:
        return self._chips(width)[-1][0].bottom() + 1

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            for box, tag, text in self._chips(self.width()):
                fill, ink = tint(TAG_HUES.get(tag))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(fill)
                painter.drawRoundedRect(box, 5, 5)
                painter.setPen(ink)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _chips(self, width: int) -> list[tuple[QRect, str, str]]:
        chips, metrics, x, y = [], QFontMetrics(self._font), 0, 0
        for tag in TAGS:
            text = f"{tag} {tag_name(tag)}"
            own = metrics.horizontalAdvance(text) + 10
            if x and x + own > width:
                x, y = 0, y + _HEIGHT + _GAP
            chips.append((QRect(x, y, own, _HEIGHT), tag, text))
            x += own + _GAP
        return chips
