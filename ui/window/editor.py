"""The text editor.

Qt lays a whole paragraph out again at each key, so a very long one is folded: it is held as
several blocks, whose separators carry a mark and are no part of the text.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit

from qiaopin.data.documents import LINE_END
from qiaopin.data.drafts import Change

MAX_BLOCK = 5000  # characters

_LONG_LINE = re.compile(rf"^(.{{{MAX_BLOCK + 1},}})", re.MULTILINE)
_FOLDED_PART = re.compile(
    rf".{{1,{MAX_BLOCK}}}$|.{{1,{MAX_BLOCK - 1}}}[。！？](?=\w)|.{{1,{MAX_BLOCK - 1}}}[，\s]"
    rf"|.{{{MAX_BLOCK}}}"
)
_IS_FOLD = int(QTextFormat.Property.UserProperty)
_SEPARATOR = "\u2029"  # of blocks, in the text that Qt gives
_KEEP = QTextCursor.MoveMode.KeepAnchor


class Span(NamedTuple):
    """Part of a paragraph. Offsets count characters, where Qt counts UTF-16 units."""

    paragraph: int
    start: int
    end: int


class Editor(QPlainTextEdit):
    changed = Signal(Change)  # after `paragraphs` has taken it

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs = [""]  # per block, with its line feed; they join to give the text
        self.length = 0  # of the text, in characters
        self._has_folds = False
        self.document().contentsChange.connect(self._follow)

    def text(self) -> str:
        return "".join(self.paragraphs)

    def load(self, text: str, is_modified: bool = False) -> None:
        """Start afresh, with nothing to undo."""
        self.setUndoRedoEnabled(False)
        self.selectAll()
        self.insert(text)
        self.setUndoRedoEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.document().setModified(is_modified)

    def insert(self, text: str) -> None:
        """Put text in place of the selection. Every line end must enter the document this way."""
        fold = QTextCharFormat()
        fold.setProperty(_IS_FOLD, True)
        with self._editing() as cursor:
            cursor.removeSelectedText()
            for place, run in enumerate(_LONG_LINE.split(LINE_END.sub("\n", text))):
                first, *rest = _FOLDED_PART.findall(run) if place % 2 else [run]
                cursor.insertText(first, QTextCharFormat())
                for part in rest:
                    self._has_folds = True
                    cursor.insertBlock(cursor.blockFormat(), fold)
                    cursor.insertText(part, QTextCharFormat())

    def selected_text(self) -> str:
        cursor = self.textCursor()
        return "".join(self._between(cursor.selectionStart(), cursor.selectionEnd()))

    def selection(self) -> Span:
        """As far as it lies in the caret's paragraph. With nothing selected, it is empty there."""
        cursor = self.textCursor()
        units = self.paragraphs[cursor.blockNumber()].encode("utf-16-le", "surrogatepass")
        start, end = (
            len(
                units[: 2 * max(place - cursor.block().position(), 0)].decode("utf-16-le", "ignore")
            )
            for place in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return Span(cursor.blockNumber(), start, end)

    def text_before_caret(self, count: int) -> str:
        end = self.textCursor().selectionStart()
        return "".join(self._between(max(end - 2 * count, 0), end))[-count:]

    def select(self, span: Span) -> None:
        paragraph, start, end = span
        cursor, text = self.textCursor(), self.paragraphs[paragraph]
        origin = self.document().findBlockByNumber(paragraph).position()
        cursor.setPosition(origin + utf16_length(text[:start]))
        cursor.setPosition(origin + utf16_length(text[:end]), _KEEP)
        self.setTextCursor(cursor)

    def find_next(self, text: str, backwards: bool = False) -> bool:
        """Select the next place that has this text, going on from the other end."""
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        for start in (self.textCursor(), self.document().characterCount() - 1 if backwards else 0):
            if not (found := self.document().find(text, start, flags)).isNull():
                self.setTextCursor(found)
                return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insert("\n")
            return
        self._step_over_fold(event.key())
        super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if text := event.commitString():
            super().inputMethodEvent(QInputMethodEvent())
            self.insert(text)
        super().inputMethodEvent(QInputMethodEvent(event.preeditString(), event.attributes()))
        self._reveal_caret()

    def _reveal_caret(self) -> None:
        """Qt's own scrolling takes no account of a preedit that runs on to further lines."""
        if self.cursorRect().top() < 0 or self.cursorRect().top() > 2 * self.viewport().height():
            self.ensureCursorVisible()
        bar, beyond = (
            self.verticalScrollBar(),
            self.cursorRect().bottom() - self.viewport().height(),
        )
        if beyond > 0:
            bar.setValue(bar.value() + math.ceil(beyond / self.cursorRect().height()))

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.selected_text())
        return data

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.hasText():
            self.insert(source.text())

    @contextmanager
    def _editing(self) -> Iterator[QTextCursor]:
        """One step to undo."""
        cursor = self.textCursor()
        cursor.beginEditBlock()
        yield cursor
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def _step_over_fold(self, key: int) -> None:
        cursor = self.textCursor()
        if not self._has_folds or cursor.hasSelection():
            return
        if key == Qt.Key.Key_Backspace and cursor.atBlockStart() and _is_fold(cursor.block()):
            self.moveCursor(QTextCursor.MoveOperation.PreviousCharacter)
        elif key == Qt.Key.Key_Delete and cursor.atBlockEnd() and _is_fold(cursor.block().next()):
            self.moveCursor(QTextCursor.MoveOperation.NextCharacter)

    def _follow(self, position: int, _removed: int, added: int) -> None:
        document = self.document()
        first = document.findBlock(position)
        last = document.findBlock(min(position + added, document.characterCount() - 1))
        paragraphs = self._between(first.position(), last.position() + last.length() - 1)
        if last.next().isValid() and not _is_fold(last.next()):
            paragraphs[-1] += "\n"
        removed = len(paragraphs) + len(self.paragraphs) - document.blockCount()
        change = Change(first.blockNumber(), removed, paragraphs)
        old = self.paragraphs[change.span]
        if old != paragraphs:  # Qt also reports a new preedit
            self.length += sum(map(len, paragraphs)) - sum(map(len, old))
            self.paragraphs[change.span] = paragraphs
            self.changed.emit(change)

    def _between(self, start: int, end: int) -> list[str]:
        """The text between two of Qt's positions, block by block."""
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        block = cursor.block()
        cursor.setPosition(end, _KEEP)
        *whole, last = cursor.selectedText().split(_SEPARATOR)
        if not self._has_folds:
            return [*(f"{text}\n" for text in whole), last]
        parts = []
        for text in whole:
            block = block.next()
            parts.append(text if _is_fold(block) else f"{text}\n")
        return [*parts, last]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _is_fold(block: QTextBlock) -> bool:
    """A block's character format is that of the separator before it."""
    return block.isValid() and block.charFormat().hasProperty(_IS_FOLD)
