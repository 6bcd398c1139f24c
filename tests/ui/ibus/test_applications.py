"""From `qiaopin ibus install` to text in GTK and Qt programs, by real key events."""

import sys
from contextlib import closing
from pathlib import Path

import pytest
from ibus_client import Client
from private_desktop import PATIENCE, QIAOPIN, Desktop

ENTRIES = {
    "gtk": ["zenity", "--entry", "--title=entry"],
    "qt": [sys.executable, str(Path(__file__).with_name("qt_entry.py"))],
}


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as desktop:
        desktop.start_display()
        desktop.start_session_bus()
        desktop.start_daemon()
        desktop.run(*QIAOPIN, "ibus", "install")
        desktop.restart_daemon()
        yield desktop


@pytest.fixture
def client(desktop):
    with closing(Client(desktop.address)) as client:
        client.select("qiaopin")
        client.field()
        client.wait_until(lambda: client.panel.entries)  # the models are loaded
        yield client


class Entry:
    def __init__(self, desktop, client, toolkit, *options):
        self._desktop, self._client = desktop, client
        self._process = desktop.start(*ENTRIES[toolkit], *options)
        search = "search", "--sync", "--all", "--onlyvisible", "--pid", str(self._process.pid)
        self._window = desktop.run("xdotool", *search, "--name", "entry").stdout.split()[0]

    def focus(self, tells_ibus=True):
        panel, before = self._client.panel, self._client.panel.focused
        self._desktop.run("xdotool", "windowfocus", "--sync", self._window)
        if tells_ibus:
            self._client.wait_until(lambda: panel.focused != before and panel.entries)
        return self

    def type(self, keys, until):
        self._desktop.run("xdotool", "key", *keys.split())
        self._client.wait_until(lambda: until(self._client.panel))

    def compose(self, syllables):
        self.type(" ".join(syllables), lambda panel: panel.heading.startswith(syllables))

    def submit(self, keys=""):
        self._desktop.run("xdotool", "key", *keys.split(), "Return")
        return self._process.communicate(timeout=PATIENCE)[0].strip()


def is_idle(panel):
    return not panel.candidates


@pytest.mark.parametrize("toolkit", ENTRIES)
def test_typing(desktop, client, toolkit):
    entry = Entry(desktop, client, toolkit).focus()
    entry.compose("ni hao")
    entry.type("comma", is_idle)
    entry.compose("o")
    entry.type("Shift_L", lambda panel: panel.entries["InputMode"][0] == "英")
    entry.type("Shift_L", lambda panel: panel.entries["InputMode"][0] == "中")
    entry.compose("zhong guo")
    entry.type("space", is_idle)
    assert entry.submit("Home Delete 1") == "1好，o中国"


@pytest.mark.parametrize("toolkit", ENTRIES)
def test_a_password_is_typed_as_it_is(desktop, client, toolkit):
    """On X11 these keep a password field from IBus. Others declare it: see test_engine.py."""
    entry = Entry(desktop, client, toolkit, "--hide-text").focus(tells_ibus=False)
    assert entry.submit("n i h a o space 1 comma") == "nihao 1,"


@pytest.mark.parametrize(("left", "entered"), [("gtk", "qt"), ("qt", "gtk")])
def test_a_change_of_window_keeps_the_preedit_in_the_old_one(desktop, client, left, entered):
    first = Entry(desktop, client, left).focus()
    first.compose("ni hao")
    second = Entry(desktop, client, entered).focus()
    second.compose("zhong guo")
    second.type("space", is_idle)
    assert second.submit() == "中国"
    # The letters are text by now, or a preedit again, which the first Enter commits.
    assert first.focus().submit("Return") == "nihao"


def test_the_doctor_finds_nothing_missing(desktop):
    report = desktop.run(*QIAOPIN, "doctor").stdout
    assert "ok\tIBus offers qiaopin." in report and "missing" not in report


def test_the_systems_engines_are_still_offered(desktop):
    assert "xkb:us::eng" in desktop.run("ibus", "list-engine", "--name-only").stdout
