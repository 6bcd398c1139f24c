import threading

import pytest
from PySide6.QtWidgets import QPushButton
from window_driver import answering, click, offered, open_panel, pick_from, press, settle

from qiaopin.ime.personal.dictionary import UserDictionary


@pytest.fixture
def page(window):
    panel = open_panel(window, "dictionary")

    def page(name):
        panel.tabs.setCurrentWidget(getattr(panel, name))
        settle(window)
        return getattr(panel, name)

    return page


def candidates(window, keys):
    settle(window)
    window.editor.setFocus()
    press(keys)
    shown = offered(window)
    press("{Esc}")
    return shown


def test_a_word_is_typed_added_found_changed_and_deleted(window, page):
    words = page("words")
    words.text.setFocus()
    press("shijian{Space}zhongguo{Space}{Enter}")
    settle(window)
    assert words.table.rows[0][:2] == ("时间中国", "shi jian zhong guo")
    words.table.selectRow(0)
    words.text.setText("泥号")
    click(words.change_button)
    assert "泥号" in candidates(window, "nihao")
    for query, count in ("niha", 1), ("号", 1), ("时间", 0), ("", 1):
        words.query.setText(query)
        settle(window)
        assert len(words.table.rows) == count
    words.table.setFocus()
    press("{Del}")
    settle(window)
    assert len(words.table.rows) == UserDictionary().count() == 0


def test_enter_adds_a_new_word_rather_than_replace_the_selected_one(window, page):
    UserDictionary().add("泥号")
    words = page("words")
    words.reload()
    settle(window)
    words.query.setFocus()
    press("{Tab}{Tab}beijingren{Space}{Enter}")
    settle(window)
    assert {row.text for row in UserDictionary().search()} == {"泥号", "北京人"}


def test_a_wrong_reading_is_named_and_the_form_keeps_it(window, page):
    words = page("words")
    words.text.setText("泥号")
    words.reading.setText("ni hoa")
    click(words.add_button)
    settle(window)
    assert "hoa" in window.notices.text()
    assert words.reading.text() == "ni hoa"


def test_another_programs_word_appears(window, page):
    words = page("words")
    UserDictionary().add("泥号", "ni hao")
    window.workspace.watcher.look()
    settle(window)
    assert words.table.rows[0].text == "泥号"


def test_a_phrase_of_two_lines(window, page):
    phrases = page("phrases")
    phrases.code.setFocus()
    press("dz{Tab}{Down}{Tab}beijing{Space}{Enter}daxue{Space}")
    click(phrases.add_button)
    assert candidates(window, "dz")[1] == "北京↵大学"
    press("dz2")
    assert window.editor.text() == "北京\n大学"
    phrases.table.selectRow(0)
    phrases.code.setText("xx")
    click(phrases.change_button)
    settle(window)
    assert [phrase.code for phrase in phrases.table.rows] == ["xx"]
    phrases.table.selectRow(0)
    click(phrases.delete_button)
    settle(window)
    assert not phrases.table.rows


def test_a_hidden_candidate_is_restored(window, page):
    UserDictionary().hide("师姐")
    assert "师姐" not in candidates(window, "shijie")
    marks = page("marks")
    marks.table.selectRow(0)
    click(marks.restore_button)
    assert "师姐" in candidates(window, "shijie")
    assert not marks.table.rows


def test_import_page_through_switch_export_and_remove(window, page, tmp_path):
    file = tmp_path / "list.txt"
    lines = [f"{chr(0x4E00 + n)}号\tni'hao" for n in range(1000)] + ["妮得\tni'de"]
    file.write_text("\n".join(lines), encoding="gb18030")
    sources = page("sources")
    with answering(file):
        click(sources.import_button)
    assert "妮得" in candidates(window, "nide")
    assert "1001" in sources.report.toPlainText().replace(",", "")
    table = page("words").table
    table.scrollToBottom()
    settle(window)
    assert table.rows[1000].text == "妮得"
    page("sources")
    with answering(tmp_path / "out.dict.yaml"):
        pick_from(sources.export_button.menu(), "For Rime")
    settle(window)
    assert "妮得\tni de" in (tmp_path / "out.dict.yaml").read_text(encoding="utf-8")
    sources.table.selectRow(0)
    click(sources.switch_button)
    assert "妮得" not in candidates(window, "nide")
    with answering("Remove"):
        click(sources.remove_button)
    settle(window)
    assert not sources.table.rows


@pytest.fixture
def writing(tmp_path):
    file = tmp_path / "diary.txt"
    lines = (f"{n}，实践很好。我们的实践在北京。今天去西安实践。" for n in range(300))
    file.write_text("\n".join(lines), encoding="utf-8")
    return file


def test_retraining_reports_and_is_undone(window, page, writing):
    retraining = page("retraining")
    with answering(writing):
        click(retraining.files_button)
    assert candidates(window, "shijian")[0] == "实践"
    assert retraining.report.toPlainText()
    click(retraining.undo_button)
    assert candidates(window, "shijian")[0] == "时间"
    assert not retraining.undo_button.isEnabled()


def test_cancelled_retraining_leaves_nothing(window, page, writing):
    retraining, gate = page("retraining"), threading.Event()
    retraining.desk.write("", lambda progress: gate.wait())  # so that Cancel comes in time
    with answering(writing):
        click(retraining.files_button)
    retraining.desk.progress.findChild(QPushButton).click()
    gate.set()
    settle(window)
    assert not UserDictionary().can_undo_retraining()
    assert not retraining.desk.progress.isVisible()
    assert not window.notices.text()
