"""Qt's key events as a session's keys."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from qiaopin.ime.session.keys import Key

_NAMES: dict[int, str] = {
    Qt.Key.Key_Space: "Space",
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Backspace: "Backspace",
    Qt.Key.Key_Delete: "Delete",
    Qt.Key.Key_Insert: "Insert",
    Qt.Key.Key_Tab: "Tab",
    Qt.Key.Key_Backtab: "Tab",
    Qt.Key.Key_Escape: "Esc",
    Qt.Key.Key_Shift: "Shift",
    Qt.Key.Key_CapsLock: "CapsLock",
    Qt.Key.Key_Left: "Left",
    Qt.Key.Key_Right: "Right",
    Qt.Key.Key_Up: "Up",
    Qt.Key.Key_Down: "Down",
    Qt.Key.Key_Home: "Home",
    Qt.Key.Key_End: "End",
    Qt.Key.Key_PageUp: "PageUp",
    Qt.Key.Key_PageDown: "PageDown",
    Qt.Key.Key_Alt: "Alt",
    Qt.Key.Key_Control: "Control",
    Qt.Key.Key_Meta: "Meta",
    Qt.Key.Key_AltGr: "AltGr",
}
MODIFIER_NAMES = frozenset({"Shift", "Alt", "Control", "Meta", "AltGr"})

_Modifier = Qt.KeyboardModifier
_LOCK_MASK = 2  # Caps Lock, among the native modifiers of X11 and Wayland


def key_of(event: QKeyEvent) -> Key:
    modifiers, text, code = event.modifiers(), event.text(), event.key()
    ctrl, shift = _Modifier.ControlModifier in modifiers, _Modifier.ShiftModifier in modifiers
    alt = bool(modifiers & (_Modifier.AltModifier | _Modifier.MetaModifier))
    if code in _NAMES:
        name = _NAMES[code]
    elif ctrl and " " < chr(min(code, 0x7F)) <= "~":
        name = chr(code).lower()
    else:
        name = text if len(text) == 1 else "Other"
    # Qt does not report Caps Lock, but a letter whose case disagrees with Shift gives it away.
    caps_lock = text.lower() != text.upper() and text.isupper() != shift
    if sys.platform == "linux":
        caps_lock |= bool(event.nativeModifiers() & _LOCK_MASK)
    return Key(name, ctrl, shift, alt, caps_lock, _Modifier.KeypadModifier in modifiers)
