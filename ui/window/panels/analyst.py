"""Analyses the paragraphs that a panel shows, off the window's thread."""

from collections import OrderedDict
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from qiaopin.ime.text.methods import tool_for
from qiaopin.ime.text.paragraphs import Paragraph, analyse_paragraph
from qiaopin.ui.window.workspace import Workspace

_KEPT = 200  # paragraphs, besides those on the screen


class Methods(NamedTuple):
    shown: str = "crf"
    rival: str | None = None


class Analyst(QObject):
    updated = Signal()  # it is worth asking again

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.methods = Methods()
        self._worker = workspace.text_worker
        self._known: OrderedDict[str, Paragraph] = OrderedDict()
        self._asked: set[str] = set()
        self._wanted: set[str] = set()
        self._era = 0  # results of an earlier one are dropped
        workspace.watcher.words_changed.connect(self._forget)
        workspace.watcher.cuts_changed.connect(self._forget)

    def use_methods(self, methods: Methods) -> None:
        self.methods = methods
        self._forget()

    def paragraphs(self, texts: list[str]) -> list[Paragraph | None]:
        """Those that are None will arrive, unless they are no longer asked for by then."""
        self._wanted = set(texts)
        for text in texts:
            if text in self._known:
                self._known.move_to_end(text)
            elif text not in self._asked:
                self._asked.add(text)
                keep = partial(self._keep, self._era, text)
                self._worker.submit(partial(self._analyse, text, self.methods), keep)
        return [self._known.get(text) for text in texts]

    def _forget(self) -> None:
        self._era += 1
        self._known.clear()
        self._asked.clear()
        self.updated.emit()

    def _analyse(self, text: str, methods: Methods) -> Paragraph | None:
        if text not in self._wanted:
            return None
        rival = tool_for(methods.rival) if methods.rival else None
        return analyse_paragraph(text, tool_for(methods.shown), rival)

    def _keep(self, era: int, text: str, found: Paragraph | None) -> None:
        if era != self._era:
            return
        self._asked.discard(text)
        if found:
            self._known[text] = found
            while len(self._known) > _KEPT + len(self._wanted):
                self._known.popitem(last=False)
        self.updated.emit()
