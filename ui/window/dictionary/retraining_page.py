"""Retraining on the user's own writing."""

from functools import partial
from pathlib import Path

from qiaopin.data.language import N_, _
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.dictionary.desk import Desk, DictionaryPage, report_box
from qiaopin.ui.window.widgets import STRETCH, button, column, label, row, worded


class RetrainingPage(DictionaryPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        about = N_(
            "Choose text, Markdown or Word files that you wrote. qiaopin learns your names, "
            "your jargon and your style from them, and keeps no sentences."
        )
        self.files_button = button(N_("Choose files…"), self._choose_files, is_primary=True)
        self.folder_button = button(N_("Choose a folder…"), self._choose_folder)
        self.undo_button = button(N_("Undo the last retraining"), self._undo)
        self.undo_button.setEnabled(False)
        hint = N_("The new words, and the error before and after, will be shown here.")
        self.report = worded(report_box(N_("Report")), placeholderText=hint)
        choices = row(self.files_button, self.folder_button, STRETCH)
        undo = row(STRETCH, self.undo_button)
        self.setLayout(column(label(about, "muted", wraps=True), choices, self.report, undo))

    def reload(self) -> None:
        self.desk.reader.submit(
            self.desk.dictionary.can_undo_retraining, self.undo_button.setEnabled
        )

    def _choose_files(self) -> None:
        kinds = _("Documents (*.txt *.md *.docx);;All files (*)")
        self._retrain(dialogs.files_to_read(self, _("Retrain"), kinds))

    def _choose_folder(self) -> None:
        self._retrain(dialogs.folder_to_read(self, _("Retrain")))

    def _retrain(self, files: list[Path]) -> None:
        if files:
            self.desk.write(
                _("Retraining"),
                partial(self.desk.dictionary.retrain, files),
                lambda report: self.report.setPlainText("\n".join(report.lines())),
            )

    def _undo(self) -> None:
        self.desk.write(
            _("Saving"),
            lambda _progress: self.desk.dictionary.undo_retraining(),
            lambda _result: self.report.setPlainText(_("The last retraining is undone.")),
        )
