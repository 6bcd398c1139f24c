"""Opening, saving and closing the editor's text."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from qiaopin.data.documents import (
    ENCODINGS,
    Document,
    UnknownEncodingError,
    UnwritableTextError,
    open_document,
    save_document,
)
from qiaopin.data.language import N_, _
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.dialogs import Answer
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.notices import NoticeBar, Remedy
from qiaopin.ui.window.recovery import Recovery


class Files(QObject):
    changed = Signal()  # `document`

    def __init__(self, editor: Editor, notices: NoticeBar) -> None:
        super().__init__(editor)
        self.document = Document()
        self._editor = editor
        self._notices = notices
        self._recovery = Recovery(editor, notices)
        self._recovery.rewrite()  # or the first key would wait for the disk

    @property
    def name(self) -> str:
        return self.document.file.name if self.document.file else _("Untitled")

    @property
    def has_unsaved_text(self) -> bool:
        is_empty = not (self._editor.length or self.document.file)
        return self._editor.document().isModified() and not is_empty

    def beside(self, ending: str) -> Path:
        """A name for a file that is made from this text."""
        file = self.document.file or Path(self.name)
        return file.with_name(file.stem + ending)

    def restore(self) -> None:
        """Bring back the newest text that a window left unsaved, if there is one."""
        if not self._settle():
            return
        with closing(self._recovery.left_behind()) as left:
            draft, recovered = next(left, (None, None))
            if not (draft and recovered):
                return
            self._load(recovered.document, recovered.text, is_modified=True)
            self._editor.moveCursor(QTextCursor.MoveOperation.End)
            if self._recovery.is_safe:
                draft.discard()
            if next(left, None):
                message = _("Your unsaved text is back. There is more, from another window.")
                self._notices.tell(message, Remedy(N_("Open it"), self.restore))
            else:
                self._notices.confirmed.emit(_("Your unsaved text is back."))

    def new(self) -> None:
        if self._settle():
            self._load(Document(), "")

    def choose_and_open(self) -> None:
        kinds = _("Text files (*.txt *.md *.csv *.tsv);;All files (*)")
        if file := dialogs.file_to_read(self._editor, _("Open"), kinds, self.document.file):
            self.open(file)

    def open(self, file: Path, encoding: str | None = None) -> None:
        try:
            document, text = open_document(file, encoding)
        except UnknownEncodingError as error:
            remedy = Remedy(N_("Choose an encoding…"), lambda: self._open_as_told(file))
            self._notices.warn(str(error), remedy)
            return
        if self._settle():
            if file == self.document.file:  # which may have been saved just now
                document, text = open_document(file, encoding)
            self._load(document, text)

    def reopen(self) -> None:
        if self.document.file:
            self._open_as_told(self.document.file)

    def save(self) -> bool:
        if self.document.file is None:
            return self.save_as()
        if self.document.is_changed_on_disk():
            question = _("Another program has changed {name}. Save over its changes?")
            answers = Answer.Save | Answer.Cancel
            if dialogs.ask(self._editor, question.format(name=self.name), answers) != Answer.Save:
                return False
        return self._write(self.document, self.document.file)

    def save_as(self) -> bool:
        proposed = self.document.file or self.beside(".txt")
        file = dialogs.file_to_write(self._editor, _("Save as"), proposed)
        return file is not None and self._write(self.document, file)

    def convert(self, document: Document) -> None:
        """Write the text in another encoding, or with other line ends, from now on."""
        self._editor.document().setModified(True)
        self._become(document)

    def close(self) -> bool:
        """Text with no file is kept for the next start; changes to a file are asked about."""
        keeps_text = self.has_unsaved_text and not self.document.file and self._recovery.rewrite()
        if not (keeps_text or self._settle()):
            return False
        self._recovery.close(keeps_text)
        return True

    def _settle(self) -> bool:
        """Whether the text may go: it is saved, or the user has let it go."""
        if not self.has_unsaved_text:
            return True
        question = _("Save the changes to {name}?").format(name=self.name)
        answer = dialogs.ask(self._editor, question, Answer.Save | Answer.Discard | Answer.Cancel)
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def _open_as_told(self, file: Path) -> None:
        if encoding := dialogs.choose(self._editor, N_("Encoding"), ENCODINGS):
            self.open(file, encoding)

    def _write(self, document: Document, file: Path) -> bool:
        with self._notices.reporting():
            try:
                saved = save_document(document, self._editor.text(), file)
            except UnwritableTextError as error:
                self._notices.warn(str(error), Remedy(N_("Save as UTF-8"), self._save_as_utf8))
                return False
            self._editor.document().setModified(False)
            self._become(saved)
            self._notices.confirmed.emit(_("Saved {name}.").format(name=self.name))
            return True
        return False

    def _save_as_utf8(self) -> None:
        self.convert(self.document._replace(encoding="utf-8"))
        self.save()

    def _load(self, document: Document, text: str, is_modified: bool = False) -> None:
        with self._recovery.paused():
            self._editor.load(text, is_modified)
        self._become(document)

    def _become(self, document: Document) -> None:
        self.document = self._recovery.document = document
        self._recovery.rewrite()
        self.changed.emit()
