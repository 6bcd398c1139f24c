"""The rail of buttons at the window's edge, and the panel that each opens."""

from functools import partial
from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QToolButton, QWidget

from qiaopin.data.language import N_
from qiaopin.ui.window.widgets import (
    STRETCH,
    chain_focus,
    column,
    has_focus_within,
    holder,
    label,
    with_icon,
    worded,
)
from qiaopin.ui.window.workspace import Workspace

_RAIL_WIDTH = 66


class Entry(NamedTuple):
    title: str
    home: str  # "module:class" in this package


# By the name of its icon. A panel's imports are slow, so it is built when it is first opened.
PANELS = {
    "words": Entry(N_("Words"), "panels.text_panels:SegmentationPanel"),
    "tags": Entry(N_("Tags"), "panels.text_panels:TagPanel"),
    "table": Entry(N_("Table"), "panels.word_table:WordTablePanel"),
    "why": Entry(N_("Why?"), "panels.why:WhyPanel"),
    "dictionary": Entry(N_("Dictionary"), "dictionary.panel:DictionaryPanel"),
}


class SidePanel(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setContentsMargins(14, 7, 14, 12)
        self.setMinimumWidth(330)
        self.shown: str | None = None
        self.panels: dict[str, QWidget] = {}
        self.switches: dict[str, QAction] = {}
        self._workspace = workspace
        self._may_build = False
        waiting = label(N_("Getting ready…"), "muted")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(waiting)
        for number, (name, entry) in enumerate(PANELS.items(), 1):
            action = worded(with_icon(QAction(self), name), text=entry.title)
            action.setCheckable(True)
            action.setIconVisibleInMenu(False)
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
            action.triggered.connect(partial(self._toggle, name))
            self.switches[name] = action
        self.hide()

    def rail(self, *at_foot: QWidget) -> QWidget:
        buttons = [self._rail_button(name) for name in PANELS]
        layout = column(*buttons, STRETCH, spacing=3)
        for widget in at_foot:
            layout.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        rail = holder(layout, "rail", (4, 6))
        rail.setFixedWidth(_RAIL_WIDTH)
        return rail

    def start(self) -> None:
        """Typing is ready, so the panels may have their turn."""
        self._may_build = True
        self.open(self.shown)

    def open(self, name: str | None) -> None:
        """None closes the panel."""
        if has_focus_within(self):
            self._workspace.editor.setFocus()
        self.shown = name if name in PANELS else None
        for each, action in self.switches.items():
            action.setChecked(each == name)
        if self.shown and self._may_build:
            if self.shown not in self.panels:
                self._build(self.shown)
            self.setCurrentWidget(self.panels[self.shown])
            chain_focus(self.window())
        self.setVisible(self.shown is not None)

    def _toggle(self, name: str) -> None:
        self.open(None if name == self.shown else name)

    def _build(self, name: str) -> None:
        module, kind = PANELS[name].home.split(":")
        panel = getattr(import_module(f"{__package__}.{module}"), kind)(self._workspace)
        self.panels[name] = panel
        self.addWidget(panel)
        self._workspace.watcher.look()

    def _rail_button(self, name: str) -> QToolButton:
        button = worded(QToolButton(), accessibleName=PANELS[name].title)
        button.setDefaultAction(self.switches[name])
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(QSize(18, 18))
        button.setFixedWidth(_RAIL_WIDTH - 8)
        return button
