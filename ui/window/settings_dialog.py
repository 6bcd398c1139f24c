"""The settings. Each change is saved and takes effect at once."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QDialog, QGridLayout, QLayout, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ime.schemes import SCHEME_TITLES
from qiaopin.ime.settings import CHOICES, settings_file
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.preferences import Preferences
from qiaopin.ui.window.widgets import (
    STRETCH,
    Chooser,
    Line,
    Tabs,
    button,
    chain_focus,
    column,
    fit_to_screen,
    holder,
    label,
    row,
    scrolling,
    worded,
)

_LABEL_WIDTH = 130
_BOXES_IN_ROW = 4
_FORMS = {"taiwan": N_("Taiwan"), "hongkong": N_("Hong Kong")}
_DIRECTIONS = {False: N_("Horizontal"), True: N_("Vertical")}
_THEMES = {"system": N_("As the system"), "light": N_("Light"), "dark": N_("Dark")}
_LANGUAGES = {"system": N_("As the system"), "en": "English", "zh": "简体中文"}


class SettingsDialog(QDialog):
    def __init__(self, preferences: Preferences, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        worded(self, windowTitle=N_("Settings"))
        self.controls: dict[str, QWidget] = {}  # by setting, or by "setting member" for a set
        self._preferences = preferences
        self._followers: list[tuple[str, Callable[[Any], None]]] = []
        self.problems = label(style="problem", wraps=True)
        self.tabs = Tabs(N_("Settings"))
        for title, parts in self._pages().items():
            page = holder(column(*parts, STRETCH, spacing=9), margins=(2, 14))
            self.tabs.add(title, scrolling(page))
        place = Line()
        place.setText(str(settings_file()))
        foot = row(place, button(N_("Close"), self.close), spacing=12)
        foot.setStretch(0, 1)
        layout = column(self.tabs, self.problems, foot)
        layout.setContentsMargins(20, 12, 20, 14)
        self.setLayout(layout)
        chain_focus(self)
        fit_to_screen(self, QSize(540, 420))
        preferences.changed.connect(self._follow)
        self._follow()

    def _pages(self) -> dict[str, list[QWidget | QLayout]]:
        scheme = self._choice("scheme", N_("Scheme"), SCHEME_TITLES)
        scheme.addWidget(button(N_("Layout file…"), self._choose_layout))
        return {
            N_("Spelling"): [
                scheme,
                self._switch("correct_slips", N_("Correct slips, such as zhognguo")),
                self._switch("neural_scorer", N_("Judge sentences with the neural model")),
                self._switch("shift_switches", N_("Shift switches between Chinese and English")),
                self._members("fuzzy", N_("Fuzzy sounds"), lambda pair: pair.replace("-", " = ")),
            ],
            N_("Candidates"): [
                self._choice("page_size", N_("On each page")),
                self._choice("vertical", N_("Direction"), _DIRECTIONS),
                self._switch("english_words", N_("Offer English words")),
                self._switch("emoji", N_("Offer emoji and symbols")),
                self._switch("prediction", N_("Predict the next word")),
                self._members("paging_keys", N_("Paging keys"), "  ".join),
            ],
            N_("Modes"): [
                label(N_("Typing starts in these modes."), "muted", wraps=True),
                self._switch("chinese_punctuation", N_("Chinese punctuation")),
                self._switch("full_width", N_("Full-width letters")),
                self._switch("private", N_("Private: learn nothing")),
                self._switch("traditional", N_("Traditional characters")),
                self._choice("traditional_forms", N_("Traditional forms"), _FORMS),
            ],
            N_("Appearance"): [
                self._choice("theme", N_("Theme"), _THEMES),
                self._choice("language", N_("Language"), _LANGUAGES),
                self._choice("font_size", N_("Font size")),
            ],
        }

    def _switch(self, key: str, title: str) -> QCheckBox:
        box = self.controls[key] = worded(QCheckBox(), text=title)
        box.clicked.connect(lambda: self._preferences.change(key, box.isChecked()))
        self._followers.append((key, box.setChecked))
        return box

    def _choice(self, key: str, title: str, titles: Mapping[Any, str] | None = None) -> QBoxLayout:
        chooser = Chooser(title, titles or {value: str(value) for value in CHOICES[key]})
        chooser.currentIndexChanged.connect(lambda: self._preferences.change(key, chooser.value()))
        self.controls[key] = chooser
        self._followers.append((key, chooser.show_value))
        name = label(title)
        name.setFixedWidth(_LABEL_WIDTH)
        layout = row(name, chooser)
        layout.setStretch(1, 1)
        return layout

    def _members(self, key: str, title: str, shown: Callable[[str], str]) -> QLayout:
        boxes = {str(member): QCheckBox(shown(str(member))) for member in CHOICES[key]}

        def change() -> None:
            self._preferences.change(key, {name for name, box in boxes.items() if box.isChecked()})

        def follow(members: frozenset[str]) -> None:
            for name, box in boxes.items():
                box.setChecked(name in members)

        grid = QGridLayout()
        for place, (name, box) in enumerate(boxes.items()):
            grid.addWidget(box, *divmod(place, _BOXES_IN_ROW))
            box.clicked.connect(change)
            self.controls[f"{key} {name}"] = box
        for place in range(_BOXES_IN_ROW):
            grid.setColumnStretch(place, 1)
        self._followers.append((key, follow))
        layout = column(label(title, "section"), grid)
        layout.setContentsMargins(0, 10, 0, 0)
        return layout

    def _choose_layout(self) -> None:
        if file := dialogs.file_to_read(self, _("Layout file…"), "TOML (*.toml)"):
            self._preferences.change("scheme", str(file))

    def _follow(self) -> None:
        for key, follow in self._followers:
            follow(getattr(self._preferences.settings, key))
        self.problems.setText("\n".join(self._preferences.problems))
        self.problems.setVisible(bool(self._preferences.problems))
