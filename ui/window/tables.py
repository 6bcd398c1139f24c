"""Read-only tables of plain text."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from qiaopin.data.language import _
from qiaopin.ui.window.theme import colours
from qiaopin.ui.window.widgets import worded

Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 27

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_TEXT_ROLES = frozenset({_Role.DisplayRole, _Role.AccessibleTextRole})
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RowSource(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Any:
        """None if the row has not arrived yet."""


class Column(NamedTuple):
    title: str  # untranslated
    text: Callable[[Any], str]  # of a row
    width: int = 0  # at least; columns without one share what is left
    is_number: bool = False


class Rows(QAbstractTableModel):
    def __init__(self, parent: QWidget, columns: Sequence[Column]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: RowSource = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in _TEXT_ROLES:
            row = self.rows[index.row()]
            return "" if row is None else self.columns[index.column()].text(row)
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role in _TEXT_ROLES:
            return _(self.columns[section].title)
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if self.columns[column].is_number else _LEFT


class Table(QTableView):
    selected = Signal()  # `current` has changed
    delete_pressed = Signal()
    enter_pressed = Signal()

    def __init__(self, name: str, columns: Sequence[Column], when_empty: str = "") -> None:
        super().__init__()
        worded(self, accessibleName=name)
        self.when_empty = when_empty  # untranslated
        self._rows = Rows(self, columns)
        self.setModel(self._rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.setMinimumHeight(3 * ROW_HEIGHT)

    @property
    def rows(self) -> Any:
        return self._rows.rows

    def show_rows(self, rows: RowSource, keeps_place: bool = True) -> None:
        scrolled = self.verticalScrollBar().value() if keeps_place else 0
        self._rows.beginResetModel()
        self._rows.rows = rows
        self._rows.endResetModel()
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.selected.emit()

    def current(self) -> Any:
        """The selected row, or None."""
        ranges = self.selectionModel().selection()
        return None if ranges.isEmpty() else self.rows[ranges.first().top()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        header, columns = self.horizontalHeader(), self._rows.columns
        widths = [max(own.width, header.sectionSizeHint(n)) for n, own in enumerate(columns)]
        sharing = sum(not column.width for column in columns)
        spare = max(self.viewport().width() - sum(widths), 0) // sharing
        for place, (column, width) in enumerate(zip(columns, widths, strict=True)):
            header.resizeSection(place, width if column.width else width + spare)
        super().resizeEvent(event)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.selected.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would leave the first row current but not selected, out of the keyboard's reach."""
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.MouseFocusReason and self.current() is None:
            self.selectRow(self.rowAt(0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current()
        if row is not None and event.matches(QKeySequence.StandardKey.Delete):
            self.delete_pressed.emit()
        elif row is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enter_pressed.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_hint(self.viewport(), _(self.when_empty))


def paint_hint(surface: QWidget, text: str) -> None:
    """Say what would be in an empty view."""
    with QPainter(surface) as painter:
        painter.setPen(colours().muted)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(surface.rect().adjusted(24, 0, -24, 0), flags, text)
