import random
import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from window_driver import click, offered, pick_from, preedit, press, settle, wait_until

SCENARIOS = {  # name: (script, text, preedit)
    "space commits": ("nihao{Space}", "你好", ""),
    "the preedit is no part of the text": ("nihao", "", "ni hao"),
    "enter commits the letters, then breaks the line": ("nihao{Enter}{Enter}", "nihao\n", ""),
    "escape cancels": ("nihao{Esc}", "", ""),
    "punctuation commits": ('"nihao,shijie"', "“你好，世界”", ""),
    "shift switches to English and back": ("ni{Shift}ce {Shift}hao{Space}", "nice 好", ""),
    "a capital is no tap of shift": ("{Shift}Hi{Shift}ni{Space}", "Hi你", ""),
    "arrows edit the pinyin": ("nhao{Home}{Right}i{End}{Space}", "你好", ""),
    "arrows move in the text afterwards": ("nihao{Space}{Left}hen{Space}", "你很好", ""),
    "the text before the caret is context": ("meimei,{Left}{Right}ta{Space}", "妹妹，她", ""),
    "typing replaces the selection": ("nihao{Space}{Ctrl+A}beijing{Space}", "北京", ""),
    "a commit is one step to undo": ("nihao{Space}shijie{Space}{Ctrl+Z}", "你好", ""),
    "undo cancels a composition": ("nihao{Space}shi{Ctrl+Z}", "你好", ""),
    "paste comes after the letters": ("ni{Space}{Ctrl+A}{Ctrl+X}hao{Ctrl+V}", "hao你", ""),
    "traditional by its shortcut": ("{Ctrl+Shift+F}toufa{Space}", "頭髮", ""),
    "English punctuation by its shortcut": ("{Ctrl+.}ni,", "你,", ""),
    "a shortcut with shift is no tap": ("ni{Space}{Ctrl+Shift+C}hao{Space}", "你好", ""),
    "opening a panel keeps the composition": ("ni{Ctrl+4}hao{Space}", "你好", ""),
    "tab is text": ("ni{Space}{Tab}", "你\t", ""),
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(window, name):
    script, text, shown = SCENARIOS[name]
    press(script)
    assert (window.editor.text(), preedit(window)) == (text, shown)
    assert window.typist.bar.isVisible() == bool(shown)


def test_the_mouse_pages_and_chooses(window):
    bar = window.typist.bar
    press("ni")
    first_page = offered(window)
    click(bar, bar.arrows[1].center())
    wanted = offered(window)[1]
    assert wanted not in first_page
    click(bar, bar.cells[1].box.center())
    assert (window.editor.text(), preedit(window)) == (wanted, "")
    assert window.editor.hasFocus()


def test_a_click_in_the_text_commits_the_letters_where_they_were(window):
    press("nihao{Space}shi")
    click(window.editor.viewport(), QPoint(5, 8))
    press("wo{Space}")
    assert window.editor.text() == "我你好shi"


def test_a_click_with_shift_is_no_tap_of_shift(window):
    press("nihao{Space}")
    QTest.keyPress(window.editor, Qt.Key.Key_Shift)
    click(window.editor.viewport(), QPoint(5, 8))
    QTest.keyRelease(window.editor, Qt.Key.Key_Shift)
    assert window.typist.session.modes.chinese


def test_a_prediction_is_taken_with_tab_and_dismissed_with_escape(window):
    window.preferences.change("prediction", True)
    press("zhongguo{Space}")
    predicted = offered(window)[0]
    press("{Tab}{Esc}")
    assert (window.editor.text(), offered(window)) == ("中国" + predicted, [])


@pytest.mark.parametrize("seed", range(3))
def test_random_keys_leave_the_preedit_and_the_text_in_step(window, seed):
    chance = random.Random(seed)
    named = "Space Enter Backspace Del Left Right Up Down Home End Esc Tab Shift Shift+Left"
    named += " Ctrl+Z Ctrl+Y Ctrl+A Ctrl+X Ctrl+V Shift+Ins Ctrl+Left Ctrl+Backspace Ctrl+1 Ctrl+4"
    strokes = [*"nihaowomenshijie" * 4, *"12,.'-=A", *(f"{{{name}}}" for name in named.split())]
    for stroke in chance.choices(strokes, k=500):
        press(stroke)
        QApplication.processEvents()
        assert preedit(window) == window.typist.view.preedit
        assert window.editor.text() == window.editor.toPlainText()
    assert not window.notices.text()


def candidate_menu(window, place):
    bar = window.typist.bar
    point = bar.cells[place].box.center()
    QApplication.sendEvent(bar, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    return QApplication.activePopupWidget()


def test_the_menu_pins_unpins_and_hides(window):
    press("ni")
    before = offered(window)
    pick_from(candidate_menu(window, 2), "Pin")
    assert offered(window)[0] == before[2]
    pick_from(candidate_menu(window, 0), "Unpin")
    assert offered(window) == before
    pick_from(candidate_menu(window, 1), "Hide")
    assert before[1] not in offered(window)


def test_the_menu_forgets_what_was_learned(window):
    press("shijian2{Enter}shijian")
    assert offered(window)[0] == "实践"
    pick_from(candidate_menu(window, 0), "Forget")
    assert offered(window)[0] == "时间"


def test_what_was_learned_outlives_the_window(launch):
    window = launch()
    press("shijian2{Ctrl+Shift+X}")
    assert window.close()
    window = launch()
    press("shijian")
    assert offered(window)[0] == "实践"


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("lines", [0, 4, 60])
def test_the_bar_stays_in_a_small_window_and_off_the_caret(window, vertical, lines):
    window.preferences.change("vertical", vertical)
    window.resize(520, 440)
    window.editor.insert("\n" * lines + "你好" * 9)
    settle(window)
    bar, editor = window.typist.bar, window.editor
    for key in "womenxianzaiqubeijingdaxue" * 2:
        press(key)
        caret = editor.cursorRect()
        assert editor.viewport().rect().contains(caret.adjusted(0, 1, 0, -1))
        caret = QRect(editor.viewport().mapTo(window, caret.topLeft()), caret.size())
        cells = [cell.box.translated(bar.pos()) for cell in bar.cells]
        assert all(window.rect().contains(cell) and not cell.intersects(caret) for cell in cells)


def test_a_system_input_method_cannot_disturb_the_typing(window):
    editor = window.editor
    assert not editor.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    press("ni")
    QApplication.sendEvent(editor, QInputMethodEvent("foreign", []))
    press("hao{Space}")
    emoji = QInputMethodEvent()
    emoji.setCommitString("🙂")
    QApplication.sendEvent(editor, emoji)
    assert editor.text() == "你好🙂"


def test_caps_lock_types_capitals(window):
    event = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "A")
    QApplication.sendEvent(window.editor, event)
    assert (window.editor.text(), preedit(window)) == ("A", "")


def test_the_status_bar_shows_and_switches_the_modes(window):
    buttons = window.status.buttons
    press("{Shift}")
    assert buttons["chinese"].text() == "英"
    click(buttons["chinese"])
    click(buttons["traditional"])
    press("fazhan{Space}")
    assert (buttons["chinese"].text(), buttons["traditional"].text()) == ("中", "繁")
    assert window.editor.text() == "發展"


def test_pinyin_works_in_the_find_bar(window):
    window.editor.load("🙂北京，你好北京")
    press("{Ctrl+F}beijing{Space}{Enter}{Enter}{Esc}")
    assert window.editor.selection() == (0, 6, 8)
    assert window.editor.hasFocus()


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def test_a_slow_start_shows_progress_and_keeps_the_keys(launch, gate):
    window = launch(gate)
    press("nihao{Space}{Enter}{Shift}ok{Shift}shijix{Backspace}e")
    assert preedit(window) == "nihao okshijie"
    wait_until(window.progress.isVisible)
    gate.set()
    settle(window)
    assert (window.editor.text(), preedit(window)) == ("你好\nok", "shi jie")
    assert not window.progress.isVisible()


def test_closing_during_a_slow_start_keeps_the_letters(launch, gate):
    window = launch(gate)
    press("nihao")
    assert window.close()
    assert launch(gate).editor.text() == "nihao"


def test_a_missing_model_gets_one_line_and_the_editor_still_works(launch, gate, tmp_path):
    window = launch(gate, model_file=tmp_path / "gone.sqlite")
    press("ni")
    gate.set()
    settle(window)
    press("hao")
    assert "gone.sqlite" in window.notices.text()
    assert "\n" not in window.notices.text()
    assert window.editor.text() == "nihao"
