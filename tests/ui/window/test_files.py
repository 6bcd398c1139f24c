import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication
from window_driver import answering, press

from qiaopin.ui.window.widgets import Chooser


@pytest.fixture
def letter(tmp_path):
    file = tmp_path / "信.txt"
    file.write_bytes("亲爱的朋友：\r\n\xa0见字如面。\r\n".encode("gb18030"))
    return file


def test_open_type_and_save_keep_the_encoding_and_the_line_ends(window, letter):
    before = letter.read_bytes()
    with answering(letter):
        press("{Ctrl+O}")
    press("{Ctrl+End}zaijian{Space}{Enter}")
    assert window.windowTitle().startswith("信.txt •")
    press("{Ctrl+S}")
    assert letter.read_bytes() == before + "再见\r\n".encode("gbk")
    assert window.status.format.text() == "GBK / GB18030 · CRLF"
    assert "•" not in window.windowTitle()


def test_a_new_text_is_saved_under_a_name(window, tmp_path):
    with answering(tmp_path / "new.txt"):
        press("nihao{Space}{Ctrl+S}")
    assert (tmp_path / "new.txt").read_text(encoding="utf-8") == "你好"


def test_copy_all(window):
    press("nihao{Space}{Enter}beijing{Space}{Ctrl+Shift+C}")
    assert QApplication.clipboard().text() == "你好\n北京"


def test_a_binary_file_is_refused_and_the_text_stays(window, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    with answering(tmp_path / "a.png"):
        press("nihao{Space}{Ctrl+O}")
    assert "a.png is not a text file" in window.notices.text()
    assert window.editor.text() == "你好"


def test_big5_opens_when_named_and_moves_to_utf8_when_it_must(window, tmp_path):
    def choose_big5(dialog):
        dialog.findChild(Chooser).show_value("big5hkscs")
        dialog.accept()

    file = tmp_path / "big5.txt"
    file.write_bytes("頭髮".encode("big5"))
    window.files.open(file)
    with answering(choose_big5):
        press("{F6}{Space}")  # the notice's button
    window.editor.insert("🙂")
    press("{Ctrl+S}")
    assert file.read_bytes() == "頭髮".encode("big5")
    press("{F6}{Space}")
    assert file.read_text(encoding="utf-8") == "🙂頭髮"


def test_another_programs_changes_are_not_overwritten_unasked(window, letter):
    window.files.open(letter)
    letter.write_text("theirs")
    with answering("Cancel"):
        press("ni{Space}{Ctrl+S}")
    assert letter.read_text() == "theirs"


def test_closing_keeps_a_text_without_a_file_and_its_preedit(launch):
    window = launch()
    press("nihao{Space}shi")
    assert window.close()
    window = launch()
    assert window.editor.text() == "你好shi"
    with answering("Don't save"):
        press("{Ctrl+N}")
    assert window.close()
    assert launch().editor.text() == ""


def test_closing_asks_about_a_file_and_leaves_no_copy(window, letter, home):
    window.files.open(letter)
    press("ni{Space}")
    with answering("Cancel"):
        assert not window.close()
    with answering("Save"):
        assert window.close()
    assert letter.read_bytes().startswith("你亲".encode("gbk"))
    assert not list((home / "drafts").iterdir())


def test_closing_asks_when_the_draft_cannot_be_written(window, home):
    press("nihao{Space}")
    (home / "drafts").rename(home / "moved")
    with answering("Cancel"):
        assert not window.close()
    assert "Cannot keep a copy" in window.notices.text()


def test_two_windows_keep_their_own_texts(launch):
    first = launch()
    press("nihao{Space}")
    second = launch()
    assert second.editor.text() == ""
    press("beijing{Space}")
    assert first.close() and second.close()
    third = launch()
    texts = {third.editor.text()}
    with answering("Don't save"):
        press("{F6}{Space}")  # the notice's offer of the other
    assert texts | {third.editor.text()} == {"你好", "北京"}


KILLED = """
import os, signal, sys
from pathlib import Path
from qiaopin.ui.window.app import start_application
from window_driver import loader, open_window, press, settle

application = start_application()
window = open_window(loader(Path(sys.argv[1])))
window.side.open(None)
settle(window)
window.files.open(Path(sys.argv[2]))
press("{Ctrl+End}zaijian{Space}")
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="has no SIGKILL")
def test_a_kill_loses_nothing(launch, tiny_store, letter):
    before = letter.read_bytes()
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    killed = subprocess.run([sys.executable, "-c", KILLED, tiny_store, letter], env=environment)
    assert killed.returncode == -9
    launch()
    press("{Ctrl+S}")
    assert letter.read_bytes() == before + "再见".encode("gbk")
