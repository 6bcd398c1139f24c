"""Searching, adding, editing and deleting the user's words."""

from functools import partial

from PySide6.QtCore import QTimer

from qiaopin.data.language import N_, _
from qiaopin.data.user_store.words import Entry, Kind, Row
from qiaopin.lm.tagging.tag_set import TAG_NAMES
from qiaopin.ui.window.dictionary.desk import Desk, DictionaryPage
from qiaopin.ui.window.dictionary.paged_rows import PAGE, PagedRows
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import Chooser, Line, button, column, field, row

_PAUSE_MILLISECONDS = 120
_KIND_TITLES = {Kind.OWN: N_("Added"), Kind.LEARNED: N_("Learned")}


def source_title(name: str, kind: Kind) -> str:
    return _(_KIND_TITLES[kind]) if kind in _KIND_TITLES else name


_COLUMNS = (
    Column(N_("Word"), lambda word: word.text),
    Column(N_("Pinyin"), lambda word: word.reading),
    Column(N_("Source"), lambda word: source_title(word.dictionary, word.kind), 76),
)


class WordsPage(DictionaryPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.query = field(N_("Search by word or pinyin"))
        self.table = Table(N_("Entries"), _COLUMNS)
        self.text, self.reading = field(N_("Word")), field(N_("Pinyin (optional)"))
        self.tag = Chooser(N_("Tag"), {"": N_("Any tag"), **TAG_NAMES})
        self.add_button = button(N_("Add"), self._add, is_primary=True)
        self.change_button = button(N_("Change"), self._change)
        self.delete_button = button(N_("Delete"), self._delete)
        self._count = Line()
        buttons = row(self.tag, self.delete_button, self.change_button, self.add_button)
        buttons.setStretch(0, 1)
        form = column(row(self.text, self.reading), buttons, spacing=6)
        self.setLayout(column(self.query, self.table, self._count, form, spacing=6))
        self._searches = 0
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self.reload)
        self.query.textChanged.connect(lambda: self._timer.start())
        self.table.selected.connect(self._fill_form)
        self.table.delete_pressed.connect(self._delete)
        self.table.enter_pressed.connect(self.text.setFocus)
        self.text.textChanged.connect(self._follow_text)
        for box in (self.text, self.reading):
            box.returnPressed.connect(self._enter)
        for box in (self.query, self.text):
            desk.workspace.typist.serve(box)
        desk.workspace.preferences.changed.connect(self._show_count)
        self._fill_form()

    def reload(self) -> None:
        def search() -> tuple[int, list[Row]]:
            if number != self._searches:
                return 0, []
            first = dictionary.search(query, 0, PAGE)
            return dictionary.count(query) if len(first) == PAGE else len(first), first

        self._searches += 1
        number, query, dictionary = self._searches, self.query.text(), self.desk.dictionary
        self.desk.reader.submit(search, partial(self._show, number, query))

    def _show(self, number: int, query: str, found: tuple[int, list[Row]]) -> None:
        if number != self._searches:
            return
        self.table.when_empty = (
            N_("No word matches.")
            if query
            else N_("Words that you add, import or build while typing appear here.")
        )
        is_same = isinstance(self.table.rows, PagedRows) and self.table.rows.query == query
        rows = PagedRows(self.desk, query, *found, self.table.viewport().update)
        self.table.show_rows(rows, keeps_place=is_same)
        self._show_count()

    def _show_count(self) -> None:
        self._count.setText(_("Words: {count:,}").format(count=len(self.table.rows)))

    def _fill_form(self) -> None:
        if word := self.table.current():
            self.text.setText(word.text)
            self.reading.setText(word.reading)
            self.tag.show_value(word.tag)
        self.delete_button.setEnabled(word is not None)
        self._follow_text()

    def _follow_text(self) -> None:
        word, text = self.table.current(), self.text.text()
        if word and text != word.text and self.reading.text() == word.reading:
            self.reading.clear()  # it belongs to the old text; a new one will be filled in
        self.add_button.setEnabled(bool(text))
        self.change_button.setEnabled(bool(text and word))

    def _form(self) -> tuple[str, str, str]:
        self.desk.workspace.typist.finish()
        return self.text.text(), self.reading.text(), self.tag.value()

    def _enter(self) -> None:
        """Only the Change button puts another text in the place of the selected word."""
        word = self.table.current()
        if word and word.text == self.text.text():
            self._change()
        else:
            self._add()

    def _add(self) -> None:
        form, dictionary = self._form(), self.desk.dictionary
        self.desk.write(_("Saving"), lambda _progress: dictionary.add(*form), self._confirm)

    def _change(self) -> None:
        word, form, dictionary = self.table.current(), self._form(), self.desk.dictionary
        self.desk.write(_("Saving"), lambda _progress: dictionary.edit(word, *form), self._confirm)

    def _delete(self) -> None:
        word, dictionary = self.table.current(), self.desk.dictionary
        # The form keeps the word, so Add brings back one that was deleted by mistake.
        self.desk.write(
            _("Saving"),
            lambda _progress: dictionary.remove(word.text, word.reading),
            lambda _result: self.desk.confirm(_("Deleted {word}.").format(word=word.text)),
        )

    def _confirm(self, entry: Entry) -> None:
        self.text.clear()
        self.reading.clear()
        self.tag.show_value("")
        self.desk.confirm(_("Saved {name}.").format(name=f"{entry.text} ({entry.reading})"))
