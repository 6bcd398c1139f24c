"""The engine under a real ibus-daemon, seen from an application and from the panel."""

import os
import re
import shlex
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from ibus_client import KEYSYMS, RELEASE, Client
from private_desktop import Desktop, children_of, wait_until

from qiaopin.ime.backend import load_backend
from qiaopin.ime.settings import Settings
from qiaopin.ui.ibus import registration

PASSWORD, PIN, PHONE, PRIVATE = 8, 9, 4, 1 << 11


@contextmanager
def tiny_desktop(store, **variables):
    with Desktop(**variables) as desktop:
        words = desktop.words = desktop.home / "words"
        words.mkdir()
        (words / "settings.toml").write_text("neural_scorer = false\nemoji = false\n")
        command = shlex.join(
            [sys.executable, str(Path(__file__).with_name("tiny_engine.py")), store]
        )
        component = registration.engine_files()[registration.component_file()]
        (desktop.home / "qiaopin.xml").write_text(
            re.sub("<exec>.*</exec>", f"<exec>{command}</exec>", component), encoding="utf-8"
        )
        desktop.environment |= {
            "IBUS_COMPONENT_PATH": str(desktop.home),
            "QIAOPIN_HOME": str(words),
            "QIAOPIN_CACHE": str(desktop.home / "cache"),
            "QT_QPA_PLATFORM": "offscreen",
        }
        desktop.start_session_bus()
        desktop.start_daemon()
        yield desktop


@contextmanager
def selected(desktop):
    with closing(Client(desktop.address)) as client:
        client.select("qiaopin")
        yield client


@pytest.fixture(scope="module")
def store(tiny_store):
    load_backend(Settings(neural_scorer=False), model_file=tiny_store).close()  # compiles
    return str(tiny_store)


@pytest.fixture(scope="module")
def desktop(store):
    with tiny_desktop(store) as desktop:
        yield desktop


@pytest.fixture
def client(desktop):
    with selected(desktop) as client:
        yield client


def engine_process(desktop):
    (pid,) = [p for p, line in children_of(desktop.daemon.pid).items() if "tiny_engine" in line]
    return pid


def first_candidate(client, field, keys):
    field.type(keys)
    first = client.panel.candidates[0]
    field.type("{Esc}")
    return first


def pick(client, field, keys, text):
    field.type(keys)
    field.type(str(client.panel.candidates.index(text) + 1))


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("nihao{Space}", "你好"),
        ("nihao,shijie.", "你好，世界。"),
        ("nihao{Enter}", "nihao"),
        ("nihao{Esc}12{Backspace}{Enter}", "1\n"),
        ("ni{Shift}hao, {Shift}ma{Space}", "nihao, 吗"),
        ("{Ctrl+.},{Ctrl+.},", ",，"),
    ],
)
def test_typing(client, script, text):
    field = client.field()
    assert field.type(script) == text
    assert (field.preedit, client.panel.heading, client.panel.candidates) == ("", "", [])


def test_the_preedit_has_the_keys_and_the_panel_has_the_syllables(client):
    field = client.field()
    field.type("nihaoma")
    assert (field.preedit, field.caret, client.panel.heading) == ("nihaoma", 7, "ni hao ma")
    assert client.panel.candidates[0] == "你好吗"
    for caret in range(6, -1, -1):
        field.type("{Left}")
        assert (field.preedit, field.caret) == ("nihaoma", caret)


def test_the_mouse_pages_and_picks(client):
    field, panel = client.field(), client.panel
    field.type("ni")
    first_page = panel.candidates
    assert len(first_page) == 5 and panel.has_other_pages
    panel.use("PageDown")
    client.wait_until(lambda: panel.candidates != first_page)
    assert not set(panel.candidates) & set(first_page) and panel.has_other_pages
    panel.use("PageUp")
    panel.use("CursorDown")
    client.wait_until(lambda: (panel.candidates, panel.highlight) == (first_page, 1))
    panel.use("CandidateClicked", "uuu", 2, 3, 0)  # the right button picks nothing
    panel.use("CandidateClicked", "uuu", 0, 1, 0)
    client.wait_until(lambda: field.text)
    assert field.text == first_page[0]


