"""Where a paragraph's tokens go, in rows, and how each is drawn."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from qiaopin.ime.text.paragraphs import Paragraph
from qiaopin.ime.text.tokens import Token
from qiaopin.ui.window.theme import colours, font, pinyin_font, tint

MARGIN = 12
PARAGRAPH_GAP = 10

# Kindred tags have kindred hues. Any other tag is grey.
TAG_HUES = {
    **{"n": 212, "nr": 268, "ns": 186, "nt": 240, "nz": 296},
    **{"v": 8, "a": 135, "d": 88, "r": 330, "m": 44, "q": 28},
    **{"p": 162, "f": 174, "c": 62},
}

_GAP = 4
_INSET = 6
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Laid(NamedTuple):
    """Token `n` is at `lefts[n]`; row `r` starts with token `row_starts[r]`."""

    paragraph: Paragraph
    lefts: list[int]
    widths: list[int]
    row_starts: list[int]

    def row_of(self, place: int) -> int:
        return bisect_right(self.row_starts, place) - 1

    def places_in(self, first_row: int, end_row: int) -> range:
        bounds = [*self.row_starts, len(self.lefts)]
        first, end = (bounds[min(max(row, 0), len(bounds) - 1)] for row in (first_row, end_row))
        return range(first, end)

    def place_at(self, offset: int) -> int:
        """The last token that starts at or before this offset in the text, or the first."""
        tokens = self.paragraph.tokens
        return max(bisect_right(tokens, offset, key=lambda token: token.start) - 1, 0)


class TokenStyle:
    """Each word is a chip: plain under its pinyin, or in its tag's colour over the tag."""

    def __init__(self, pixels: int, shows_tags: bool) -> None:
        self._shows_tags = shows_tags
        self._pixels = pixels
        self._font, self._small = font(pixels), pinyin_font(max(pixels * 0.68, 11))
        self._metrics = QFontMetrics(self._font)
        self._text_width = lru_cache(1 << 14)(self._metrics.horizontalAdvance)
        self._note_width = lru_cache(1 << 14)(QFontMetrics(self._small).horizontalAdvance)
        self._chip_height, self._note_height = round(pixels * 1.7), self._small.pixelSize() + 6
        self.row_height = self._chip_height + self._note_height + 6

    def lay_out(self, paragraph: Paragraph, width: int) -> Laid:
        tokens = paragraph.tokens
        widths = [min(self._width(token), width - 2 * MARGIN) for token in tokens]
        laid, x = Laid(paragraph, [], widths, [0]), MARGIN
        for place, own in enumerate(widths):
            # A word takes the mark after it along to a new row, and a mark may hang in the margin.
            reach = own if tokens[place].tag == "w" else own + MARGIN
            if place + 1 < len(tokens) and tokens[place + 1].tag == "w" != tokens[place].tag:
                reach = own + _GAP + widths[place + 1]
            if place and x + reach > width:
                laid.row_starts.append(place)
                x = MARGIN
            laid.lefts.append(x)
            x += own + _GAP
        return laid

    def height(self, laid: Laid) -> int:
        return len(laid.row_starts) * self.row_height * bool(laid.lefts) + PARAGRAPH_GAP

    def guess_heights(self, lengths: NDArray[np.int64], width: int) -> NDArray[np.int64]:
        """From the paragraphs' lengths, line feeds included."""
        per_row = max(round(width / (1.7 * self._pixels)), 1)
        rows: NDArray[np.int64] = np.maximum(lengths + per_row - 2, 0) // per_row
        return rows * self.row_height + PARAGRAPH_GAP

    def box(self, laid: Laid, place: int, top: int) -> QRect:
        y = top + laid.row_of(place) * self.row_height
        return QRect(laid.lefts[place], y, laid.widths[place], self.row_height)

    def paint(
        self, painter: QPainter, token: Token, box: QRect, is_selected: bool, is_disputed: bool
    ) -> None:
        chosen = colours()
        chip = QRect(box.left(), box.top() + 3, box.width(), self._chip_height)
        note = QRect(box.left() - 2, chip.bottom() + 1, box.width() + 4, self._note_height)
        if self._shows_tags:
            fill, ink = tint(TAG_HUES.get(token.tag or ""))
        else:
            note.moveTop(chip.top())
            chip.moveTop(note.bottom() + 1)
            fill, ink = QColor(chosen.wash), QColor(chosen.muted)
        if is_disputed:
            fill, ink = QColor(chosen.warning_wash), QColor(chosen.warning)
        if is_selected or is_disputed or token.tag != "w":
            # A dashed edge tells a dispute to those who cannot tell the colours apart.
            edge = QPen(ink, 1, Qt.PenStyle.DashLine) if is_disputed else QPen(Qt.PenStyle.NoPen)
            painter.setPen(QPen(QColor(chosen.accent), 1.5) if is_selected else edge)
            painter.setBrush(fill)
            painter.drawRoundedRect(chip, 6, 6)
        text = token.text
        if self._text_width(text) > chip.width():
            text = self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, chip.width() - 8)
        painter.setFont(self._font)
        painter.setPen(chosen.muted if token.tag == "w" else chosen.ink)
        painter.drawText(chip, _CENTRED, text)
        painter.setFont(self._small)
        painter.setPen(ink)
        painter.drawText(note, _CENTRED, self._note(token))

    def _width(self, token: Token) -> int:
        if token.tag == "w":
            return self._text_width(token.text)
        return max(
            self._text_width(token.text) + 2 * _INSET, self._note_width(self._note(token)) + 4
        )

    def _note(self, token: Token) -> str:
        if token.tag == "w":
            return ""
        return (token.tag if self._shows_tags else token.pinyin) or ""
