"""The page of candidates that floats at the caret."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from qiaopin.data.language import N_
from qiaopin.ime.session.view import View
from qiaopin.ui.window.theme import colours, font, pinyin_font
from qiaopin.ui.window.widgets import worded

_SHADOW = 7  # pixels around the card
_PADDING = 4
_INSET = 8  # at the sides of a cell
_GAP = 5  # between a cell's number, text and note
_ARROW = 20  # the width of each
_WHEEL_NOTCH = 120
_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Cell(NamedTuple):
    box: QRect
    text: str
    text_width: int
    note: str


class CandidateBar(QWidget):
    """It lies over its parent, so it needs no window of its own and never takes the focus."""

    chosen = Signal(int)
    paged = Signal(int)
    menu_wanted = Signal(int, QPoint)  # the candidate, and a place on the screen

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        worded(self, accessibleName=N_("Candidates"))
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.view: View | None = None
        self.cells: list[Cell] = []
        self.arrows: dict[int, QRect] = {}  # by the pages that each turns
        self._pointer: QPoint | None = None
        self._wheel = 0
        self.use_style(18, is_vertical=False)
        self.hide()

    def use_style(self, pixels: int, is_vertical: bool) -> None:
        self._font, self._small = font(pixels), pinyin_font(max(pixels * 0.68, 10))
        self._metrics, self._small_metrics = QFontMetrics(self._font), QFontMetrics(self._small)
        self._height = round(pixels * 1.3) + 8
        self._is_vertical = is_vertical

    def present(self, view: View, keys: QRect, room: QRect) -> None:
        """Below the keys, or else above them. Both boxes are in the parent's coordinates."""
        self.view, self._pointer = view, None
        self._number_width = view.numbered * (self._small_metrics.horizontalAdvance("8") + _GAP)
        self._arrange(view, room.width(), room.height())
        x = keys.left() - _SHADOW - _PADDING - _INSET - self._number_width
        y = keys.bottom() + 4 - _SHADOW
        if y + self.height() > room.height():
            y = keys.top() - self.height() + _SHADOW - 3
            if y < -_SHADOW:  # no room above either, so beside them
                y = room.height() - self.height()
                x = x - self.width() if x > room.left() + self.width() else room.right()
        self.move(max(min(x, room.right() + 1 - self.width()), room.left()), y)
        self.setAccessibleDescription(view.candidates[view.highlight].text)
        self.show()
        self.raise_()
        self.update()

    def _arrange(self, view: View, full_width: int, full_height: int) -> None:
        """Cells that do not fit beside, or below, the others start another row or column."""
        origin = _SHADOW + _PADDING
        room = full_width - 2 * origin - 2 * _ARROW
        frame = 2 * _INSET + self._number_width
        self.cells = []
        x = y = right = origin
        for candidate in view.candidates:
            note = self._small_metrics.elidedText(
                candidate.note, Qt.TextElideMode.ElideRight, room // 3
            )
            note_width = self._small_metrics.horizontalAdvance(note) + _GAP if note else 0
            text = self._metrics.elidedText(
                candidate.text.replace("\n", "↵"),
                Qt.TextElideMode.ElideMiddle,
                room - frame - note_width,
            )
            text_width = self._metrics.horizontalAdvance(text)
            width = frame + text_width + note_width
            if self._is_vertical and y + self._height + origin > full_height:
                x, y = right, origin
            elif not self._is_vertical and x + width > origin + room:
                x, y = origin, y + self._height
            self.cells.append(Cell(QRect(x, y, width, self._height), text, text_width, note))
            right = max(right, x + width)
            x, y = (x, y + self._height) if self._is_vertical else (x + width, y)
        bottom = max(cell.box.bottom() for cell in self.cells) + 1
        self.arrows = {}
        if self._is_vertical:
            right = max(right, origin + 5 * _ARROW)
            for cell in self.cells:
                if cell.box.left() == x:
                    cell.box.setRight(right - 1)
        if view.page or view.has_next_page:
            if self._is_vertical:
                back = QRect(right - 2 * _ARROW, bottom, _ARROW, _ARROW)
                bottom += _ARROW
            else:
                back = QRect(right, bottom - self._height, _ARROW, self._height)
                right += 2 * _ARROW
            self.arrows = {-1: back, 1: back.translated(_ARROW, 0)}
        self.resize(right + origin, bottom + origin)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.view is None:
            return
        chosen = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_card(painter)
            for place, cell in enumerate(self.cells):
                is_highlighted = place == self.view.highlight
                if is_highlighted or self._is_pointed_at(cell.box):
                    _fill(painter, cell.box, chosen.accent_wash if is_highlighted else chosen.wash)
                box = cell.box.adjusted(_INSET, 0, 0, 0)
                painter.setFont(self._small)
                painter.setPen(chosen.accent if is_highlighted else chosen.muted)
                if self.view.numbered:
                    painter.drawText(box, _MIDDLE, str(place + 1))
                box.adjust(self._number_width, 0, 0, 0)
                if cell.note:
                    note_box = box.adjusted(cell.text_width + _GAP, 0, 0, 0)
                    painter.drawText(note_box, _MIDDLE, cell.note)
                painter.setFont(self._font)
                painter.setPen(chosen.accent if is_highlighted else chosen.ink)
                painter.drawText(box, _MIDDLE, cell.text)
            for pages, box in self.arrows.items():
                can_turn = self.view.has_next_page if pages > 0 else self.view.page > 0
                if can_turn and self._is_pointed_at(box):
                    _fill(painter, box, chosen.wash)
                painter.setPen(QPen(QColor(chosen.muted if can_turn else chosen.faint), 1.5))
                centre = QRectF(box).center()
                corners = (-2 * pages, -4), (2 * pages, 0), (-2 * pages, 4)
                painter.drawPolyline([centre + QPointF(x, y) for x, y in corners])

    def _paint_card(self, painter: QPainter) -> None:
        card = QRectF(self.rect()).adjusted(_SHADOW, _SHADOW, -_SHADOW, -_SHADOW)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 22 if colours().is_dark else 6))
        for spread in (5, 3.5, 2, 1):
            shadow = card.adjusted(-spread, 2 - spread, spread, 2 + spread)
            painter.drawRoundedRect(shadow, 9 + spread, 9 + spread)
        painter.setPen(colours().edge)
        painter.setBrush(QColor(colours().raised))
        painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position().toPoint()
        if (place := self._cell_at(point)) is not None:
            self.chosen.emit(place)
        elif pages := next((n for n, box in self.arrows.items() if box.contains(point)), 0):
            self.paged.emit(pages)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (place := self._cell_at(event.pos())) is not None:
            self.menu_wanted.emit(place, event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= _WHEEL_NOTCH:
            self.paged.emit(-1 if self._wheel > 0 else 1)
            self._wheel = 0

    def _cell_at(self, point: QPoint) -> int | None:
        return next((n for n, cell in enumerate(self.cells) if cell.box.contains(point)), None)

    def _is_pointed_at(self, box: QRect) -> bool:
        return self._pointer is not None and box.contains(self._pointer)


def _fill(painter: QPainter, box: QRect, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 6, 6)
