"""Bringing a dictionary file into the user store, whole or not at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection

from qiaopin.data.dictionaries import archive
from qiaopin.data.dictionaries.contents import Contents, Skipped, WordRow
from qiaopin.data.dictionaries.formats import head_of, lines_of, read_dictionary
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.data.user_store import Kind, UserStore, marks, words

_BATCH = 50_000  # words between reports of progress
_SKIPS_SHOWN = 20
_TRADITIONAL_SHARE = 0.25  # of a file's words; half the words of a traditional one are not alike

Reader = Callable[[Sequence[str]], list[str]]  # gives readings for texts


@dataclass(frozen=True)
class ImportReport:
    file: Path
    format: str
    dictionary: str  # the name under which it can be switched off or removed
    words: int
    phrases: int
    skipped: Sequence[Skipped] = ()
    other_codes: int = 0
    was_traditional: bool = False

    def lines(self, all_skips: bool = False) -> list[str]:
        message = _("{file} ({format}): took {words} words and {phrases} phrases; skipped {skips}.")
        lines = [
            message.format_map(vars(self) | {"format": _(self.format), "skips": len(self.skipped)})
        ]
        if self.other_codes:
            message = _("{count} codes were not pinyin; those words' readings were filled in.")
            lines.append(message.format(count=self.other_codes))
        if self.was_traditional:
            lines.append(_("The words were traditional, and are stored simplified."))
        shown = self.skipped if all_skips else self.skipped[:_SKIPS_SHOWN]
        lines += [_("Skipped {place}: {reason}.").format(**skip._asdict()) for skip in shown]
        if len(shown) < len(self.skipped):
            lines.append(_("And {count} more.").format(count=len(self.skipped) - len(shown)))
        return lines


Import = tuple[ImportReport, Callable[[Connection], None]]  # and the write that carries it out


def import_files(
    store: UserStore, files: Sequence[Path], read: Reader, progress: Progress
) -> list[ImportReport]:
    imports = [_prepare(file, read, progress) for file in files]

    def write(connection: Connection) -> None:
        for _report, carry_out in imports:
            carry_out(connection)

    store.write(write)
    return [report for report, _carry_out in imports]


def _prepare(file: Path, read: Reader, progress: Progress) -> Import:
    progress(_("Reading {file}").format(file=file.name), 0, 0)
    if file.is_file() and b"qiaopin dictionary" in head_of(file, 64).replace(b"\0", b""):
        whole = archive.read_archive(file, lines_of(file))
        report = ImportReport(file, "qiaopin", "", whole.count("word"), whole.count("phrase"))
        return report, lambda connection: archive.merge_archive(connection, whole)
    contents = read_dictionary(file)
    was_traditional = contents.may_be_traditional and _simplify(contents)
    progress(_("Filling in readings"), 0, 0)
    rows = contents.words
    unread = [place for place, row in enumerate(rows) if not row[1]]
    for place, reading in zip(unread, read([rows[place][0] for place in unread]), strict=True):
        text, _blank, weight, tag = rows[place]
        rows[place] = text, reading, weight, tag
    rows.sort(key=itemgetter(0))  # in the order of its key, SQLite only appends
    name = file.name.encode(errors="replace").decode()

    def carry_out(connection: Connection) -> None:
        dictionary = words.dictionary_named(connection, name, Kind.IMPORTED)
        for batch in _batches(rows, progress):
            words.add(connection, dictionary, batch)
        marks.add_phrases(connection, dictionary, contents.phrases)
        words.switch(connection, dictionary, True)

    report = ImportReport(
        file,
        contents.format,
        name,
        len(rows) - contents.doubles,
        len(contents.phrases),
        contents.skipped,
        contents.other_codes,
        was_traditional,
    )
    return report, carry_out


def _batches(rows: list[WordRow], progress: Progress) -> Iterator[list[WordRow]]:
    for start in range(0, len(rows), _BATCH):
        progress(_("Storing"), start, len(rows))
        yield rows[start : start + _BATCH]


def _simplify(contents: Contents) -> bool:
    """Typing works in simplified characters, and converts at the end for those who want that."""
    from opencc import OpenCC

    convert = OpenCC("t2s").convert
    sample = [row[0] for row in contents.words[:: len(contents.words) // 1000 + 1]]
    if sum(convert(text) != text for text in sample) <= _TRADITIONAL_SHARE * len(sample):
        return False
    contents.words = [(convert(text), *rest) for text, *rest in contents.words]  # type: ignore[misc]
    return True
