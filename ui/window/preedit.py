"""Showing a preedit in one of Qt's text fields, as a system's input method would."""

import math

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QInputMethodEvent, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QWidget

from qiaopin.ime.session.view import View
from qiaopin.ui.window.editor import Editor, utf16_length
from qiaopin.ui.window.theme import colours

TextField = Editor | QLineEdit

_CONTEXT_LENGTH = 1000  # characters; a quotation may have been opened far back
_ROOMY_WIDTH = 420
_Attribute = QInputMethodEvent.Attribute
_Kind = QInputMethodEvent.AttributeType


def show_preedit(field: TextField, view: View, committed: str = "") -> None:
    """Insert what was committed, and show the view's preedit after it."""
    picked, caret, end = (utf16_length(view.preedit[:n]) for n in (view.picked, view.caret, None))
    chosen, typed = QTextCharFormat(), QTextCharFormat()
    chosen.setBackground(QColor(colours().accent_wash))
    for style in (chosen, typed):
        style.setFontUnderline(True)
        style.setUnderlineColor(QColor(colours().accent))
    attributes = [
        _Attribute(_Kind.TextFormat, 0, picked, chosen),
        _Attribute(_Kind.TextFormat, picked, end - picked, typed),
        _Attribute(_Kind.Cursor, caret, 1, None),
    ]
    event = QInputMethodEvent(view.preedit, attributes if end else [])
    event.setCommitString(
        committed.replace("\n", " ") if isinstance(field, QLineEdit) else committed
    )
    field.inputMethodEvent(event)


def context_of(field: TextField) -> str:
    if isinstance(field, Editor):
        return field.text_before_caret(_CONTEXT_LENGTH)
    end = field.selectionStart() if field.hasSelectedText() else field.cursorPosition()
    return field.text().encode("utf-16-le")[: 2 * end].decode("utf-16-le", "ignore")


def room_beside(field: TextField, window: QWidget) -> QRect:
    """Where candidates may lie. They leave the side panel in view if they can."""
    room = window.rect()
    if field.width() >= _ROOMY_WIDTH:
        room.setLeft(field.mapTo(window, QPoint()).x())
        room.setWidth(field.width())
    return room


def preedit_lines(field: TextField, view: View, window: QWidget) -> QRect:
    """The keys' lines, at their start, so that the candidates hold still as the keys grow."""
    if isinstance(field, Editor):
        surface, caret = field.viewport(), field.cursorRect()
    else:
        surface, caret = field, field.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle)
        caret = QRect(caret.center().x(), 0, 1, field.height())
    typed = field.fontMetrics().horizontalAdvance(view.preedit[view.picked : view.caret])
    earlier_lines = max(math.ceil((typed - caret.left()) / (0.8 * surface.width())), 0)
    if isinstance(field, Editor):
        caret.setTop(max(caret.top() - earlier_lines * caret.height(), 0))
    start = QPoint(max(caret.left() - typed, 0), caret.top())
    return QRect(surface.mapTo(window, start), caret.size())
