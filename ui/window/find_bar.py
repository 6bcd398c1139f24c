"""Finding text in the editor."""

from PySide6.QtWidgets import QWidget

from qiaopin.data.language import N_, _
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.widgets import field, icon_button, label, row


class FindBar(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.query = field(N_("Find"))
        self._problem = label(style="problem")
        previous = icon_button("up", N_("Find previous"), lambda: self.find_next(backwards=True))
        following = icon_button("down", N_("Find next"), self.find_next)
        dismiss = icon_button("close", N_("Close"), self.dismiss)
        self.setLayout(row(self.query, self._problem, previous, following, dismiss, spacing=4))
        self.query.returnPressed.connect(self.find_next)
        self.query.textChanged.connect(self._problem.clear)
        self.hide()

    def begin(self) -> None:
        if (selected := self._editor.selected_text()) and "\n" not in selected:
            self.query.setText(selected)
        self.show()
        self.query.selectAll()
        self.query.setFocus()

    def find_next(self, backwards: bool = False) -> None:
        if not self.query.text():
            self.begin()
        elif not self._editor.find_next(self.query.text(), backwards):
            self.show()
            self._problem.setText(_("Not found"))

    def dismiss(self) -> None:
        self._editor.setFocus()
        self.hide()