@pytest.mark.parametrize(
    ("entry", "state", "script", "text"),
    [
        ("InputMode", 0, "ni,", "ni,"),
        ("chinese_punctuation", 0, "ni,", "你,"),
        ("full_width", 1, "1", "１"),
        ("traditional", 1, "zhongguo{Space}", "中國"),
    ],
)
def test_a_panel_switch_holds_in_every_field(client, entry, state, script, text):
    panel = client.panel
    client.field().type("{Esc}")
    before = panel.entries[entry]
    panel.use("PropertyActivate", "su", entry, state)
    client.wait_until(lambda: panel.entries[entry] != before)
    assert client.field("xim").type(script) == text
    panel.use("PropertyActivate", "su", entry, 1 - state)
    client.wait_until(lambda: panel.entries[entry] == before)


def test_switching_to_english_in_the_panel_keeps_the_letters(client):
    field = client.field()
    field.type("nihao")
    client.panel.use("PropertyActivate", "su", "InputMode", 0)
    client.wait_until(lambda: client.panel.entries["InputMode"][0] == "英")
    assert field.type("{Shift}") == "nihao"
    assert client.panel.entries["InputMode"][0] == "中"


def test_the_panel_opens_the_settings_and_the_engine_loads_no_qt(desktop, client):
    client.field().type("nihao{Esc}")
    engine = engine_process(desktop)
    client.panel.use("PropertyActivate", "su", "settings", 0)
    dialogs = wait_until(
        lambda: [p for p, line in children_of(engine).items() if "qiaopin.ui settings" in line]
    )
    os.kill(dialogs[0], signal.SIGTERM)
    assert "Qt6" not in Path(f"/proc/{engine}/maps").read_text()


def test_settings_saved_elsewhere_apply(desktop, client):
    file, field = desktop.words / "settings.toml", client.field()
    usual = file.read_text()
    file.write_text(usual + "page_size = 3\nnonsense = 1\n")
    field.type("ni")
    file.write_text(usual)
    assert len(client.panel.candidates) == 3
    assert "nonsense is not a setting" in client.panel.heading


def test_shortcuts_and_other_keys_reach_the_application(client):
    field = client.field()
    function_key, control, alt, super_key = 0xFFC2, 4, 8, 64
    field.type("ni")
    for event in [(ord("s"), control), (ord("f"), alt), (ord("l"), super_key), (function_key, 0)]:
        assert not field.is_handled(field.send_key(*event))
    assert field.type("hao{Space}") == "你好"


@pytest.mark.parametrize("other", [0xFF51, 0xFFE3, 0xFFE9])  # Left, Control, Alt
def test_shift_with_another_key_does_not_switch(client, other):
    field, shift = client.field(), KEYSYMS["Shift"]
    for event in [(shift, 0), (other, 1), (other, 1 | RELEASE), (shift, 1 | RELEASE)]:
        assert not field.is_handled(field.send_key(*event))
    assert field.type("nihao{Space}") == "你好"


def test_the_text_before_the_cursor_is_context(client):
    field = client.field(reports_text=True)
    assert first_candidate(client, field, "ta") == "他"
    assert field.was_asked_for_text
    field.report("妹妹，", "哥哥，")
    assert first_candidate(client, field, "ta") == "她"
    field.call("Reset")
    assert first_candidate(client, field, "ta") == "她"


@pytest.mark.parametrize(("kind", "on_return"), [("gtk3-im:editor", "她"), ("gnome-shell", "他")])
def test_context_stays_in_its_field(client, kind, on_return):
    """A compositor's one input context stands for every application, so it must keep nothing."""
    field = client.field(kind)
    field.declare(hints=PRIVATE)  # or the pair would be learned
    assert field.type("meimei,") == "妹妹，"
    assert first_candidate(client, field, "ta") == "她"
    assert first_candidate(client, client.field(), "ta") == "他"
    field.focus()
    assert first_candidate(client, field, "ta") == on_return


def test_a_change_of_focus_leaves_the_keys_where_they_were_typed(client):
    left = client.field()
    left.type("zhognguo")
    entered = client.field()
    assert entered.type("{Space}nihao{Space}") == " 你好"
    left.focus()
    assert left.type("{Space}") == "zhognguo "
    assert left.preedit == ""


