import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from qiaopin.data.documents import Document
from qiaopin.data.drafts import new_draft
from qiaopin.ui.window.editor import MAX_BLOCK, Editor, Span

LONG = "今天天气很好，我们去散步🙂。" * 1000
PIECES = ["你", "🙂", "\n", "a\n\nb", "\xa0 \t", "\u2028", LONG, "x" * (2 * MAX_BLOCK) + "\n"]


@pytest.fixture
def editor(qtbot):
    editor = Editor()
    qtbot.addWidget(editor)
    return editor


def test_a_long_paragraph_is_folded_and_comes_back_whole(editor):
    text = f"标题\n{LONG}\n{'𠀀' * (MAX_BLOCK + 1)}"
    editor.load(text)
    assert max(map(len, editor.paragraphs)) <= MAX_BLOCK + 1
    editor.selectAll()
    editor.copy()
    assert editor.text() == QApplication.clipboard().text() == text


@pytest.mark.parametrize(("key", "paragraph"), [(Qt.Key.Key_Backspace, 1), (Qt.Key.Key_Delete, 0)])
def test_deleting_at_a_fold_takes_a_character(editor, qtbot, key, paragraph):
    editor.load(LONG)
    fold = len(editor.paragraphs[0])
    offset = 0 if paragraph else fold
    editor.select(Span(paragraph, offset, offset))
    qtbot.keyClick(editor, key)
    assert editor.text() == LONG[: fold - paragraph] + LONG[fold - paragraph + 1 :]


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_match_a_plain_string_and_so_does_the_draft(editor, seed):
    chance, draft = random.Random(seed), new_draft()
    draft.rewrite(Document(), editor.paragraphs, is_modified=False)
    editor.changed.connect(draft.record)

    def somewhere():
        """One of Qt's positions, and the same place in the text."""
        paragraph = chance.randrange(len(editor.paragraphs))
        length = len(editor.paragraphs[paragraph].removesuffix("\n"))
        offset = chance.choice([0, length, chance.randint(0, length)])
        editor.select(Span(paragraph, offset, offset))
        return editor.textCursor().position(), sum(map(len, editor.paragraphs[:paragraph])) + offset

    text, history = "", []
    for _step in range(25):
        (first, start), (last, end) = sorted([somewhere(), somewhere()])
        if chance.random() < 0.6:
            last, end = first, start
        cursor = editor.textCursor()
        cursor.setPosition(first)
        cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
        editor.setTextCursor(cursor)
        piece = chance.choice(PIECES + [""] * (start < end))
        history.append(text)
        editor.insert(piece)
        text = text[:start] + piece + text[end:]
        assert editor.text() == text
        assert editor.length == len(text)
    assert draft.read().text == text
    while editor.document().isUndoAvailable():
        editor.undo()
        assert editor.text() in history
    assert editor.text() == draft.read().text == ""
    draft.close()
