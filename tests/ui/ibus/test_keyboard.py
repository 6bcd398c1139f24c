import ctypes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiaopin.ime.session.keys import Key
from qiaopin.ui.ibus.keyboard import key_of


@pytest.fixture(scope="module")
def xkb():
    return ctypes.CDLL("libxkbcommon.so.0")


@pytest.mark.parametrize(
    ("name", "state", "key"),
    [
        ("Prior", 0, Key("PageUp")),
        ("End", 0, Key("End")),
        ("ISO_Left_Tab", 1, Key("Tab", shift=True)),
        ("KP_Next", 0, Key("PageDown", keypad=True)),
        ("KP_Enter", 0, Key("Enter", keypad=True)),
        ("KP_7", 16, Key("7", keypad=True)),  # Num Lock is no modifier
        ("F", 5, Key("f", ctrl=True, shift=True)),
        ("A", 2, Key("A", caps_lock=True)),
        ("at", 128, Key("@")),  # nor is AltGr
        ("d", 64, Key("d", alt=True)),
        ("udiaeresis", 0, Key("ü")),
        ("dead_acute", 0, Key("Other")),
    ],
)
def test_keys_by_their_x11_names(xkb, name, state, key):
    assert key_of(xkb.xkb_keysym_from_name(name.encode(), 0), state) == key


@given(st.integers(0, 0x100) | st.integers(0xFF00, 0xFFFF) | st.integers(0x1000021, 0x1120000))
def test_a_key_types_what_xkb_says(xkb, keysym):
    if character := key_of(keysym, 0).character:
        assert ord(character) == xkb.xkb_keysym_to_utf32(keysym)
