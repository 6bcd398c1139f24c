"""The text before the cursor, as far as a session can know it."""

from qiaopin.ime.session.keys import NAMED_KEYS, Key

_KEPT = 1000  # characters; a quotation may have been opened far back
_COMPARED = 8  # characters; applications may tell only the last few
_CURSOR_STAYS = frozenset({"Shift", "CapsLock", "Esc", "Delete"})


class Context:
    def __init__(self) -> None:
        self.text = ""
        self.in_number = False  # the last key typed a digit
        self._earlier = ""  # typed before the cursor moved; it may hold a quotation's start

    def set(self, text: str) -> bool:
        """Take the application's word for it. Tells whether the cursor is somewhere else now."""
        moved = not self.text or not text.endswith(self.text[-_COMPARED:])
        self.text, self._earlier = text[-_KEPT:], ""
        self.in_number &= not moved
        return moved

    def add(self, text: str, is_digit: bool = False) -> None:
        self.text = (self.text + text)[-_KEPT:]
        self.in_number = is_digit

    def follow(self, key: Key) -> None:
        """Guess what the application does with a key that it is given."""
        self.in_number = False
        if key.character:
            self.add(key.character, key.character.isdigit())
        elif key.name == "Enter":
            self.add("\n")
        elif key.name == "Backspace" and not (key.ctrl or key.alt):
            self.text = self.text[:-1]
        elif (key.name in NAMED_KEYS or len(key.name) == 1) and key.name not in _CURSOR_STAYS:
            self.text, self._earlier = "", (self._earlier + self.text)[-_KEPT:]

    def is_open(self, opening: str, closing: str) -> bool:
        """A quotation of several paragraphs opens again in each, so only this line counts."""
        line = (self._earlier + self.text).rpartition("\n")[2]
        return line.rfind(opening) > line.rfind(closing)
