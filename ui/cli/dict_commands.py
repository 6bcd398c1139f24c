"""`qiaopin dict`: the user's dictionary."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar

if TYPE_CHECKING:
    from qiaopin.ime.personal.dictionary import UserDictionary

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PAGE = 200_000  # rows
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t"})
_TAKES_ANY_TEXT = {"ignore_unknown_options": True}  # a word may start with a hyphen


@contextmanager
def _opened() -> Iterator["UserDictionary"]:
    from qiaopin.ime.personal.dictionary import UserDictionary

    user_dictionary = UserDictionary()
    gc.disable()  # millions of rows make no cycles, and searching them for some takes seconds
    try:
        yield user_dictionary
    finally:
        gc.enable()
        if notice := user_dictionary.take_notice():
            click.echo(f"qiaopin: {notice}", err=True)
        user_dictionary.store.close()


def _print_rows(rows: Iterable[Iterable[str]]) -> None:
    click.echo("".join("\t".join(row) + "\n" for row in rows), nl=False)


@click.group("dict")
def dictionary() -> None:
    """Your own words, phrases and dictionaries. Example: qiaopin dict add 芸杉智链"""


@dictionary.command(context_settings=_TAKES_ANY_TEXT)
@click.argument("word")
@click.argument("pinyin", nargs=-1)
@click.option("--tag", default="", help="Its part of speech, such as nr or nt.")
def add(word: str, pinyin: tuple[str, ...], tag: str) -> None:
    """Add a word. Example: qiaopin dict add 乐芸行 "yue'yun'hang" --tag nt"""
    with _opened() as user_dictionary:
        _print_rows([user_dictionary.add(word, " ".join(pinyin), tag)[:2]])


@dictionary.command(context_settings=_TAKES_ANY_TEXT)
@click.argument("word")
@click.argument("pinyin", nargs=-1)
def remove(word: str, pinyin: tuple[str, ...]) -> None:
    """Erase a word and all that was learned about it. Example: qiaopin dict remove 乐芸行"""
    with _opened() as user_dictionary:
        user_dictionary.remove(word, " ".join(pinyin))


@dictionary.command("list")
@click.argument("query", default="")
def list_words(query: str) -> None:
    """Print word, pinyin, tag and dictionary. Example: qiaopin dict list yueyun

    QUERY is a part of the word, or the start of its pinyin.
    """
    with _opened() as user_dictionary:
        offset = 0
        while rows := user_dictionary.search(query, offset, _PAGE):
            _print_rows(row[:4] for row in rows)
            offset += _PAGE


@dictionary.command("import")
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option("--all-skips", is_flag=True, help="Name every skipped line, not only the first.")
def import_files(files: tuple[Path, ...], all_skips: bool) -> None:
    """Import dictionaries, of any format. Example: qiaopin dict import 成语.scel"""
    with _opened() as user_dictionary:
        with progress_bar() as progress:
            reports = user_dictionary.import_files(files, progress)
        _print_rows([line] for report in reports for line in report.lines(all_skips))


@dictionary.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["qiaopin", "rime", "fcitx5"]),
    help="By default rime for a .yaml file, else qiaopin, which also holds all that was learned.",
)
def export(file: Path, file_format: str | None) -> None:
    """Write the dictionary to a file. Example: qiaopin dict export mine.qiaopin"""
    with _opened() as user_dictionary:
        user_dictionary.export(
            file, file_format or ("rime" if file.suffix == ".yaml" else "qiaopin")
        )


@dictionary.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--undo", is_flag=True, help="Take back the last retraining.")
def retrain(files: tuple[Path, ...], undo: bool) -> None:
    """Learn from your text, Markdown and .docx files. Example: qiaopin dict retrain notes/"""
    if undo == bool(files):
        raise click.UsageError(_("Give files or folders, or else --undo."))
    with _opened() as user_dictionary:
        if undo:
            user_dictionary.undo_retraining()
            return
        with progress_bar() as progress:
            report = user_dictionary.retrain(files, progress)
        _print_rows([line] for line in report.lines())


@dictionary.command()
def dictionaries() -> None:
    """Print each dictionary's name, state and size. Example: qiaopin dict dictionaries"""
    with _opened() as user_dictionary:
        found = user_dictionary.dictionaries()
        _print_rows((one.name, "on" if one.enabled else "off", str(one.size)) for one in found)


@dictionary.command()
@click.argument("name")
def enable(name: str) -> None:
    """Switch a dictionary on again. Example: qiaopin dict enable 成语.scel"""
    with _opened() as user_dictionary:
        user_dictionary.switch(name, True)


@dictionary.command()
@click.argument("name")
def disable(name: str) -> None:
    """Switch a dictionary off. Example: qiaopin dict disable 成语.scel"""
    with _opened() as user_dictionary:
        user_dictionary.switch(name, False)


@dictionary.command()
@click.argument("name")
def drop(name: str) -> None:
    """Remove a dictionary as a whole. Example: qiaopin dict drop 成语.scel"""
    with _opened() as user_dictionary:
        user_dictionary.drop(name)


@dictionary.command(context_settings=_TAKES_ANY_TEXT)
@click.argument("keys")
@click.argument("text")
def pin(keys: str, text: str) -> None:
    """Keep a candidate first. Example: qiaopin dict pin shijian 实践"""
    with _opened() as user_dictionary:
        user_dictionary.pin(keys, text)


@dictionary.command(context_settings=_TAKES_ANY_TEXT)
@click.argument("word")
def hide(word: str) -> None:
    """Never offer a word, even a built-in one. Example: qiaopin dict hide 尸检"""
    with _opened() as user_dictionary:
        user_dictionary.hide(word)


@dictionary.command(context_settings=_TAKES_ANY_TEXT)
@click.argument("word")
def restore(word: str) -> None:
    """Unpin or unhide a word. Example: qiaopin dict restore 尸检"""
    with _opened() as user_dictionary:
        user_dictionary.restore(word)


@dictionary.command()
def marked() -> None:
    """Print what is pinned or hidden. Example: qiaopin dict marked"""
    with _opened() as user_dictionary:
        pins = user_dictionary.pinned()
        _print_rows((pin.text.translate(_ESCAPES), "pinned", pin.keys) for pin in pins)
        _print_rows((text.translate(_ESCAPES), "hidden") for text in user_dictionary.hidden())


@dictionary.group()
def phrase() -> None:
    """Codes that give any text. Example: qiaopin dict phrase add dz 北京市海淀区"""


@phrase.command("add", context_settings=_TAKES_ANY_TEXT)
@click.argument("code")
@click.argument("text")
@click.option("--position", type=click.IntRange(1), default=1, help="Among the candidates.")
def add_phrase(code: str, text: str, position: int) -> None:
    """Add a phrase, or move it. Example: qiaopin dict phrase add yx me@example.com --position 2"""
    with _opened() as user_dictionary:
        user_dictionary.add_phrase(code, text, position)


@phrase.command("remove", context_settings=_TAKES_ANY_TEXT)
@click.argument("code")
@click.argument("text", required=False)
def remove_phrase(code: str, text: str | None) -> None:
    """Remove a code's phrases, or one of them. Example: qiaopin dict phrase remove yx"""
    with _opened() as user_dictionary:
        user_dictionary.remove_phrase(code, text)


@phrase.command("list")
def list_phrases() -> None:
    """Print code, position and text. Example: qiaopin dict phrase list"""
    with _opened() as user_dictionary:
        rows = user_dictionary.phrases()
        _print_rows((code, str(place), text.translate(_ESCAPES)) for code, text, place in rows)
