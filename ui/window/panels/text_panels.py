"""The segmentation panel and the tag panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QLayout, QMenu, QToolButton, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ime.text.export import FORMATS, export_file, export_text
from qiaopin.ime.text.methods import SEGMENTER_TITLES, tool_for
from qiaopin.ime.text.tokens import Depth, Token
from qiaopin.ime.text.word_table import tag_name
from qiaopin.ui.window import dialogs
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.notices import ProgressStrip
from qiaopin.ui.window.panels.analyst import Analyst, Methods
from qiaopin.ui.window.panels.corrections import CorrectionBar
from qiaopin.ui.window.panels.legend import Legend
from qiaopin.ui.window.panels.token_view import TokenView
from qiaopin.ui.window.theme import INTERFACE_PIXELS, pinyin_font
from qiaopin.ui.window.widgets import (
    STRETCH,
    Chooser,
    Line,
    column,
    icon_button,
    label,
    row,
    worded,
)
from qiaopin.ui.window.workspace import Workspace

_OUTPUTS = {
    N_("Words alone"): ("text", Depth.WORDS),
    N_("Words with tags"): ("text", Depth.TAGS),
    N_("Words with pinyin"): ("text", Depth.PINYIN),
    "CSV": ("csv", Depth.PINYIN),
    "CoNLL-U": ("conllu", Depth.PINYIN),
    "JSON Lines": ("jsonl", Depth.PINYIN),
}


class TokenPanel(QWidget):
    def __init__(
        self, workspace: Workspace, title: str, top: QWidget | QLayout, shows_tags: bool
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._exporter = Worker(self, workspace.notices.report)
        self._progress = ProgressStrip(self._exporter)
        self.analyst = Analyst(self, workspace)
        self.view = TokenView(title, workspace.editor, self.analyst, describe, shows_tags)
        self.details = Line()
        self.details.setFont(pinyin_font(INTERFACE_PIXELS))
        self.corrections = CorrectionBar(workspace, self.view)
        self.copy_button = _output_button("copy", N_("Copy as"), self._copy)
        self.export_button = _output_button("export", N_("Export as"), self._export)
        heading = row(label(title, "title"), STRETCH, self.copy_button, self.export_button)
        parts = heading, top, self.view, self.details, self.corrections, self._progress
        self.setLayout(column(*parts))
        self.view.settled.connect(self._show_details)
        workspace.preferences.changed.connect(self._follow_settings)
        self._follow_settings()

    def _follow_settings(self) -> None:
        self.view.use_font_size(round(self._workspace.preferences.font_pixels * 0.85))

    def _show_details(self) -> None:
        text = _("Click a word to select or correct it.")
        if selected := self.view.selected():
            paragraph, places = selected[0].paragraph, selected[1]
            token = paragraph.tokens[places[0]]
            text = " · ".join(describe(token, paragraph.disputes.get(token.start)).splitlines())
            if len(places) > 1:
                text = " / ".join(paragraph.tokens[place].text for place in places[:50])
        self.details.setText(text)
        self.view.setAccessibleDescription(text)

    def _copy(self, name: str, depth: Depth) -> None:
        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._workspace.notices.confirmed.emit(_("Copied."))

        text, method = self._workspace.editor.text(), self.analyst.methods.shown
        self._progress.run(
            _("Exporting"),
            lambda progress: export_text(tool_for(method), text, name, depth, progress),
            copy,
        )

    def _export(self, name: str, depth: Depth) -> None:
        files, notices = self._workspace.files, self._workspace.notices
        file = dialogs.file_to_write(self, _("Export as"), files.beside(f"-words{FORMATS[name]}"))
        if file:
            text, method = self._workspace.editor.text(), self.analyst.methods.shown
            self._progress.run(
                _("Exporting"),
                lambda progress: export_file(tool_for(method), text, name, depth, file, progress),
                lambda _result: notices.confirmed.emit(_("Saved {name}.").format(name=file.name)),
            )


class SegmentationPanel(TokenPanel):
    def __init__(self, workspace: Workspace) -> None:
        self.method = Chooser(N_("Method"), SEGMENTER_TITLES)
        self.rival = Chooser(N_("Compare with"), {None: N_("No comparison"), **SEGMENTER_TITLES})
        self.method.show_value(Methods().shown)
        choosers = row(self.method, label(N_("against"), "muted"), self.rival)
        choosers.setStretch(0, 1)
        choosers.setStretch(2, 1)
        super().__init__(workspace, N_("Words and pinyin"), choosers, shows_tags=False)
        for chooser in (self.method, self.rival):
            chooser.currentIndexChanged.connect(self._switch_methods)

    def _switch_methods(self) -> None:
        self.analyst.use_methods(Methods(self.method.value(), self.rival.value()))


class TagPanel(TokenPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, N_("Parts of speech"), Legend(), shows_tags=True)


def describe(token: Token, rival_cut: str | None) -> str:
    lines = [f"{token.text}  {token.pinyin or ''}".strip(), tag_name(token.tag or "")]
    if token.confidence is not None:
        lines.append(_("{confidence:.0%} sure").format(confidence=token.confidence))
    if rival_cut:
        lines.append(_("The other method: {words}").format(words=rival_cut))
    return "\n".join(lines)


def _output_button(icon: str, name: str, act: Callable[[str, Depth], None]) -> QToolButton:
    button = icon_button(icon, name)
    menu = QMenu(button)
    for title, output in _OUTPUTS.items():
        worded(menu.addAction(""), text=title).triggered.connect(partial(act, *output))
    button.setMenu(menu)
    return button
