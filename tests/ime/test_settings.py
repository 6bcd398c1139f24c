from dataclasses import fields
from pathlib import Path

import pytest

from qiaopin import QiaopinError, Session, Settings, load_backend, replay
from qiaopin.ime.settings import read_settings, save_settings, settings_file


def test_saved_settings_are_read_back():
    assert read_settings() == (Settings(), [])
    changes = {"scheme": "abc", "fuzzy": frozenset({"n-l", "z-zh"}), "page_size": 9}
    save_settings(changes)
    assert read_settings() == (Settings(**changes), [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_the_file_as_people_save_it(encoding):
    settings_file().write_bytes('# 设置\r\n\r\nTheme = "Dark"\r\n'.encode(encoding))
    assert read_settings() == (Settings(theme="dark"), [])
    save_settings({"theme": "light"})
    assert read_settings() == (Settings(theme="light"), [])


@pytest.mark.parametrize(
    "line",
    [
        "page_size = 12",
        "page_size = true",
        'emoji = "yes"',
        'fuzzy = ["z-zh", "b-p"]',
        "fuzzy = 1",
        'scheme = "wubi"',
        'scheme = "absent.toml"',
        "theme = [1]",
        "colour = 1",
    ],
)
def test_a_wrong_value_is_named_and_kept(line):
    settings_file().write_text(f"# mine\n{line}\nvertical = true\n")
    settings, (problem,) = read_settings()
    assert settings == Settings(vertical=True)
    assert f"settings.toml: {line.split()[0]}" in problem
    save_settings({"font_size": 20})
    assert settings_file().read_text().startswith(f"# mine\n{line}\n")


@pytest.mark.parametrize("text", ["page_size = ", "version = 2"])
def test_a_file_that_is_not_understood_is_never_replaced(text):
    settings_file().write_text(text)
    assert len(read_settings()[1]) == 1
    with pytest.raises(QiaopinError):
        save_settings({"page_size": 3})
    assert settings_file().read_text() == text


def test_a_running_session_follows_the_file(tiny_store):
    save_settings({"neural_scorer": False})
    session = Session(load_backend(model_file=tiny_store))
    settings_file().write_text('neural_scorer = false\nscheme = "xiaohe"\npage_size = 0\n')
    assert replay(session, "nihc").candidates[0] == "你好"
    (notice,) = session.backend.take_notices()
    assert "page_size" in notice and not session.backend.take_notices()


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "typing.md").read_text(encoding="utf-8")
    assert [field.name for field in fields(Settings) if f"| `{field.name}` |" not in page] == []
