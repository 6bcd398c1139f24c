"""The candidates that the user has pinned or hidden."""

from typing import NamedTuple

from qiaopin.data.language import N_, _
from qiaopin.ui.window.dictionary.desk import Desk, DictionaryPage
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import STRETCH, button, column, row


class Mark(NamedTuple):
    text: str
    keys: str = ""  # under which it is pinned; none if it is hidden


def _state(mark: Mark) -> str:
    return _("Pinned for {keys}").format(keys=mark.keys) if mark.keys else _("Hidden")


_COLUMNS = (Column(N_("Candidate"), lambda mark: mark.text), Column(N_("State"), _state))


class MarksPage(DictionaryPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        hint = N_("Right-click a candidate to pin or hide it. It can be restored here.")
        self.table = Table(N_("Pinned and hidden candidates"), _COLUMNS, hint)
        self.restore_button = button(N_("Restore"), self._restore)
        self.restore_button.setEnabled(False)
        self.setLayout(column(self.table, row(STRETCH, self.restore_button), spacing=6))
        self.table.selected.connect(
            lambda: self.restore_button.setEnabled(self.table.current() is not None)
        )
        self.table.delete_pressed.connect(self._restore)

    def reload(self) -> None:
        def read() -> list[Mark]:
            pins = [Mark(pin.text, pin.keys) for pin in dictionary.pinned()]
            return pins + [Mark(text) for text in dictionary.hidden()]

        dictionary = self.desk.dictionary
        self.desk.reader.submit(read, self.table.show_rows)

    def _restore(self) -> None:
        mark, dictionary = self.table.current(), self.desk.dictionary
        self.desk.write(_("Saving"), lambda _progress: dictionary.restore(mark.text))
