"""The files that put qiaopin in the applications menu and complete its commands in a shell."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import platformdirs

import qiaopin.data
from qiaopin.data.files import replacing
from qiaopin.ui.desktop.launch import qiaopin_command

Files = Mapping[Path, str]  # each with its content

_SHIPPED_ICON = Path(qiaopin.data.__file__).parent / "icon.svg"
_COMPLETION_FILES = {  # where each shell looks, in the user's data folder
    "bash": "bash-completion/completions/qiaopin",
    "fish": "fish/vendor_completions.d/qiaopin.fish",
    "zsh": "zsh/site-functions/_qiaopin",
}
_WINDOW_ENTRY = """\
Name=qiaopin
Name[zh_CN]=巧拼
Comment=Type Chinese with pinyin, and analyse Chinese text
Comment[zh_CN]=用拼音输入中文，分析中文文本
Categories=Utility;TextEditor;
Keywords=pinyin;Chinese;qiaopin;拼音;输入法;分词;巧拼;
StartupWMClass=qiaopin
"""


def data_folder() -> Path:
    return platformdirs.user_data_path()


def icon_file() -> Path:
    return data_folder() / "icons/hicolor/scalable/apps/qiaopin.svg"


def entry_file(name: str = "qiaopin") -> Path:
    return data_folder() / "applications" / f"{name}.desktop"


def completion_file(shell: str) -> Path:
    return data_folder() / _COMPLETION_FILES[shell]


def has_desktop_entries() -> bool:
    return sys.platform not in ("win32", "darwin")


def desktop_files() -> Files:
    return {
        entry_file(): desktop_entry(_WINDOW_ENTRY),
        icon_file(): _SHIPPED_ICON.read_text(encoding="utf-8"),
        **{completion_file(shell): _completion_script(shell) for shell in _COMPLETION_FILES},
    }


def desktop_entry(fields: str, *arguments: str) -> str:
    command = " ".join(_quoted(word) for word in qiaopin_command(*arguments))
    return f"[Desktop Entry]\nType=Application\nExec={command}\nIcon=qiaopin\n{fields}"


def write_files(files: Files) -> Iterator[Path]:
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            stream.write(content.encode())
        yield file


def remove_files(files: Iterable[Path]) -> Iterator[Path]:
    for file in files:
        with suppress(FileNotFoundError):
            file.unlink()
            yield file


def _quoted(word: str) -> str:
    """A desktop entry escapes twice: once for the command line, and once as any of its values."""
    if re.fullmatch(r"[\w./=-]+", word):
        return word
    inside_quotes = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + inside_quotes.replace("\\", "\\\\").replace("%", "%%") + '"'


def _completion_script(shell: str) -> str:
    from click import Command, shell_completion

    completer = shell_completion.get_completion_class(shell)
    assert completer is not None
    # The script only calls `qiaopin` back, so it needs none of the commands now.
    return completer(Command("qiaopin"), {}, "qiaopin", "_QIAOPIN_COMPLETE").source() + "\n"
