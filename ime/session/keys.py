"""Keys as a session gets them, and what each does."""

from typing import NamedTuple

from qiaopin.data.language import N_

NAMED_KEYS = (
    *("Space", "Enter", "Backspace", "Delete", "Tab", "Esc", "Shift", "CapsLock"),
    *("Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown"),
)


class Key(NamedTuple):
    """`name` is the character that the key types, after Shift and Caps Lock, or is in NAMED_KEYS.

    Any other name, such as "F5" or "Control", is a key that the session leaves alone.
    """

    name: str
    ctrl: bool = False
    shift: bool = False
    alt: bool = False  # or Super, Meta or Command
    caps_lock: bool = False
    keypad: bool = False

    @property
    def character(self) -> str:
        """What an application would type for it, if anything."""
        if self.ctrl or self.alt:
            return ""
        if len(self.name) == 1:
            return self.name if self.name.isprintable() else ""
        return " " if self.name == "Space" else ""


# (keys, what they do), for the key reference. Show both through `_`.
KEY_REFERENCE = (
    (N_("Space, 1–9"), N_("Choose the highlighted or the numbered candidate")),
    ("↑ ↓", N_("Move the highlight")),
    ("- =, PageUp PageDown", N_("Turn the page")),
    ("[ ]", N_("Take the first or last character of the highlighted candidate")),
    ("Enter", N_("Commit the letters as typed")),
    ("Esc", N_("Drop the letters")),
    ("'", N_("End a syllable, as in xi'an")),
    ("← →, Home End", N_("Move the caret in the pinyin")),
    ("Ctrl+← Ctrl+→", N_("Move the caret by a syllable")),
    ("Backspace", N_("Delete a letter, or undo the last choice")),
    ("Ctrl+Backspace", N_("Delete a syllable")),
    ("Ctrl+Delete", N_("Forget the highlighted candidate")),
    ("Shift", N_("Switch between Chinese and English")),
    ("Ctrl+.", N_("Switch between Chinese and English punctuation")),
    ("Ctrl+Shift+F", N_("Switch between simplified and traditional characters")),
    ("Tab, Alt+1–9", N_("Choose a predicted word")),
    ("rq, sj, xq", N_("Today's date, the time, the day of the week")),
    ("v123.5, v2*(3+4)", N_("An amount in capitals, or arithmetic")),
    ("uhspnz, uniuniuniu", N_("A character by its strokes or by its parts")),
)
