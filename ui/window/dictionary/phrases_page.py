"""Custom phrases: a short code gives any text, at a chosen place among the candidates."""

from qiaopin.data.language import N_, _
from qiaopin.data.progress import Progress
from qiaopin.data.user_store.marks import Phrase
from qiaopin.ui.window.dictionary.desk import Desk, DictionaryPage
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import STRETCH, Chooser, button, column, field, label, row, worded

_COLUMNS = (
    Column(N_("Code"), lambda phrase: phrase.code, 80),
    Column(N_("Text"), lambda phrase: phrase.text.replace("\n", "↵")),
    Column(N_("Position"), lambda phrase: str(phrase.position), 68, is_number=True),
)


class PhrasesPage(DictionaryPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        hint = N_("Give a short code to an address, a signature or any text that you often type.")
        self.table = Table(N_("Phrases"), _COLUMNS, hint)
        self.code = field(N_("Code, such as dz"))
        self.position = Chooser(N_("Position"), {place: str(place) for place in range(1, 10)})
        self.text = worded(Editor(), accessibleName=N_("Text"), placeholderText=N_("Text"))
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(58)
        self.add_button = button(N_("Add"), lambda: self._save(None), is_primary=True)
        self.change_button = button(N_("Change"), lambda: self._save(self.table.current()))
        self.delete_button = button(N_("Delete"), self._delete)
        top = row(self.code, label(N_("Position"), "muted"), self.position)
        buttons = row(STRETCH, self.delete_button, self.change_button, self.add_button)
        self.setLayout(column(self.table, top, self.text, buttons, spacing=6))
        self.table.selected.connect(self._fill_form)
        self.table.delete_pressed.connect(self._delete)
        self.table.enter_pressed.connect(self.text.setFocus)
        desk.workspace.typist.serve(self.text)
        self._fill_form()

    def reload(self) -> None:
        self.desk.reader.submit(self.desk.dictionary.phrases, self.table.show_rows)

    def _fill_form(self) -> None:
        if phrase := self.table.current():
            self.code.setText(phrase.code)
            self.text.load(phrase.text)
            self.position.show_value(phrase.position)
        for each in (self.change_button, self.delete_button):
            each.setEnabled(phrase is not None)

    def _save(self, old: Phrase | None) -> None:
        def write(_progress: Progress) -> None:
            added = dictionary.add_phrase(*new)  # first, since it may refuse
            if old and old[:2] != added[:2]:
                dictionary.remove_phrase(old.code, old.text)

        def confirm(_result: None) -> None:
            self.code.clear()
            self.text.load("")
            self.desk.confirm(_("Saved {name}.").format(name=new.code))

        self.desk.workspace.typist.finish()
        dictionary = self.desk.dictionary
        new = Phrase(self.code.text().strip().lower(), self.text.text(), self.position.value())
        self.desk.write(_("Saving"), write, confirm)

    def _delete(self) -> None:
        phrase, dictionary = self.table.current(), self.desk.dictionary
        self.desk.write(_("Saving"), lambda _progress: dictionary.remove_phrase(*phrase[:2]))
