"""A drawing of the word lattice: the keys above, the best path under them, and its rivals below."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QToolTip, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ime.explanation import COST_NAMES, Edge, ExplainedPath, Explanation, Place
from qiaopin.ui.window.tables import paint_hint
from qiaopin.ui.window.theme import colours, font
from qiaopin.ui.window.widgets import plain_tip, worded

_MARGIN = 14
_KEYS_HEIGHT = 30
_LANE = 32
_WORD_HEIGHT = 25
_LEAD = 11  # between a word and the offsets at its ends
_MOST_STRETCH = 2.2
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class LatticeView(QWidget):
    edge_clicked = Signal(Place)

    def __init__(self) -> None:
        super().__init__()
        worded(self, accessibleName=N_("Word lattice"))
        self.setObjectName("content")
        self._font, self._small = font(15), font(12)
        self._explanation = Explanation()
        self._traced: set[Place] = set()
        self._lanes: dict[Edge, int] = {}
        self._lefts: dict[int, int] = {}  # by key offset, at the narrowest

    def show_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        edges = explanation.edges()
        self._lanes = _lanes_of(edges)
        keys_width = QFontMetrics(self._small).horizontalAdvance
        self._lefts, last = {0: 0}, 0
        for end in sorted({edge.place.end for edge in edges}):
            self._lefts[end] = max(
                self._lefts[last] + keys_width(explanation.keys[last:end]) + 6,
                *(
                    self._lefts[edge.place.start] + self._width(edge) + 2 * _LEAD
                    for edge in edges
                    if edge.place.end == end
                ),
            )
            last = end
        lanes = max(self._lanes.values(), default=0) + 1
        self.setMinimumSize(self._lefts[last] + 2 * _MARGIN, _KEYS_HEIGHT + lanes * _LANE + 6)
        self.update()

    def trace(self, path: ExplainedPath | None) -> None:
        """Mark this path, besides the best."""
        self._traced = {edge.place for edge in path.edges} if path else set()
        self.update()

    def boxes(self) -> dict[Edge, QRectF]:
        boxes = {}
        for edge, lane in self._lanes.items():
            box = QRectF(0, 0, self._width(edge), _WORD_HEIGHT)
            middle = (self._point(edge.place.start) + self._point(edge.place.end)) / 2
            box.moveCenter(middle + QPointF(0, lane * _LANE))
            boxes[edge] = box
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._lanes:
            paint_hint(self, _("Type some pinyin to see the words that the decoder weighed."))
            return
        chosen, boxes = colours(), self.boxes()
        # The marked paths come last, so that they lie on top.
        edges = sorted(boxes, key=lambda edge: (not self._lanes[edge], edge.place in self._traced))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in edges:
                painter.strokePath(self._curve(edge, boxes[edge]), self._pen(edge))
            painter.setFont(self._font)
            for edge in edges:
                is_best = not self._lanes[edge]
                painter.setPen(self._pen(edge))
                painter.setBrush(QColor(chosen.accent_wash if is_best else chosen.paper))
                painter.drawRoundedRect(boxes[edge], 7, 7)
                painter.setPen(chosen.accent if is_best else chosen.ink)
                painter.drawText(boxes[edge], _CENTRED, edge.place.text)
            self._paint_keys(painter)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        if edge := self._edge_at(QPointF(event.pos())):
            area = self.boxes()[edge].toRect()
            QToolTip.showText(event.globalPos(), plain_tip(describe(edge)), self, area)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if edge := self._edge_at(event.position()):
            self.edge_clicked.emit(edge.place)

    def _paint_keys(self, painter: QPainter) -> None:
        painter.setFont(self._small)
        painter.setPen(colours().muted)
        for start, end in pairwise(self._lefts):
            left, right = self._point(start).x(), self._point(end).x()
            box = QRectF(left, 6, right - left, _KEYS_HEIGHT - 8)
            painter.drawText(box, _CENTRED, self._explanation.keys[start:end])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().accent))
        for offset in {0, *(edge.place.end for edge, lane in self._lanes.items() if not lane)}:
            painter.drawEllipse(self._point(offset), 3, 3)

    def _curve(self, edge: Edge, box: QRectF) -> QPainterPath:
        """Down from the edge's start, through its word, and up to its end."""
        start, end, y = self._point(edge.place.start), self._point(edge.place.end), box.center().y()
        curve = QPainterPath(start)
        curve.cubicTo(start + QPointF(5, 0), QPointF(start.x(), y), QPointF(start.x() + _LEAD, y))
        curve.lineTo(end.x() - _LEAD, y)
        curve.cubicTo(QPointF(end.x(), y), end - QPointF(5, 0), end)
        return curve

    def _pen(self, edge: Edge) -> QPen:
        if not self._lanes[edge]:
            return QPen(QColor(colours().accent), 1.5)
        is_traced = edge.place in self._traced
        return QPen(QColor(colours().ink), 1.5) if is_traced else QPen(QColor(colours().faint), 1)

    def _point(self, offset: int) -> QPointF:
        extent = max(self._lefts.values())
        stretch = min((self.width() - 2 * _MARGIN) / extent, _MOST_STRETCH)
        left = (self.width() - extent * stretch) / 2
        return QPointF(left + self._lefts[offset] * stretch, _KEYS_HEIGHT + _LANE / 2)

    def _width(self, edge: Edge) -> int:
        return QFontMetrics(self._font).horizontalAdvance(edge.place.text) + 12

    def _edge_at(self, point: QPointF) -> Edge | None:
        return next((edge for edge, box in self.boxes().items() if box.contains(point)), None)


def describe(edge: Edge) -> str:
    parts = [*zip(map(_, COST_NAMES), edge.costs, strict=True), (_("Cost"), edge.costs.total)]
    heading = f"{edge.place.text}  {' '.join(edge.reading)}"
    return "\n".join([heading, *(f"{name}\t{cost:z.2f}" for name, cost in parts)])


def _lanes_of(edges: list[Edge]) -> dict[Edge, int]:
    """Each takes the first lane with room, so the best path, which comes first, fills lane 0."""
    lanes: dict[Edge, int] = {}
    for edge in edges:
        start, end, _text = edge.place
        taken = {
            n for other, n in lanes.items() if other.place.start < end and start < other.place.end
        }
        lanes[edge] = min(set(range(len(taken) + 1)) - taken)
    return lanes