def test_a_preedit_that_qt_did_not_commit_comes_back(client):
    left = client.field("QIBusInputContext")
    left.type("nihao")
    assert client.field().type("{Space}") == " "
    left.focus()
    client.wait_until(lambda: left.preedit == "nihao")


def test_a_click_in_the_field_commits_the_keys_once(client):
    field = client.field()
    field.type("nihao")
    field.call("Reset")
    assert field.type("{Space}") == "nihao "
    assert (client.panel.heading, client.panel.candidates) == ("", [])


@pytest.mark.parametrize("purpose", [PASSWORD, PIN, PHONE])
def test_a_secret_is_neither_converted_nor_read(client, purpose):
    field = client.field(reports_text=True)
    field.declare(purpose)
    field.report("妹妹，")
    assert field.type("nihao {Shift}1,") == "nihao 1,"
    field.declare()
    assert first_candidate(client, field, "ta") == "他"


def test_a_fault_passes_the_key_and_logs_no_text(desktop, client):
    field = client.field()
    assert field.type("xuexiao§nihao{Space}") == "xuexiao§你好"
    log = (desktop.home / "cache/ibus.log").read_text()
    assert "ValueError in ProcessKeyEvent" in log and "tiny_engine.py" in log
    assert "xue" not in log


def test_only_ordinary_fields_teach_and_a_restart_loses_nothing(store):
    with tiny_desktop(store) as desktop:
        with selected(desktop) as client:
            private = client.field()
            private.declare(hints=PRIVATE)
            client.panel.use("PropertyActivate", "su", "private", 0)  # the field's word stands
            pick(client, private, "shijie", "师姐")
            ordinary = client.field()
            client.panel.use("PropertyActivate", "su", "private", 1)
            client.wait_until(lambda: client.panel.entries.get("private") == ("隐", True))
            pick(client, ordinary, "fangan", "反感")
            client.panel.use("PropertyActivate", "su", "private", 0)
            client.wait_until(lambda: client.panel.entries["private"] == ("学", False))
            pick(client, client.field(), "shijian", "实践")
        desktop.stop(desktop.daemon)
        with closing(sqlite3.connect(next(desktop.words.glob("*.sqlite")))) as words:
            stored = "".join(words.iterdump())
        assert "实践" in stored and "师姐" not in stored and "反感" not in stored

        desktop.start_daemon()
        with selected(desktop) as client:
            assert client.field().type("shijian{Space}") == "实践"


@pytest.fixture
def gate(tmp_path):
    os.mkfifo(tmp_path / "gate")
    return tmp_path / "gate"


def test_keys_typed_while_loading_are_kept_and_stay_in_their_window(store, gate):
    with tiny_desktop(store, LOADING_GATE=str(gate)) as desktop, selected(desktop) as client:
        client.field()  # the daemon names no client for an engine's very first field
        left = client.field("QIBusInputContext")
        early = [left.send_key(ord(letter)) for letter in "wo men"]
        entered = client.field()
        late = [entered.send_key(ord(letter)) for letter in "nihao "]
        entered.focus()  # its answer means that the daemon has passed all of them on
        gate.write_text("")
        assert not any(map(left.is_handled, early))
        assert all(map(entered.is_handled, late))
        assert (left.text, entered.text) == ("", "你好")
        left.focus()
        assert left.type("{Space}") == " "  # the keys that it got back are no preedit too


def test_keys_pass_through_a_long_load(store, gate):
    variables = {"LOADING_GATE": str(gate), "LOADING_PATIENCE": "0"}
    with tiny_desktop(store, **variables) as desktop, selected(desktop) as client:
        field = client.field()
        assert field.type("ni ") == "ni "
        assert "getting ready" in client.panel.heading
        gate.write_text("")
        client.wait_until(lambda: client.panel.entries)
        assert client.panel.heading == ""
        assert field.type("nihao ") == "ni 你好"


def test_a_missing_model_is_named_and_the_keyboard_still_works():
    with tiny_desktop("/nowhere/typing.sqlite") as desktop, selected(desktop) as client:
        assert client.field().type("ni ") == "ni "
        assert "/nowhere/typing.sqlite" in client.panel.heading
