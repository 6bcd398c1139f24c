"""X11 keysyms and modifier masks, which IBus uses on Wayland too, as a session's keys."""

from qiaopin.ime.session.keys import Key

SHIFT, CAPS_LOCK, CONTROL, ALT, RELEASE = 1, 2, 4, 8, 1 << 30
_ALT_OR_SUPER = ALT | 1 << 6 | 1 << 26 | 1 << 27 | 1 << 28  # Mod4, Super, Hyper, Meta

_MOVES = ("Home", "Left", "Up", "Right", "Down", "PageUp", "PageDown", "End")
_NAMES = {
    0x0020: "Space",
    0xFE20: "Tab",  # with Shift
    0xFF08: "Backspace",
    0xFF09: "Tab",
    0xFF0D: "Enter",
    0xFF1B: "Esc",
    **dict(enumerate(_MOVES, 0xFF50)),
    0xFFE1: "Shift",
    0xFFE2: "Shift",
    0xFFE5: "CapsLock",
    0xFFE9: "Alt",
    0xFFEA: "Alt",
    0xFFFF: "Delete",
}
_KEYPAD = {
    0xFF80: "Space",
    0xFF8D: "Enter",
    **dict(enumerate(_MOVES, 0xFF95)),
    0xFF9F: "Delete",
    **dict(enumerate("*+,-./0123456789", 0xFFAA)),
    0xFFBD: "=",
}
_LATIN_1 = range(0x21, 0x100)
_UNICODE = range(0x1000000, 0x1110000)


def key_of(keysym: int, state: int) -> Key:
    name = _NAMES.get(keysym) or _KEYPAD.get(keysym) or _character(keysym) or "Other"
    ctrl = bool(state & CONTROL)
    return Key(
        name.lower() if ctrl and len(name) == 1 else name,
        ctrl=ctrl,
        shift=bool(state & SHIFT),
        alt=bool(state & _ALT_OR_SUPER),
        caps_lock=bool(state & CAPS_LOCK),
        keypad=keysym in _KEYPAD,
    )


def _character(keysym: int) -> str:
    if keysym in _UNICODE:
        return chr(keysym - _UNICODE.start)
    return chr(keysym) if keysym in _LATIN_1 else ""
