"""The user's dictionary, as the window and the command line work on it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from qiaopin.data.dictionaries import archive, writing
from qiaopin.data.dictionaries.codes import BadEntryError, checked_word, reading_for
from qiaopin.data.dictionaries.contents import checked_phrase
from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.data.user_store import Entry, Kind, Revisions, UserStore, marks, words
from qiaopin.data.user_store.marks import Phrase, Pin
from qiaopin.data.user_store.store import T, Work
from qiaopin.data.user_store.words import Dictionary, Row
from qiaopin.ime.personal.importing import ImportReport, import_files

if TYPE_CHECKING:  # they bring in numba, which listing or removing words has no use for
    from qiaopin.decoder.model import Model
    from qiaopin.ime.personal.retraining import RetrainReport

__all__ = ["EXPORT_FORMATS", "Dictionary", "ImportReport", "Kind", "Phrase", "Pin", "Row"]
__all__ += ["UserDictionary"]

EXPORT_FORMATS = {"qiaopin": ".qiaopin", "rime": ".dict.yaml", "fcitx5": ".txt"}  # usual suffixes
_WORTH_PREPARING = 20_000  # words; typing would stall on making a cache for more


class UserDictionary:
    """Any thread may use it. Each change is on disk, whole, when its call returns."""

    def __init__(self, model: "Model | None" = None, store: UserStore | None = None) -> None:
        self.store = store or UserStore()
        self._given_model = model

    @cached_property
    def _model(self) -> "Model":
        from qiaopin.decoder.model import load_model

        return self._given_model or load_model()

    def revision(self) -> Revisions:
        """Differs from the last one if any process has changed anything."""
        return self.store.revisions()

    def take_notice(self) -> str | None:
        return self.store.take_notice()

    def search(self, query: str = "", offset: int = 0, limit: int = -1) -> list[Row]:
        return words.search(self.store, query, offset, limit)

    def count(self, query: str = "") -> int:
        return words.count(self.store, query)

    def add(self, text: str, reading: str = "", tag: str = "") -> Entry:
        entry = self._entry(text, reading, tag)
        self._change(partial(_add, entry=entry))
        return entry

    def edit(self, row: Row, text: str, reading: str = "", tag: str = "") -> Entry:
        """The edited word is the user's own, wherever it came from."""
        entry = self._entry(text, reading, tag)

        def replace(connection: Connection) -> None:
            if entry.text != row.text:
                words.erase(connection, row.text, row.reading)
            words.delete(connection, row.dictionary, row.text, row.reading)
            _add(connection, entry)

        self._change(replace)
        return entry

    def remove(self, text: str, reading: str | None = None) -> None:
        """From every dictionary, with all that was learned about it."""
        text = text.strip()
        if reading and not any(row.reading == reading for row in self.search(text)):
            reading = self._entry(text, reading, "").reading
        if not self._change(partial(words.erase, text=text, reading=reading or None)):
            message = _("{word} is not in your dictionary. A built-in word can be hidden.")
            raise QiaopinError(message.format(word=text))

    def import_files(
        self, files: Sequence[Path], progress: Progress = silent
    ) -> list[ImportReport]:
        """All of them, or none. To cancel, raise from `progress`."""
        try:
            reports = import_files(self.store, files, self._readings, progress)
        except OSError as error:
            raise _file_error(error) from error
        self._finish(back_up=True)
        return reports

    def dictionaries(self) -> list[Dictionary]:
        return words.dictionaries(self.store)

    def switch(self, name: str, enabled: bool) -> None:
        self._change(partial(words.switch, dictionary=self._id_of(name), enabled=enabled))

    def drop(self, name: str) -> None:
        self._change(partial(words.drop, dictionary=self._id_of(name)))

    def export(self, file: Path, format: str = "qiaopin") -> None:
        """Our own format holds everything; the others, the words that are switched on."""

        def write(connection: Connection) -> None:
            if format == "qiaopin":
                lines = archive.archive_lines(connection)
            else:
                lines_of = writing.rime_lines if format == "rime" else writing.fcitx_lines
                lines = lines_of(words.for_export(connection), file.name)
            try:
                with replacing(file) as stream:
                    stream.writelines(f"{line}\n".encode() for line in lines)
            except OSError as error:
                message = _("Cannot write {file}: {cause}.")
                raise QiaopinError(message.format(file=file, cause=error.strerror)) from error

        if file.resolve().parent == self.store.folder.resolve() and file.name.startswith("user."):
            raise QiaopinError(_("{file} belongs to the dictionary itself.").format(file=file))
        self.store.read(write)

    def phrases(self) -> list[Phrase]:
        return marks.phrases(self.store)

    def add_phrase(self, code: str, text: str, position: int = 1) -> Phrase:
        try:
            phrase = checked_phrase(code, text, position)
        except BadEntryError as error:
            raise QiaopinError(_("Cannot add it: {reason}.").format(reason=error)) from error
        self._change(partial(marks.add_phrases, dictionary=words.OWN, phrases=[phrase]))
        return phrase

    def remove_phrase(self, code: str, text: str | None = None) -> None:
        if not self._change(partial(marks.remove_phrases, code=code.lower(), text=text)):
            raise QiaopinError(_("There is no such phrase under {code}.").format(code=code))

    def pinned(self) -> list[Pin]:
        return marks.pins(self.store)

    def hidden(self) -> list[str]:
        return list(marks.hidden(self.store))

    def pin(self, keys: str, text: str) -> None:
        try:
            keys, text, _position = checked_phrase(keys, text, 1)
        except BadEntryError as error:
            raise QiaopinError(_("Cannot add it: {reason}.").format(reason=error)) from error
        self._change(partial(marks.pin, pin=Pin(keys, text, "", len(keys))))

    def hide(self, text: str) -> None:
        given = next((row.reading for row in self.search(text) if row.text == text), "")
        text, reading, _weight, _tag = self._entry(text, given, "")
        self._change(partial(marks.hide, text=text, reading=reading))

    def restore(self, text: str) -> None:
        """Unpin and unhide."""
        if not self._change(partial(marks.restore, text=text)):
            raise QiaopinError(_("{word} is neither pinned nor hidden.").format(word=text))

    def retrain(self, files: Sequence[Path], progress: Progress = silent) -> "RetrainReport":
        """Learn from documents, or folders of them. To cancel, raise from `progress`."""
        from qiaopin.ime.personal.retraining import retrain

        try:
            report = retrain(self._model, self.store, files, progress)
        except OSError as error:
            raise _file_error(error) from error
        self._finish(back_up=True)
        return report

    def can_undo_retraining(self) -> bool:
        return bool(self._retrainings())

    def undo_retraining(self) -> None:
        """Take back the last one."""
        if not (retrainings := self._retrainings()):
            raise QiaopinError(_("There is no retraining to undo."))
        self._change(partial(words.drop, dictionary=retrainings[-1].id))

    def _retrainings(self) -> list[Dictionary]:
        return [found for found in self.dictionaries() if found.kind == Kind.RETRAINED]

    def _id_of(self, name: str) -> int:
        choices = {
            d.name: d.id for d in self.dictionaries() if d.id not in (words.OWN, words.LEARNED)
        }
        if name not in choices and Path(name).name not in choices:
            message = _("There is no imported dictionary {name!r}. There are: {names}.")
            raise QiaopinError(message.format(name=name, names=", ".join(choices) or "-"))
        return choices.get(name) or choices[Path(name).name]

    def _entry(self, text: str, code: str, tag: str) -> Entry:
        try:
            text = checked_word(text)
            reading = reading_for(text, code) or self._readings([text])[0]
            if tag and not (tag.isascii() and tag.isalpha()):
                raise BadEntryError(_("a tag is letters, such as 'n' or 'nr'"))
        except BadEntryError as error:
            raise QiaopinError(_("Cannot add it: {reason}.").format(reason=error)) from error
        return Entry(text, reading, 0.0, tag.lower())

    def _readings(self, texts: Sequence[str]) -> list[str]:
        if not texts:
            return []
        from qiaopin.ime.personal.readings import readings_of

        return readings_of(self._model, texts)

    def _change(self, work: Work[T]) -> T:
        result = self.store.write(work)
        self._finish()
        return result

    def _finish(self, back_up: bool = False) -> None:
        """The change stands even if this fails, say for want of room; the next one tries again."""
        with suppress(QiaopinError):
            store = self.store
            if not store.cache("imported").exists() and self.count() > _WORTH_PREPARING:
                from qiaopin.ime.personal.imported import load_imported

                load_imported(self._model, store)
            if store.revisions().style and not store.cache("style").exists():
                from qiaopin.ime.personal.style import load_style

                load_style(self._model, store)
        with suppress(QiaopinError):
            self.store.tidy(back_up)


def _add(connection: Connection, entry: Entry) -> None:
    words.delete(connection, Kind.LEARNED, entry.text, entry.reading)
    words.add(connection, words.OWN, [entry])
    marks.unhide(connection, entry.text)


def _file_error(error: OSError) -> QiaopinError:
    message = _("Cannot read {file}: {cause}.")
    return QiaopinError(message.format(file=error.filename, cause=error.strerror))
