"""The window's commands, and the menus that hold them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from qiaopin.data.language import N_
from qiaopin.ui.window.widgets import with_icon, worded

if TYPE_CHECKING:
    from qiaopin.ui.window.main_window import MainWindow

SEPARATOR = None


def build_menus(window: MainWindow) -> dict[str, QAction]:
    """Returns the commands by their untranslated titles."""
    editor, files, typist, notices, *_rest = window.workspace
    commands: dict[str, QAction] = {}

    def command(
        title: str, keys: str, run: Callable[[], object], icon: str = "", commits: bool = True
    ) -> QAction:
        def trigger() -> None:
            with notices.reporting():
                if commits:
                    typist.finish()
                run()

        action = commands[title] = worded(QAction(window), text=title, toolTip=title)
        action.setShortcuts([QKeySequence(each) for each in keys.split()])
        action.setIconVisibleInMenu(False)
        action.triggered.connect(trigger)
        return with_icon(action, icon) if icon else action

    menus: dict[str, list[QAction | None]] = {
        N_("&File"): [
            command(N_("New"), "Ctrl+N", files.new),
            command(N_("Open…"), "Ctrl+O", files.choose_and_open, "open"),
            SEPARATOR,
            command(N_("Save"), "Ctrl+S", files.save, "save"),
            command(N_("Save as…"), "Ctrl+Shift+S", files.save_as),
            SEPARATOR,
            command(N_("Settings…"), "Ctrl+,", window.show_settings, "settings", commits=False),
            command(N_("Quit"), "Ctrl+Q", window.close),
        ],
        N_("&Edit"): [
            command(N_("Undo"), "Ctrl+Z", editor.undo, "undo"),
            command(N_("Redo"), "Ctrl+Shift+Z Ctrl+Y", editor.redo, "redo"),
            SEPARATOR,
            command(N_("Cut"), "Ctrl+X", editor.cut),
            command(N_("Copy"), "Ctrl+C", editor.copy),
            command(N_("Paste"), "Ctrl+V", editor.paste),
            command(N_("Select all"), "Ctrl+A", editor.selectAll),
            SEPARATOR,
            command(N_("Copy all"), "Ctrl+Shift+C", window.copy_all, "copy"),
            command(N_("Cut all"), "Ctrl+Shift+X", window.cut_all),
            SEPARATOR,
            command(N_("Find…"), "Ctrl+F", window.find_bar.begin),
            command(N_("Find next"), "F3", window.find_bar.find_next),
            command(N_("Find previous"), "Shift+F3", lambda: window.find_bar.find_next(True)),
        ],
        N_("&Typing"): [*window.status.switches.values()],
        N_("&View"): [
            *window.side.switches.values(),
            SEPARATOR,
            command(N_("Go to the panel, or back"), "F6", window.switch_focus),
            SEPARATOR,
            command(N_("Larger text"), "Ctrl+= Ctrl++", lambda: window.zoom(1), commits=False),
            command(N_("Smaller text"), "Ctrl+-", lambda: window.zoom(-1), commits=False),
        ],
        N_("&Help"): [
            command(N_("Key reference"), "F1", window.show_keys, "keys", commits=False),
            command(N_("About qiaopin"), "", window.show_about, commits=False),
        ],
    }
    for title, actions in menus.items():
        menu = worded(window.menuBar().addMenu(""), title=title)
        for action in actions:
            if action is SEPARATOR:
                menu.addSeparator()
            else:
                menu.addAction(action)
    for title, signal in ("Undo", editor.undoAvailable), ("Redo", editor.redoAvailable):
        commands[title].setEnabled(False)
        signal.connect(commands[title].setEnabled)
    return commands
