"""Importing and exporting dictionaries, and switching each on or off."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from qiaopin.data.language import N_, _
from qiaopin.data.user_store.words import Dictionary, Kind
from qiaopin.ime.personal.dictionary import EXPORT_FORMATS, ImportReport
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.dialogs import Answer
from qiaopin.ui.window.dictionary.desk import Desk, DictionaryPage, report_box
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import STRETCH, button, column, row, worded

_COLUMNS = (
    Column(N_("Dictionary"), lambda source: source.name),
    Column(N_("State"), lambda source: _("On") if source.enabled else _("Off"), 56),
    Column(N_("Entries"), lambda source: f"{source.size:,}", 76, is_number=True),
)
_EXPORTS = {
    "qiaopin": N_("For qiaopin, with all that it has learned"),
    "rime": N_("For Rime"),
    "fcitx5": N_("For fcitx5"),
}


class SourcesPage(DictionaryPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        hint = N_("Bring your words from Sogou, Baidu, QQ, Rime, fcitx5, jieba or a plain list.")
        self.table = Table(N_("Dictionaries"), _COLUMNS, hint)
        self.import_button = button(N_("Import…"), self._import, is_primary=True)
        self.export_button = worded(QPushButton(), text=N_("Export…"))
        menu = QMenu(self.export_button)
        for name, title in _EXPORTS.items():
            worded(menu.addAction(""), text=title).triggered.connect(partial(self._export, name))
        self.export_button.setMenu(menu)
        self.switch_button = button(N_("Switch off"), self._switch)
        self.remove_button = button(N_("Remove"), self._remove)
        self.report = report_box(N_("Report"))
        self.report.hide()
        top = row(self.import_button, self.export_button, STRETCH)
        buttons = row(STRETCH, self.switch_button, self.remove_button)
        self.setLayout(column(top, self.table, buttons, self.report, spacing=6))
        self.table.selected.connect(self._follow_selection)
        self.table.delete_pressed.connect(self._remove)
        self.table.enter_pressed.connect(self._switch)
        self.table.doubleClicked.connect(self._switch)
        self._follow_selection()

    def reload(self) -> None:
        self.desk.reader.submit(self.desk.dictionary.dictionaries, self._show)

    def _show(self, sources: list[Dictionary]) -> None:
        selected = self.table.current()
        sources = [source for source in sources if source.kind not in (Kind.OWN, Kind.LEARNED)]
        self.table.show_rows(sources)
        for place, source in enumerate(sources):
            if selected and source.id == selected.id:
                self.table.selectRow(place)

    def _follow_selection(self) -> None:
        source = self.table.current()
        is_off = source is not None and not source.enabled
        worded(self.switch_button, text=N_("Switch on") if is_off else N_("Switch off"))
        for each in (self.switch_button, self.remove_button):
            each.setEnabled(source is not None)

    def _import(self) -> None:
        if files := dialogs.files_to_read(self, _("Import"), ""):
            work = partial(self.desk.dictionary.import_files, files)
            self.desk.write(_("Importing"), work, self._show_reports)

    def _show_reports(self, reports: list[ImportReport]) -> None:
        self.report.setPlainText("\n".join(line for report in reports for line in report.lines()))
        self.report.show()

    def _export(self, name: str) -> None:
        if file := dialogs.file_to_write(
            self, _("Export as"), Path(f"words{EXPORT_FORMATS[name]}")
        ):
            self.desk.write(
                _("Exporting"),
                lambda _progress: self.desk.dictionary.export(file, name),
                lambda _result: self.desk.confirm(_("Saved {name}.").format(name=file.name)),
            )

    def _switch(self) -> None:
        source, dictionary = self.table.current(), self.desk.dictionary
        self.desk.write(
            _("Saving"), lambda _progress: dictionary.switch(source.name, not source.enabled)
        )

    def _remove(self) -> None:
        source, dictionary = self.table.current(), self.desk.dictionary
        question = _("Remove {name} and all its words?").format(name=source.name)
        if dialogs.ask(self, question, Answer.Yes | Answer.Cancel) == Answer.Yes:
            self.desk.write(_("Saving"), lambda _progress: dictionary.drop(source.name))
