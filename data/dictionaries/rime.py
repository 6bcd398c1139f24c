"""Rime's dictionaries, exports, snapshots and custom phrases."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from qiaopin.data.dictionaries.codes import BadEntryError
from qiaopin.data.dictionaries.contents import MAX_POSITION, Contents, weight_of
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _

_COLUMNS = ["text", "code", "weight"]
_LONGEST_HEAD = 2000  # lines


def is_dictionary(file: Path, lines: list[str]) -> bool:
    head = [line.strip() for line in lines[:_LONGEST_HEAD]]
    has_head = any(re.match(r"(name|import_tables|columns):", line) for line in head)
    return file.name.lower().endswith(".dict.yaml") or (has_head and bool({"---", "..."} & {*head}))


def read_dictionary(
    lines: list[str], contents: Contents, lines_of: Callable[[Path], list[str]]
) -> None:
    """A `*.dict.yaml`, and the tables that it imports."""
    contents.format, contents.may_be_traditional = "Rime .dict.yaml", True
    first = contents.file
    folder = first.parent.resolve()
    files = [first]
    for file in files:  # which grows
        contents.file = file
        for name in _read_table(lines if file is first else lines_of(file), contents):
            table = first.parent / f"{name}.dict.yaml"
            if "\0" in name or not table.resolve().is_relative_to(folder) or not table.is_file():
                contents.skip(1, _("the table {name} is not in this folder").format(name=name))
            elif not any(map(table.samefile, files)):
                files.append(table)
    contents.file = first


def _read_table(lines: list[str], contents: Contents) -> list[str]:
    """Returns the names of the tables to import."""
    import yaml

    try:
        end = [line.strip() for line in lines[:_LONGEST_HEAD]].index("...")
        head = yaml.load("\n".join(lines[:end]).expandtabs(2), yaml.BaseLoader)
        columns, imports = head.get("columns") or _COLUMNS, head.get("import_tables") or []
        if "text" not in columns or not all(isinstance(name, str) for name in [*columns, *imports]):
            raise ValueError
    except (ValueError, AttributeError, RecursionError, yaml.YAMLError) as error:
        message = _("{file} has no valid Rime head, which is YAML that ends in a line '...'.")
        raise QiaopinError(message.format(file=contents.file)) from error
    text, code, weight = (columns.index(name) if name in columns else -1 for name in _COLUMNS)
    blanks = [""] * (len(columns) + 1)
    for number, fields in _rows(lines, end + 1):
        fields += blanks
        contents.word(number, fields[text], fields[code], fields[weight], any_code=True)
    return list(imports)


def read_export(lines: list[str], contents: Contents) -> None:
    contents.format, contents.may_be_traditional = N_("Rime export"), True
    for number, fields in _rows(lines):
        text, code, uses, *_rest = *fields, "", ""
        _used_word(contents, number, text, code, uses)


def read_snapshot(lines: list[str], contents: Contents) -> None:
    contents.format, contents.may_be_traditional = "Rime .userdb.txt", True
    for number, fields in _rows(lines):
        code, text, counts, *_rest = *fields, "", ""
        uses = re.search(r"\bc=(-?\d+)", counts)
        _used_word(contents, number, text, code, uses[1] if uses else "")


def _used_word(contents: Contents, number: int, text: str, code: str, uses: str) -> None:
    if uses.strip().startswith("-"):
        contents.skip(number, _("it was deleted in Rime"))
    else:
        contents.word(number, text, code, uses, any_code=True)


def read_phrases(lines: list[str], contents: Contents) -> None:
    contents.format = "Rime custom_phrase.txt"
    by_code: dict[str, list[tuple[float, int, str]]] = {}
    for number, fields in _rows(lines):
        text, code, weight, *_rest = *fields, "", ""
        try:
            by_code.setdefault(code.strip(), []).append((-weight_of(weight), number, text))
        except BadEntryError as error:
            contents.skip(number, str(error))
    for code, rows in by_code.items():
        for position, (_weight, number, text) in enumerate(sorted(rows), 1):
            contents.phrase(number, code, text, min(position, MAX_POSITION))


def _rows(lines: list[str], start: int = 0) -> Iterator[tuple[int, list[str]]]:
    has_comments = True
    for number, line in enumerate(lines[start:], start + 1):
        if has_comments and line.startswith("#"):
            has_comments = line.strip() != "# no comment"
        elif line and not line.isspace():
            yield number, line.split("\t")
