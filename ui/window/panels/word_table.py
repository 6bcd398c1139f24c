"""The word table: a text's words by count, or by TF-IDF, which gives its keywords."""

from operator import attrgetter

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ime.text.paragraphs import RunningCounts, table_text
from qiaopin.ime.text.tool import default_tool
from qiaopin.ime.text.word_table import WordRow, tag_name
from qiaopin.lm.tagging.tag_set import TAG_NAMES
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import STRETCH, Chooser, Line, column, icon_button, label, row
from qiaopin.ui.window.workspace import Workspace

_PAUSE_MILLISECONDS = 350  # in the typing, before the table is redone
_COLUMNS = (
    Column(N_("Word"), lambda word: word.text),
    Column(N_("Tag"), lambda word: tag_name(word.tag)),
    Column(N_("Count"), lambda word: f"{word.occurrences:,}", 68, is_number=True),
    Column("TF-IDF", lambda word: f"{word.tf_idf:.3f}", 72, is_number=True),
)
_ORDERS = {3: N_("Keywords first"), 2: N_("Commonest first"), 0: N_("By word"), 1: N_("By tag")}


class WordTablePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._worker = Worker(self, workspace.notices.report)
        self._counts: RunningCounts | None = None
        self._words: list[WordRow] = []
        self._is_stale = True
        self._shown: tuple[str | None, int] | None = None  # the filter and the order
        self.table = Table(N_("Word table"), _COLUMNS)
        self.order = Chooser(N_("Order"), _ORDERS)
        self.tag = Chooser(N_("Filter by tag"), {None: N_("All tags"), **TAG_NAMES})
        self._summary = Line()
        self.copy_button = icon_button("copy", N_("Copy the table"), self._copy)
        self.export_button = icon_button("export", N_("Export as CSV"), self._export)
        heading = row(
            label(N_("Word table"), "title"), STRETCH, self.copy_button, self.export_button
        )
        self.setLayout(column(heading, row(self.order, self.tag), self.table, self._summary))
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self._count)
        self.order.currentIndexChanged.connect(self._show)
        self.tag.currentIndexChanged.connect(self._show)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.clicked.connect(self._find_in_editor)
        self.table.enter_pressed.connect(self._find_in_editor)
        workspace.editor.changed.connect(self._go_stale)
        workspace.typist.updated.connect(self._wait_for_pause)
        workspace.watcher.words_changed.connect(self._start_over)
        workspace.watcher.cuts_changed.connect(self._start_over)
        workspace.preferences.changed.connect(self._show_summary)

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    def _start_over(self) -> None:
        self._counts = None
        self._go_stale()

    def _go_stale(self) -> None:
        self._is_stale = True
        self._wait_for_pause()

    def _wait_for_pause(self) -> None:
        """Counting competes with the window for Python, so it gives way to every key."""
        if self._worker.pending:
            self._worker.cancel()
            self._is_stale = True
        if self._is_stale and self.isVisible():
            self._timer.start()

    def _count(self) -> None:
        if not self._is_stale:
            return
        self._is_stale = False
        self.table.when_empty = N_("Reading the text…")
        self._counts = counts = self._counts or RunningCounts(default_tool)
        paragraphs = list(self._workspace.editor.paragraphs)
        self._worker.submit(lambda: counts.table(paragraphs, self._worker.progress), self._take)

    def _take(self, words: list[WordRow]) -> None:
        self._words = words
        self._show()

    def _sort_by(self, section: int) -> None:
        self.order.show_value(section)
        self._show()

    def _show(self) -> None:
        tag, section = self.tag.value(), self.order.value()
        words = [word for word in self._words if word.tag == tag] if tag else self._words
        if WordRow._fields[section] != "tf_idf":  # the order that they come in
            key = attrgetter(WordRow._fields[section])
            words = sorted(words, key=key, reverse=_COLUMNS[section].is_number)
        self.table.when_empty = (
            N_("No word has this tag.")
            if self._words
            else N_("Type or paste Chinese text to see its words here.")
        )
        self.table.show_rows(words, keeps_place=self._shown == (tag, section))
        self._shown = tag, section
        self._show_summary()

    def _show_summary(self) -> None:
        words = self.table.rows
        total = sum(map(attrgetter("occurrences"), words))
        summary = _("Words: {total:,} · Different: {count:,}")
        self._summary.setText(summary.format(total=total, count=len(words)))

    def _find_in_editor(self) -> None:
        if word := self.table.current():
            self._workspace.editor.find_next(word.text)

    def _copy(self) -> None:
        QApplication.clipboard().setText(table_text(self.table.rows, "\t"))
        self._workspace.notices.confirmed.emit(_("Copied."))

    def _export(self) -> None:
        files, notices = self._workspace.files, self._workspace.notices
        if file := dialogs.file_to_write(self, _("Export as CSV"), files.beside("-table.csv")):
            with notices.reporting():
                # Without the byte order mark, Excel takes the file for GBK.
                file.write_bytes(table_text(self.table.rows, ",").encode("utf-8-sig", "replace"))
                notices.confirmed.emit(_("Saved {name}.").format(name=file.name))
