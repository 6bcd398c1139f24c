"""The buttons and the menu that merge, split and tag the selected tokens."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ime.text import corrections
from qiaopin.ime.text.word_table import tag_name
from qiaopin.lm.tagging.tag_set import TAGS
from qiaopin.ui.window.panels.token_view import TokenView
from qiaopin.ui.window.widgets import STRETCH, menu_text, popup_menu, row, worded
from qiaopin.ui.window.workspace import Workspace

_MAX_CUTS = 20  # offered for one word


class CorrectionBar(QWidget):
    def __init__(self, workspace: Workspace, view: TokenView) -> None:
        super().__init__()
        self._workspace = workspace
        self._view = view
        self._fillers = {
            N_("Merge"): self._fill_merge,
            N_("Split"): self._fill_split,
            N_("Tag"): self._fill_tag,
        }
        self.buttons = {title: worded(QPushButton(), text=title) for title in self._fillers}
        for title, button in self.buttons.items():
            menu = QMenu(button)
            menu.aboutToShow.connect(partial(self._refill, menu, self._fillers[title]))
            button.setMenu(menu)
        self.setLayout(row(*self.buttons.values(), STRETCH))
        view.settled.connect(lambda: self.setEnabled(view.selected() is not None))
        view.menu_wanted.connect(self._pop_up)

    def _refill(self, menu: QMenu, fill: Callable[[QMenu], None]) -> None:
        menu.clear()
        if text := self._text():
            fill(menu)
            if menu.isEmpty():
                menu.addAction(_("Not for this word")).setEnabled(False)
            if corrections.is_corrected(text):
                menu.addSeparator()
                self._offer(menu, _("Forget this correction"), partial(corrections.forget, text))

    def _pop_up(self, point: QPoint) -> None:
        if not (text := self._text()):
            return
        menu = popup_menu(self)
        menu.addAction(_("Copy")).triggered.connect(lambda: QApplication.clipboard().setText(text))
        for title, fill in self._fillers.items():
            self._refill(menu.addMenu(_(title)), fill)
        menu.popup(point)

    def _text(self, before: int = 0, after: int = 0) -> str:
        """Of the selected tokens and so many neighbours; empty if there are not that many."""
        if not (selected := self._view.selected()):
            return ""
        paragraph, places = selected[0].paragraph, selected[1]
        first, last = places[0] - before, places[-1] + after
        if first < 0 or last >= len(paragraph.tokens):
            return ""
        return paragraph.text[paragraph.tokens[first].start : paragraph.tokens[last].end]

    def _fill_merge(self, menu: QMenu) -> None:
        selected = self._view.selected()
        is_several = selected and len(selected[1]) > 1
        texts = [self._text()] if is_several else [self._text(before=1), self._text(after=1)]
        for text in filter(None, texts):
            self._offer(menu, text, partial(corrections.remember_word, text))

    def _fill_split(self, menu: QMenu) -> None:
        text = self._text()
        for cut in range(1, min(len(text), _MAX_CUTS + 1)):
            pieces = text[:cut], text[cut:]
            self._offer(menu, " / ".join(pieces), partial(corrections.remember_split, pieces))

    def _fill_tag(self, menu: QMenu) -> None:
        for tag in TAGS:
            correct = partial(corrections.remember_word, self._text(), tag)
            self._offer(menu, tag_name(tag), correct, tag)

    def _offer(self, menu: QMenu, title: str, correct: Callable[[], None], note: str = "") -> None:
        def submit() -> None:
            workspace = self._workspace
            workspace.text_worker.submit(correct, lambda _result: workspace.watcher.look())

        menu.addAction(f"{menu_text(title)}\t{note}").triggered.connect(submit)
