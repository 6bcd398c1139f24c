"""The dictionary panel, which holds a page for each job."""

from PySide6.QtWidgets import QWidget

from qiaopin.data.language import N_
from qiaopin.ui.window.dictionary.desk import Desk
from qiaopin.ui.window.dictionary.marks_page import MarksPage
from qiaopin.ui.window.dictionary.phrases_page import PhrasesPage
from qiaopin.ui.window.dictionary.retraining_page import RetrainingPage
from qiaopin.ui.window.dictionary.sources_page import SourcesPage
from qiaopin.ui.window.dictionary.words_page import WordsPage
from qiaopin.ui.window.widgets import Tabs, column, label
from qiaopin.ui.window.workspace import Workspace


class DictionaryPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.desk = desk = Desk(self, workspace)
        self.words, self.phrases, self.marks = WordsPage(desk), PhrasesPage(desk), MarksPage(desk)
        self.sources, self.retraining = SourcesPage(desk), RetrainingPage(desk)
        self.tabs = Tabs(N_("Your dictionary"))
        self.tabs.add(N_("Entries"), self.words)
        self.tabs.add(N_("Phrases"), self.phrases)
        self.tabs.add(N_("Pins"), self.marks)
        self.tabs.add(N_("Import"), self.sources)
        self.tabs.add(N_("Retrain"), self.retraining)
        self.setLayout(
            column(label(N_("Your dictionary"), "title"), self.tabs, desk.progress, spacing=4)
        )
