import json

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QHelpEvent, QPainterPath, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QToolTip
from window_driver import answering, click, open_panel, pick_from, press, settle

import qiaopin
from qiaopin.ui.window.panels import analyst
from qiaopin.ui.window.theme import pinyin_font

TEXT = "🙂 我们在北京的银行工作。\n\n他喜欢北京。"


def words(panel, paragraph=0):
    return [token.text for token in panel.view.laid[paragraph].paragraph.tokens]


def centre_of(panel, word, paragraph=0):
    return panel.view.box_of(paragraph, words(panel, paragraph).index(word)).center()


def tip_at(widget, point):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, point))
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


@pytest.fixture
def panel(window):
    window.editor.load(TEXT)
    return open_panel(window, "words")


def test_it_follows_the_typing(window):
    panel = open_panel(window, "words")
    press("womenqubeijing{Space}")
    settle(window)
    assert words(panel) == ["我们", "去", "北京"]
    press("{Home}{Enter}{Up}zhongguo{Space}")
    settle(window)
    assert (words(panel, 0), words(panel, 1)) == (["中国"], ["我们", "去", "北京"])


def test_tone_marks_are_drawn_whichever_chinese_font_is_in_use(window):
    usual = QApplication.font()
    for family in ("WenQuanYi Micro Hei", usual.family()):
        QApplication.setFont(QFont(family))
        outline = QPainterPath()
        outline.addText(0, 0, pinyin_font(12), "ǎ")
        QApplication.setFont(usual)
        assert not outline.isEmpty()


def test_a_click_selects_the_word_in_the_editor(window, panel):
    click(panel.view.viewport(), centre_of(panel, "银行"))
    assert window.editor.selected_text() == "银行"


def test_arrows_walk_the_words(window, panel):
    press("{F6}{Right}{Right}{Shift+Right}")
    assert window.editor.selected_text() == "我们在"
    press("{Down}{Down}")
    assert window.editor.selection().paragraph == 2
    press("{Esc}")
    assert window.editor.hasFocus()


def test_hovering_gives_the_pinyin_the_tag_and_the_confidence(window):
    window.editor.load("他在银行 <b>")
    panel = open_panel(window, "tags")
    word, tag, confidence = tip_at(panel.view.viewport(), centre_of(panel, "银行")).splitlines()
    assert (word, tag) == ("银行  yín háng", "noun")
    assert confidence.endswith("% sure")
    assert tip_at(panel.view.viewport(), centre_of(panel, "<")).startswith("<\n")


def test_corrections_are_remembered_and_can_be_forgotten(window, panel):
    def correct(word, button, choice):
        click(panel.view.viewport(), centre_of(panel, word))
        pick_from(panel.corrections.buttons[button].menu(), choice)
        settle(window)

    correct("银行", "Merge", "银行工作")
    assert "银行工作" in words(panel)
    correct("银行工作", "Tag", "verb")
    assert [(token.text, token.tag) for token in qiaopin.tag("银行工作")] == [("银行工作", "v")]
    correct("我们", "Split", "我 / 们")
    assert words(panel)[1:3] == ["我", "们"]
    correct("我", "Merge", "我们")
    correct("银行工作", "Tag", "Forget")
    assert {"我们", "银行"} <= set(words(panel))


def test_another_method_cuts_and_disagreements_are_marked(window, panel):
    window.editor.load("他研究生命的起源。")
    panel.rival.setCurrentText("Forward matching")
    settle(window)
    assert panel.view.laid[0].paragraph.disputes == {1: "研究生 / 命", 3: "研究生 / 命"}
    assert "研究生 / 命" in tip_at(panel.view.viewport(), centre_of(panel, "生命"))
    panel.method.setCurrentText("Forward matching")
    settle(window)
    assert "研究生" in words(panel)
    assert not panel.view.laid[0].paragraph.disputes


def test_copy_and_export(window, panel, tmp_path):
    window.editor.load("我们去北京")
    pick_from(panel.copy_button.menu(), "Words with tags")
    settle(window)
    assert QApplication.clipboard().text() == "我们/r 去/v 北京/ns\n"
    with answering(tmp_path / "out.jsonl"):
        pick_from(panel.export_button.menu(), "JSON")
    settle(window)
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["tokens"][2]["pinyin"] == "běi jīng"


@pytest.mark.parametrize("end", ["\n", ""])
def test_of_a_million_characters_only_what_is_shown_or_changed_is_analysed(
    window, monkeypatch, end
):
    analysed, analyse = [], analyst.analyse_paragraph
    monkeypatch.setattr(
        analyst,
        "analyse_paragraph",
        lambda text, *tools: analysed.append(text) or analyse(text, *tools),
    )
    window.editor.load("".join(f"第{n}天，{'我们去北京看朋友。' * 11}{end}" for n in range(10_000)))
    panel = open_panel(window, "words")
    press("{Ctrl+End}")
    settle(window)
    assert sum(map(len, analysed)) < 30_000
    analysed.clear()
    press("nihao{Space}")
    settle(window)
    assert analysed == window.editor.paragraphs[-1:]
    laid, places = panel.view.selected()
    assert laid.paragraph.tokens[places[0]].text.endswith("好")
    box = panel.view.box_of(len(window.editor.paragraphs) - 1, places[0])
    assert panel.view.viewport().rect().contains(box)


def test_the_word_table_sorts_filters_follows_and_copies(window):
    window.editor.load("他的书，我的笔，你的纸。\n量子计算在北京，量子计算在上海。")
    panel = open_panel(window, "table")
    assert "量子" in panel.table.rows[0].text
    panel.order.setCurrentText("Commonest first")
    assert panel.table.rows[0][:3] == ("的", "u", 3)
    panel.tag.setCurrentText("place")
    press("beijing,")
    settle(window)
    assert [row[:3] for row in panel.table.rows] == [("北京", "ns", 2), ("上海", "ns", 1)]
    click(panel.table.viewport(), panel.table.visualRect(panel.table.model().index(1, 0)).center())
    assert window.editor.selected_text() == "上海"
    click(panel.copy_button)
    assert QApplication.clipboard().text().splitlines()[1].startswith("北京\tns\t2\t")


def test_why_draws_the_lattice_and_keeps_it_after_the_commit(window):
    panel = open_panel(window, "why")
    press("xianjichang{Space}")
    settle(window)
    assert panel.paths.rows[0].text == window.editor.text() == "西安机场"
    boxes = {edge.place.text: box for edge, box in panel.lattice.boxes().items()}
    assert boxes["西安"].top() == boxes["机场"].top() < boxes["先"].top()
    tip = tip_at(panel.lattice, boxes["先"].center().toPoint())
    assert [line.split()[0] for line in tip.splitlines()] == [
        *("先", "N-gram", "Reading", "Spelling", "User", "Neural", "Cost")
    ]
    click(panel.lattice, boxes["先"].center().toPoint())
    assert panel.paths.current().text == "先机场"
    assert panel.edges.current().place.text == "先"


def test_the_open_panel_is_remembered(launch):
    window = launch()
    press("{Ctrl+4}")
    assert window.close()
    assert launch(closes_panel=False).side.shown == "why"
