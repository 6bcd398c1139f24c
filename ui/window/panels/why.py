"""The "Why?" panel: the lattice for what is being typed, its best paths, and their costs."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from qiaopin.data.language import N_
from qiaopin.ime.explanation import COST_NAMES, Edge, Place, explain
from qiaopin.ui.window.panels.lattice_view import LatticeView
from qiaopin.ui.window.tables import Column, Table
from qiaopin.ui.window.widgets import column, label, worded
from qiaopin.ui.window.workspace import Workspace

_PAUSE_MILLISECONDS = 40  # lets the candidates be painted first


def _cost_text(part: int, edge: Edge) -> str:
    return f"{edge.costs[part]:.2f}" if abs(edge.costs[part]) >= 0.005 else "–"


_PATH_COLUMNS = (
    Column(N_("Sentence"), lambda path: path.text),
    Column(N_("Ending"), lambda path: f"{path.ending_cost:z.2f}", 58, is_number=True),
    Column(N_("Cost"), lambda path: f"{path.cost:.2f}", 58, is_number=True),
)
_EDGE_COLUMNS = (
    Column(N_("Word"), lambda edge: edge.place.text),
    *(Column(name, partial(_cost_text, n), 40, True) for n, name in enumerate(COST_NAMES)),
)


class WhyPanel(QWidget):
    """After a commit it goes on showing the last lattice."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._typist = workspace.typist
        self._explained: object = None
        self.lattice = LatticeView()
        self.paths = Table(N_("Best sentences"), _PATH_COLUMNS)
        self.edges = Table(N_("Costs of the sentence's words"), _EDGE_COLUMNS)
        self.paths.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self._scroller = worded(QScrollArea(), accessibleName=N_("Word lattice"))
        self._scroller.setObjectName("view")
        self._scroller.setWidgetResizable(True)
        self._scroller.setWidget(self.lattice)
        hint = label(N_("Costs are −log₁₀ probabilities. The lowest wins."), "muted", True)
        layout = column(label(N_("Why this sentence?"), "title"), hint)
        for part, share in (self._scroller, 5), (self.paths, 3), (self.edges, 3):
            layout.addWidget(part, share)
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self._explain)
        across = self._scroller.horizontalScrollBar()
        across.rangeChanged.connect(lambda _least, most: across.setValue(most))
        self.paths.selected.connect(self._show_path)
        self.lattice.edge_clicked.connect(self._select_path_through)
        self._typist.updated.connect(self._timer.start)

    def showEvent(self, event: QShowEvent) -> None:
        self._explain()

    def _explain(self) -> None:
        session, conversion = self._typist.session, self._typist.last_conversion
        if session and conversion and conversion is not self._explained and self.isVisible():
            self._explained = conversion
            explanation = explain(conversion, session.backend.converter.decoder)
            self.lattice.show_explanation(explanation)
            self.paths.show_rows(explanation.paths)
            self.paths.selectRow(0)

    def _show_path(self) -> None:
        path = self.paths.current()
        self.lattice.trace(path)
        self.edges.show_rows(path.edges if path else ())

    def _select_path_through(self, place: Place) -> None:
        for number, path in enumerate(self.paths.rows):
            places = [edge.place for edge in path.edges]
            if place in places:
                self.paths.selectRow(number)
                self.edges.selectRow(places.index(place))
                return
