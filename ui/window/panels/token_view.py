"""The editor's text as tokens. Only the paragraphs near the screen are analysed and laid out."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from qiaopin.data.drafts import Change
from qiaopin.data.language import _
from qiaopin.ime.text.tokens import Token
from qiaopin.ui.window.editor import Editor, Span
from qiaopin.ui.window.panels.analyst import Analyst
from qiaopin.ui.window.panels.token_layout import MARGIN, Laid, TokenStyle
from qiaopin.ui.window.tables import paint_hint
from qiaopin.ui.window.widgets import plain_tip, worded

_SETTLE_MILLISECONDS = 12  # lets the editor paint a key first
_MAX_SCROLL = 2**31 - 1


class TokenView(QAbstractScrollArea):
    """It has no selection of its own: it shows the editor's, and changes it."""

    settled = Signal()  # `selected` may have changed
    menu_wanted = Signal(QPoint)

    def __init__(
        self,
        name: str,
        editor: Editor,
        analyst: Analyst,
        describe: Callable[[Token, str | None], str],
        shows_tags: bool,
    ) -> None:
        super().__init__()
        worded(self, accessibleName=name)
        self.setObjectName("view")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.laid: dict[int, Laid] = {}  # by paragraph; it may be out of date for a moment
        self._editor, self._analyst, self._describe = editor, analyst, describe
        self._shows_tags = shows_tags
        self._style = TokenStyle(16, shows_tags)
        self._heights: NDArray[np.int64] | None = None  # per paragraph; guessed until laid out
        self._tops = np.zeros(1, np.int64)
        self._selection = Span(0, 0, 0)
        self._anchor = self._selection  # the token at which a drag or Shift+arrow began
        self._follows_caret = True
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._timer.timeout.connect(self._settle)
        editor.changed.connect(self._take_change)
        editor.cursorPositionChanged.connect(self._follow_caret)
        editor.selectionChanged.connect(self._follow_caret)
        analyst.updated.connect(self.refresh)
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)

    def use_font_size(self, pixels: int) -> None:
        self._style = TokenStyle(pixels, self._shows_tags)
        self._start_over()

    def refresh(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def selected(self) -> tuple[Laid, range] | None:
        """The tokens in the editor's selection, or else the one at its caret."""
        paragraph, start, end = self._editor.selection()
        laid = self.laid.get(paragraph)
        if not (laid and laid.lefts) or laid.paragraph.text != self._editor.paragraphs[paragraph]:
            return None
        last = laid.place_at(end - 1)
        return laid, range(min(laid.place_at(start), last), last + 1)

    def box_of(self, paragraph: int, place: int) -> QRect:
        top = int(self._tops[paragraph]) - self.verticalScrollBar().value()
        return self._style.box(self.laid[paragraph], place, top)

    # Keeping up with the text

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_caret()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._start_over()
        self._settle()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.refresh()

    def _start_over(self) -> None:
        self.laid, self._heights = {}, None
        self._follow_caret()

    def _stop_following(self) -> None:
        self._follows_caret = False

    def _follow_caret(self) -> None:
        self._follows_caret = True
        self.refresh()

    def _take_change(self, change: Change) -> None:
        first, end = change.span.start, change.span.stop
        if not self.isVisible():
            self._start_over()
        elif self._heights is not None and (shift := len(change.added) - change.removed):
            parts = self._heights[:first], self._guesses(change.added), self._heights[end:]
            self._use_heights(np.concatenate(parts))
            self.laid = {
                n + shift * (n >= end): laid for n, laid in self.laid.items() if not first < n < end
            }
        self._follow_caret()

    def _guesses(self, paragraphs: list[str]) -> NDArray[np.int64]:
        lengths = np.fromiter(map(len, paragraphs), np.int64, len(paragraphs))
        return self._style.guess_heights(lengths, self.viewport().width())

    def _use_heights(self, heights: NDArray[np.int64]) -> None:
        self._heights = heights
        self._tops = np.concatenate(([0], heights)).cumsum() + MARGIN // 2
        extent = int(self._tops[-1]) - self.viewport().height()
        bar = self.verticalScrollBar()
        bar.setRange(0, min(extent, _MAX_SCROLL))
        bar.setEnabled(extent > 0)  # it keeps its room, or showing it would change every row
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self._style.row_height // 2)

    def _paragraph_at(self, y: int) -> int:
        """`y` is in the viewport."""
        place = self._tops.searchsorted(y + self.verticalScrollBar().value(), "right")
        return min(max(int(place) - 1, 0), len(self._tops) - 2)

    def _settle(self) -> None:
        """Lay out what has arrived. Where that changes a height, the top of the view stays put."""
        if not self.isVisible():
            return
        paragraphs, bar = self._editor.paragraphs, self.verticalScrollBar()
        heights = self._guesses(paragraphs) if self._heights is None else self._heights
        self._use_heights(heights)
        self._selection = self._editor.selection()
        self._reveal_caret()
        top, screen = self._paragraph_at(0), self.viewport().height()
        offset = bar.value() - int(self._tops[top])
        near = range(self._paragraph_at(-screen // 2), self._paragraph_at(3 * screen // 2) + 1)
        self.laid = {n: self.laid[n] for n in near if n in self.laid}
        found = self._analyst.paragraphs(paragraphs[near.start : near.stop])
        for n, paragraph in zip(near, found, strict=True):
            if paragraph and (n not in self.laid or self.laid[n].paragraph is not paragraph):
                self.laid[n] = self._style.lay_out(paragraph, self.viewport().width())
                if heights[n] != (height := self._style.height(self.laid[n])):
                    heights[n] = height
                    self.refresh()
        self._use_heights(heights)
        bar.setValue(int(self._tops[top]) + offset)
        self._reveal_caret()
        # A paragraph that is about to be replaced is not worth painting again.
        if all(found) or not self.laid or not self._follows_caret:
            self.viewport().update()
        self.settled.emit()

    def _reveal_caret(self) -> None:
        if not self._follows_caret:
            return
        paragraph, _start, end = self._selection
        top, bottom = self._tops[paragraph : paragraph + 2].tolist()
        if laid := self.laid.get(paragraph):
            top += laid.row_of(laid.place_at(end - 1)) * self._style.row_height
        else:
            top += (bottom - top) * end // max(len(self._editor.paragraphs[paragraph]), 1)
        bar = self.verticalScrollBar()
        lowest = top + self._style.row_height + MARGIN - self.viewport().height()
        bar.setValue(min(max(bar.value(), lowest), top - MARGIN // 2, _MAX_SCROLL))

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._editor.length:
            paint_hint(self.viewport(), _("Type or paste Chinese text to see its words here."))
            return
        if not self.laid:
            paint_hint(self.viewport(), _("Reading the text…"))
            return
        own, start, end = self._selection
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for n, place in self._places_between(event.rect().top(), event.rect().bottom()):
                paragraph = self.laid[n].paragraph
                token = paragraph.tokens[place]
                is_selected = n == own and start < end and token.start < end and start < token.end
                is_disputed = token.start in paragraph.disputes
                self._style.paint(painter, token, self.box_of(n, place), is_selected, is_disputed)

    def _places_between(self, top: int, bottom: int) -> Iterator[tuple[int, int]]:
        scrolled, height = self.verticalScrollBar().value(), self._style.row_height
        for n in range(self._paragraph_at(top), self._paragraph_at(bottom) + 1):
            if n in self.laid:
                origin = int(self._tops[n]) - scrolled
                rows = (top - origin) // height, (bottom - origin) // height + 1
                yield from ((n, place) for place in self.laid[n].places_in(*rows))

    # The mouse and the keyboard

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if found := self._token_at(event.pos()):
            paragraph = self.laid[found[0]].paragraph
            token = paragraph.tokens[found[1]]
            tip = plain_tip(self._describe(token, paragraph.disputes.get(token.start)))
            QToolTip.showText(event.globalPos(), tip, self.viewport(), self.box_of(*found))
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._token_at(event.position().toPoint())
        if found and event.button() == Qt.MouseButton.LeftButton:
            self._select(*found, extends=Qt.KeyboardModifier.ShiftModifier in event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._token_at(event.position().toPoint())
        if found and Qt.MouseButton.LeftButton in event.buttons():
            self._select(*found, extends=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        selected = self.selected()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            if not (found := self._token_at(event.pos())):
                return
            if not (selected and selected[0] is self.laid[found[0]] and found[1] in selected[1]):
                self._select(*found, extends=False)
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves: dict[int, tuple[int, int]] = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Up: (0, -1),
            Qt.Key.Key_Down: (0, 1),
        }
        if event.key() not in moves:
            super().keyPressEvent(event)
            return
        n, start, end = self._editor.selection()
        order = [(n, place) for n in sorted(self.laid) for place in range(len(self.laid[n].lefts))]
        if not order:
            return
        selected = self.selected()
        if selected and start < end:
            places = selected[1]
            here = n, places[0] if start < self._anchor.start else places[-1]
            target = self._neighbour(order, here, *moves[event.key()])
        else:
            target = (
                (n, selected[1][0]) if selected else max(order[:1] + [o for o in order if o[0] < n])
            )
        self._select(*target, extends=Qt.KeyboardModifier.ShiftModifier in event.modifiers())

    def _neighbour(
        self, order: list[tuple[int, int]], here: tuple[int, int], across: int, down: int
    ) -> tuple[int, int]:
        if across:
            return order[min(max(order.index(here) + across, 0), len(order) - 1)]
        centre = self.box_of(*here).center()
        offsets = {token: self.box_of(*token).center() - centre for token in order}
        beyond = [token for token in order if offsets[token].y() * down > 0]
        return min(beyond, key=lambda t: (abs(offsets[t].y()), abs(offsets[t].x())), default=here)

    def _token_at(self, point: QPoint) -> tuple[int, int] | None:
        row = self._places_between(point.y(), point.y())
        return next((token for token in row if self.box_of(*token).contains(point)), None)

    def _select(self, paragraph: int, place: int, extends: bool) -> None:
        token = self.laid[paragraph].paragraph.tokens[place]
        if not extends or self._anchor.paragraph != paragraph:
            self._anchor = Span(paragraph, token.start, token.end)
        start, end = min(token.start, self._anchor.start), max(token.end, self._anchor.end)
        self._editor.select(Span(paragraph, start, end))
