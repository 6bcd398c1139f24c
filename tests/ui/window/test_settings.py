from dataclasses import fields

from PySide6.QtWidgets import QLabel
from window_driver import activate, offered, open_panel, press

from qiaopin.ime.settings import Settings, read_settings, settings_file
from qiaopin.ui.window.theme import DARK


def settings_dialog(window):
    press("{Ctrl+,}")
    activate(window)
    return window.dialogs["settings"]


def test_every_setting_has_a_control(window):
    controlled = {name.split()[0] for name in settings_dialog(window).controls}
    assert controlled == {field.name for field in fields(Settings)}


def test_changes_apply_at_once_and_are_saved(window):
    controls = settings_dialog(window).controls
    press("ni")
    controls["page_size"].setCurrentText("3")
    assert len(offered(window)) == 3
    press("{Esc}")
    controls["fuzzy z-zh"].click()
    controls["scheme"].setCurrentText("Xiaohe shuangpin")
    press("zsgo{Space}")
    assert window.editor.text() == "中国"
    settings = read_settings()[0]
    assert (settings.page_size, settings.fuzzy, settings.scheme) == (3, {"z-zh"}, "xiaohe")


def test_theme_and_language_change_what_is_already_shown(window):
    panel = open_panel(window, "dictionary")
    dialog = settings_dialog(window)
    dialog.controls["theme"].setCurrentText("Dark")
    dialog.controls["language"].setCurrentText("简体中文")
    assert window.editor.grab().toImage().pixelColor(200, 200).name() == DARK.paper
    assert window.windowTitle() == "未命名 – 巧拼"
    assert (window.commands["Save"].text(), panel.tabs.tabText(1)) == ("保存", "短语")
    assert dialog.controls["theme"].currentText() == "深色"
    assert panel.words.tag.currentText() == "不限词性"


def test_a_wrong_value_is_named_and_the_file_is_not_overwritten(window):
    settings_file().write_text("neural_scorer = false\npage_size = 99  # mine\n")
    window.preferences.follow_file()
    assert "page_size" in window.notices.text()
    dialog = settings_dialog(window)
    dialog.controls["prediction"].click()
    assert "page_size" in dialog.problems.text()
    assert "page_size = 99  # mine" in settings_file().read_text()
    settings_file().write_text("neural_scorer = false\npage_size = 2\n")
    window.preferences.follow_file()
    press("ni")
    assert (len(offered(window)), window.notices.text()) == (2, "")


def test_the_key_reference_is_one_key_away(window):
    press("{F1}")
    texts = {label.text() for label in window.dialogs["keys"].findChildren(QLabel)}
    assert {"Ctrl+Delete", "Ctrl+Shift+C", "Copy all"} <= texts
