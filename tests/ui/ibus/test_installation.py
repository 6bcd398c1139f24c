"""`qiaopin ibus`, `qiaopin desktop` and `qiaopin doctor`, as processes with a private home."""

import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from private_desktop import QIAOPIN, Desktop

from qiaopin.ui.desktop.files import desktop_entry


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


def files_in(desktop):
    return {file for file in desktop.home.rglob("*") if file.is_file()}


def test_install_names_all_it_writes_and_uninstall_leaves_the_words(desktop):
    words = desktop.home / "my 词 & words"
    desktop.environment["QIAOPIN_HOME"] = words.name
    desktop.run(*QIAOPIN, "dict", "add", "芸杉")
    report = desktop.run(*QIAOPIN, "ibus", "install").stdout
    assert "ibus restart" in report
    written = {Path(line[6:]) for line in report.splitlines() if line.startswith("Wrote ")}
    assert written == {file for file in files_in(desktop) if words not in file.parents}
    assert "<name>qiaopin</name>" in desktop.run("ibus", "read-cache").stdout
    component = ElementTree.parse(desktop.home / ".local/share/ibus/component/qiaopin.xml")
    assert f"QIAOPIN_HOME={words}" in shlex.split(component.findtext("exec"))

    cache = desktop.home / ".cache/qiaopin"
    cache.mkdir()
    (cache / "ibus.log").touch()
    desktop.run(*QIAOPIN, "ibus", "uninstall")
    assert {file.parent for file in files_in(desktop)} == {words}
    assert "芸杉" in desktop.run(*QIAOPIN, "dict", "list").stdout
    assert "Removed" not in desktop.run(*QIAOPIN, "ibus", "uninstall").stdout


def test_install_without_ibus_says_so_and_writes_nothing(desktop):
    desktop.environment["PATH"] = str(desktop.home)
    result = desktop.run(*QIAOPIN, "ibus", "install", check=False)
    assert result.returncode == 1 and result.stderr.startswith("qiaopin: IBus is not installed.")
    assert not files_in(desktop)


def test_the_doctor_names_each_thing_missing(desktop):
    desktop.environment["QT_IM_MODULE"] = "fcitx"
    result = desktop.run(*QIAOPIN, "doctor", check=False)
    missing = [line for line in result.stdout.splitlines() if line.startswith("missing")]
    causes = ["cannot open a window", "ibus install", "not running", "set QT_IM_MODULE=ibus,"]
    assert result.returncode == 1
    assert all(cause in line for cause, line in zip(causes, missing, strict=True))


def test_the_menu_entry_starts_qiaopin_and_bash_completes(desktop):
    desktop.environment["PATH"] = f"{Path(sys.executable).parent}:{desktop.environment['PATH']}"
    desktop.run(*QIAOPIN, "desktop", "install")
    shared = desktop.home / ".local/share"
    assert "<svg" in (shared / "icons/hicolor/scalable/apps/qiaopin.svg").read_text()
    entry = (shared / "applications/qiaopin.desktop").read_text(encoding="utf-8")
    command = dict(line.split("=", 1) for line in entry.splitlines()[1:])["Exec"]
    assert "qiaopin, version" in desktop.run(*shlex.split(command), "--version").stdout

    script = """
        source .local/share/bash-completion/completions/qiaopin
        COMP_WORDS=(qiaopin ibus un) COMP_CWORD=2
        _qiaopin_completion qiaopin && echo "${COMPREPLY[@]}"
    """
    assert desktop.run("bash", "-c", script).stdout == "uninstall\n"
    desktop.run(*QIAOPIN, "desktop", "uninstall")
    assert not files_in(desktop)


def test_a_menu_entry_escapes_its_command():
    assert ' "a b" "100%%" "\\\\$x\\\\"\\\\\\\\"\n' in desktop_entry("", "a b", "100%", '$x"\\')
