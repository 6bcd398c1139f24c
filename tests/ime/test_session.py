"""Key scripts, typed into a real session on the tiny model."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qiaopin import Key, QiaopinError, Session, Settings, load_backend, replay
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ime.session.keys import NAMED_KEYS
from qiaopin.ime.session.timing import timed_keys

SCENARIOS = {  # name: (script, committed, preedit)
    "the preedit is cut into syllables": ("nihao", "", "ni hao"),
    "space commits the first candidate": ("nihao{Space}", "你好", ""),
    "a digit chooses": ("nihao1", "你好", ""),
    "enter commits the keys as typed": ("nihao{Enter}", "nihao", ""),
    "enter keeps the picks": ("nihao{Pick:拟}{Enter}", "拟hao", ""),
    "enter keeps a slip": ("nihap{Enter}", "nihap", ""),
    "esc cancels": ("nihao{Pick:拟}{Esc}", "", ""),
    "an apostrophe ends a syllable": ("xi'an{Space}", "西安", ""),
    "a typed apostrophe is shown": ("xi'anjichang", "", "xi'an ji chang"),
    "ü is v": ("nühai{Space}", "女孩", ""),
    "a short pick leaves the rest open": ("nihao{Pick:拟}", "", "拟hao"),
    "typing goes on at the end after a pick": ("nihao{Home}{Pick:拟}ma", "", "拟hao ma"),
    "two syllables from one": ("xianjichang{Pick:西安}{Pick:机场}", "西安机场", ""),
    "backspace undoes a pick": ("nihao{Pick:拟}{Backspace}", "", "ni hao"),
    "and each pick before it": ("nihaoma{Pick:拟}{Pick:号}" + "{Backspace}" * 2, "", "ni hao ma"),
    "but first deletes later letters": ("nihao{Pick:拟}ma{Backspace}{Backspace}", "", "拟hao"),
    "deleting the rest reopens the pick": ("nihao{Pick:拟}{Home}" + "{Delete}" * 3, "", "ni"),
    "a letter goes in at the caret": ("niao{Left}{Left}h{Space}", "你好", ""),
    "delete works at the caret": ("wonihao{Home}{Delete}{Delete}{End}ma{Space}", "你好吗", ""),
    "backspace at the start does nothing": ("ni{Home}{Backspace}", "", "ni"),
    "ctrl+backspace deletes a syllable": ("nihao{Ctrl+Backspace}", "", "ni"),
    "ctrl+arrows move by syllable": ("nima{Home}{Ctrl+Right}hao{Space}", "你好吗", ""),
    "words end at the caret": (
        "nihaoma{Ctrl+Left}{Ctrl+Left}2",
        "",
        "你hao ma",
    ),
    "a slip is shown corrected": ("zhognguo", "", "zhong guo"),
    "but as typed while editing": ("zhognguo{Left}", "", "zhogn guo"),
    "abbreviations": ("bjdx{Space}", "北京大学", ""),
    "letters that spell nothing stay": ("iii{Space}", "iii", ""),
    "down moves the highlight": ("shijian{Down}{Space}", "实践", ""),
    "up stops at the first": ("shijian{Up}{Space}", "时间", ""),
    "brackets take one character": ("beijing[beijing]", "北京", ""),
    "shift commits and switches": ("main{Shift}.py{Shift}nihao{Space}", "main.py你好", ""),
    "caps lock commits and passes": ("ni{CapsLock}ok,{CapsLock}ni,", "niOK,你，", ""),
    "punctuation commits": ("nihao,shijie.", "你好，世界。", ""),
    "punctuation finishes after a pick": ("shijieheping{Pick:师姐}!", "师姐和平！", ""),
    "special marks": ("\\<>[]^_$", "、《》【】……——￥", ""),
    "quotes pair around text": ('"nihao","zaijian"', "“你好”，“再见”", ""),
    "a deleted quote opens again": ('"{Backspace}""', "“”", ""),
    "a quote stays open over arrows": ('"ni{Space}{Left}{Right}"', "“你”", ""),
    "numbers keep their marks": ("3.14 12:30 1,000", "3.14 12:30 1,000", ""),
    "a comma that cannot be in a number": ("2024,10:30,1,234,567", "2024，10:30，1,234,567", ""),
    "retyping gives the wide mark": ("3.{Backspace}.", "3。", ""),
    "a choosing digit is no number": ("nihao1.", "你好。", ""),
    "ctrl+. switches punctuation": ("{Ctrl+.}nihao,{Ctrl+.},", "你好,，", ""),
    "the keypad stays half-width": ("{Keypad+.}ni{Keypad+.}", ".你.", ""),
    "the keypad does not choose": ("ni{Keypad+1}{Space}", "你1", ""),
    "digits follow capitals": ("A4{Space}", "A4", ""),
    "other keys pass through": ("-={Space}{Enter}1{Left}2", "-= \n21", ""),
    "a shortcut leaves the preedit": ("ni{Ctrl+s}", "", "ni"),
    "english in a sentence": ("woyongpythonxiedaima{Space}", "我用Python写代码", ""),
    "capitals in a sentence": ("woyongiPhonexiedaima{Space}", "我用iPhone写代码", ""),
    "an english word completed": ("beautif{Pick:beautiful}", "beautiful", ""),
    "english last in a sentence": ("zhegebug{Pick:这个bug}", "这个bug", ""),
    "english first in a sentence": ("bughenhao{Pick:bug}{Space}", "bug很好", ""),
    "a name in pinyin": ("Zhangsan{Space}", "Zhangsan", ""),
    "prefixes eat no letter": ("video{Space}up{Space}v2ex{Space}", "videoupv2ex", ""),
    "a web address": ("https://a.cn/b?c=1-2{Space}", "https://a.cn/b?c=1-2", ""),
    "a bare domain": ("github.com{Enter}", "github.com", ""),
    "a mail address": ("li@163.com{Space}ni.", "li@163.com你。", ""),
    "a mail address of digits": ("12345@sina.com{Enter}", "12345@sina.com", ""),
    "an amount": ("v123.5{Space}", "壹佰贰拾叁元伍角", ""),
    "a sum": ("v2*(3+4)-1{Space}", "13", ""),
    "parts": ("uniuniuniu{Space}", "犇", ""),
    "strokes": ("uhspn{Pick:木}", "木", ""),
    "a symbol by name": ("nihao{Pick:👋}", "👋", ""),
    "traditional by word": ("{Ctrl+Shift+F}toufa{Space}fazhan{Space}", "頭髮發展", ""),
    "a shape is not converted": ("{Ctrl+Shift+F}umuji{Pick:机}", "机", ""),
    "each traditional form": ("{Ctrl+Shift+F}hou{Pick:後}hou{Pick:后}", "後后", ""),
}


@pytest.fixture
def backend(tiny_store):
    backend = load_backend(Settings(neural_scorer=False), model_file=tiny_store)
    yield backend
    backend.close()


@pytest.fixture
def session(backend):
    return Session(backend)


def change(session, **changes):
    session.backend.apply(replace(session.backend.settings, **changes))


def first(session, keys):
    return replay(Session(session.backend), keys).candidates[0]


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(session, name):
    script, committed, preedit = SCENARIOS[name]
    assert replay(session, script)[:2] == (committed, preedit)


def test_pages_turn_and_stop_at_both_ends(session):
    front, back = replay(session, "ni").candidates, replay(session, "=").candidates
    assert len(front) == 5 and set(front + back) >= set("你拟泥尼逆腻妮")
    assert replay(session, "{PageDown}").candidates == back
    assert not session.view().has_next_page
    assert replay(session, "-{PageUp}").candidates == front
    assert replay(session, "=2").committed == back[1]


def test_the_caret_is_counted_in_the_preedit(session):
    replay(session, "shijieheping{Pick:师姐}{Left}{Left}")
    view = session.view()
    assert (view.preedit[: view.picked], view.preedit[: view.caret]) == ("师姐", "师姐he pi")


def test_context_steers_the_choice(session):
    assert replay(session, "gege,ta{Space}").committed == "哥哥，他"
    session.set_context("妹妹，")
    assert replay(session, "ta").candidates[0] == "她"
    session.reset()
    assert replay(session, "ta").candidates[0] == "他"


def test_a_quote_closes_what_the_application_holds(session):
    session.set_context("他说：“你好")
    assert replay(session, '"').committed == "”"


def test_shift_with_another_key_is_no_tap(session):
    session.press(Key("Shift"))
    session.press(Key("?", shift=True))
    session.release(Key("Shift"))
    assert session.modes.chinese


def test_full_width(session):
    session.switch(full_width=True)
    assert replay(session, "3.5ni{Enter}{Shift}a!").committed == "３．５ｎｉａ！"


def test_settings_apply_at_once_to_every_session(session):
    other = Session(session.backend)
    replay(other, "ni")
    other.switch(private=True)
    change(session, page_size=2, paging_keys=frozenset({",."}), traditional=True)
    assert len(other.view().candidates) == 2
    assert other.modes.traditional and other.modes.private
    replay(other, ".")
    assert other.view().page == 1


def test_sessions_take_turns_on_one_decoder(session):
    alone = replay(Session(session.backend), "nihao=").candidates
    replay(session, "nihao")
    replay(Session(session.backend), "shijie")
    assert replay(session, "=").candidates == alone


def test_semicolon_is_a_final_only_as_a_second_key(session):
    change(session, scheme="microsoft")
    assert replay(session, "bzj;;;").committed == "北京；；"


def test_shuangpin_works_with_fuzzy_sounds_and_capital_prefixes(session):
    change(session, scheme="xiaohe", fuzzy=frozenset({"n-l"}))
    assert replay(session, "ljjk{Space}V2+3{Space}Uniuniuniu{Space}").committed == "南京5犇"


def test_traditional_context_is_understood(session):
    session.switch(traditional=True)
    session.set_context("\ude00那個女孩是我師姐。這個")
    assert replay(session, "fangan").candidates[0] == "方案"
    assert session.conversion.context == "那个女孩是我师姐。这个"


@pytest.mark.parametrize(("keys", "numbered"), [("ni", True), ("NBA", False), ("v", False)])
def test_candidates_are_numbered_only_where_digits_choose(session, keys, numbered):
    replay(session, keys)
    assert session.view().numbered == numbered


def test_hong_kong_forms(session):
    assert session.backend.traditional().text(["里面"]) == "裡面"
    change(session, traditional_forms="hongkong")
    assert (
        session.backend.traditional().text(["里面", "一", "只", "带头", "发言"])
        == "裏面一隻帶頭發言"
    )


def test_a_looked_up_character_shows_its_pinyin(session):
    replay(session, "uniuniuniu")
    assert session.view().candidates[0].note == "bēn"


def test_prediction_leaves_space_and_digits_alone(session):
    assert replay(session, "beijing{Space}").candidates == []
    change(session, prediction=True)
    assert "大学" in replay(session, ",beijing{Space}").candidates
    assert replay(session, "1") == ("1", "", [])
    assert replay(session, "tianqi{Space}{Space}").committed == "天气 "
    assert replay(session, "tianqi{Space}{Tab}{Alt+1}").committed == "天气很好"


def test_a_pick_is_learned(session):
    replay(session, "shijian{Pick:实践}")
    assert first(session, "shijian") == "实践"


def test_a_traditional_pick_is_learned_in_simplified(session):
    replay(session, "{Ctrl+Shift+F}shijian{Pick:實踐}")
    assert first(session, "shijian") == "实践"


@pytest.mark.parametrize(
    ("script", "learned"), [("{Backspace}", "时间"), (",{Backspace}{Backspace}", "实践")]
)
def test_only_backspace_straight_after_takes_learning_back(session, script, learned):
    replay(session, "shijian{Pick:实践}" + script)
    assert first(session, "shijian") == learned


def test_private_mode_learns_nothing(session, home):
    session.switch(private=True)
    replay(session, "shijian{Pick:实践}")
    session.backend.memory.flush()
    assert first(session, "shijian") == "时间"
    assert not any("实践".encode() in file.read_bytes() for file in home.iterdir())


def test_a_phrase_is_made_and_forgotten(session):
    replay(session, "nimende{Pick:泥}{Pick:门}{Pick:德}")
    assert first(session, "nimende") == "泥门德"
    assert "泥门德" not in replay(Session(session.backend), "nimende{Ctrl+Delete}").candidates


def test_pin_and_hide(session):
    session.pin(replay(session, "shijian").candidates.index("实践"))
    assert session.is_pinned(0) and first(session, "shijian") == "实践"
    session.unpin(0)
    assert first(session, "shijian") == "时间"
    session.hide(0)
    assert "时间" not in replay(session, "").candidates


def test_the_first_candidate_covers_the_keys_even_after_a_shorter_is_pinned(session):
    session.pin(replay(session, "nihao").candidates.index("你"))
    assert replay(session, "").candidates[:2] == ["你好", "你"]


def test_a_custom_phrase_takes_its_place(session):
    UserDictionary().add_phrase("ni", "ni@example.com", 2)
    assert replay(session, "ni2").committed == "ni@example.com"


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("nihaoshijie" * 60, "你好世界" * 60),
        ("www." + "nihao/1" * 99, "www." + "nihao/1" * 99),
        ("ni" + "'" * 300 + "hao", "你好"),
    ],
    ids=["pinyin", "address", "separators"],
)
def test_the_front_of_a_long_input_is_committed(session, keys, text):
    shown = replay(session, keys)
    assert shown.committed and len(shown.preedit.replace(" ", "")) <= MAX_KEYS
    assert shown.committed + replay(session, "{Space}").committed == text


def test_timed_keys_give_the_whole_text_first(session):
    page, micros = timed_keys(session, "nihaoshijie" * 30, "")
    assert page[0] == "你好世界" * 30 and len(micros) == 330


@pytest.mark.parametrize("script", ["{Spce}", "{Hyper+a}", "ni{Pick:好}", "{Pick:好}"])
def test_a_wrong_script_is_refused(session, script):
    with pytest.raises(QiaopinError):
        replay(session, script)


NAMES = st.one_of(
    st.sampled_from("aeinoughszvNU'"),
    st.characters(min_codepoint=32, max_codepoint=126),
    st.sampled_from([*NAMED_KEYS, "F5", "", "ü", "好", "😀", "²", "\0"]),
)
RARELY = st.integers(0, 9).map(lambda number: number == 9)
KEYS = st.builds(Key, NAMES, RARELY, RARELY, RARELY, RARELY, RARELY)
RUNS = st.sampled_from(["nihao", "shijie", "www.", "v1", "uhs", "xi'an" * 30]).map(
    lambda run: [Key(name) for name in run]
)


@pytest.mark.parametrize("scheme", ["pinyin", "microsoft"])
def test_any_keys_are_safe(backend, scheme):
    backend.apply(replace(backend.settings, scheme=scheme, prediction=True))

    @settings(max_examples=120)
    @given(st.lists(st.one_of(st.lists(KEYS, max_size=8), RUNS), max_size=14))
    def check(runs):
        session = Session(backend)
        for run in runs:
            for key in run:
                session.press(key)
                session.release(key)
            view = session.view()
            assert bool(view.preedit) == session.composing
            assert view.picked <= view.caret <= len(view.preedit)
            assert not session.composing or 0 <= view.highlight < len(view.candidates) <= 5
        session.turn_page(-session.view().page)
        session.choose(0)
        assert not session.composing

    check()


def test_no_letter_is_dropped(session):
    @given(st.text("abcdefghijklmnopqrstuvwxyzAUV", max_size=MAX_KEYS))
    def check(letters):
        assert replay(session, letters + "{Enter}").committed == (letters or "\n")

    check()
