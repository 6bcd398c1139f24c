import pytest
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTabBar,
    QTabWidget,
    QWidget,
)
from window_driver import activate, open_panel, press, settle

from qiaopin.ui.window.panels.token_layout import TAG_HUES
from qiaopin.ui.window.side_panel import PANELS
from qiaopin.ui.window.theme import colours, tint
from qiaopin.ui.window.widgets import focus_within

CONTROLS = (QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit, QTabBar)


def check_every_page(top, start):
    """Each control that shows has a name, and Tab comes to it."""
    tabs = [tabs for tabs in top.findChildren(QTabWidget) if tabs.isVisible()]
    for page in range(tabs[0].count() if tabs else 1):
        if tabs:
            tabs[0].setCurrentIndex(page)
        QApplication.processEvents()
        focus_within(start)
        reached = set()
        while QApplication.focusWidget() not in reached:
            reached.add(QApplication.focusWidget())
            if QApplication.focusWidget().objectName() == "editor":
                top.focusNextChild()  # there, Tab is text
            else:
                press("{Tab}")
        for control in top.findChildren(QWidget):
            is_frame = isinstance(control, QHeaderView) or (
                tabs and control.parent() is tabs[0].currentWidget().parent()
            )
            if isinstance(control, CONTROLS) and control.isVisible() and not is_frame:
                name = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
                assert name, control
                assert control in reached or not control.isEnabled(), name


@pytest.mark.parametrize("name", PANELS)
def test_a_panel(window, name):
    window.editor.insert("我们去北京")
    window.notices.warn("A problem.")
    window.find_bar.show()
    check_every_page(window, open_panel(window, name))


@pytest.mark.parametrize("name", ["settings", "keys", "about"])
def test_a_dialog(window, name):
    getattr(window, f"show_{name}")()
    dialog = window.dialogs[name]
    activate(dialog)
    assert dialog.windowTitle()
    check_every_page(dialog, dialog)


def test_every_panel_fits_a_small_screen(window):
    for name in PANELS:
        open_panel(window, name)
    window.resize(640, 480)
    settle(window)
    assert window.size().toTuple() == (640, 480)


def contrast(first, second):
    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        red, green, blue = (
            c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return max(luminance(first) / luminance(second), luminance(second) / luminance(first))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(window, theme):
    window.preferences.change("theme", theme)
    c = colours()
    grounds = (c.frame, c.panel, c.paper, c.raised, c.accent_wash)
    pairs = [(ink, ground) for ink in (c.ink, c.muted, c.accent) for ground in grounds]
    pairs += [(c.on_accent, c.accent), (c.warning, c.warning_wash), (c.ink, c.selection)]
    pairs += [tint(hue) for hue in (None, *TAG_HUES.values())]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
