"""The state machine that the window, the IBus engine and the command line all drive."""

from collections.abc import Callable
from string import ascii_letters, digits

from qiaopin.decoder.syllable_graph import SEPARATOR
from qiaopin.ime.backend import Backend, load_backend
from qiaopin.ime.candidates import Candidate
from qiaopin.ime.offers import is_formula
from qiaopin.ime.session.composer import Composer
from qiaopin.ime.session.keys import Key
from qiaopin.ime.session.punctuation import chinese_mark, continues_number, full_width
from qiaopin.ime.session.view import Outcome
from qiaopin.ime.sources.addresses import starts_address

_LETTERS = dict(zip(ascii_letters + "ü", ascii_letters + "v", strict=True))
_DIGITS = frozenset(digits)
_HANDLED, _PASSED = Outcome(True), Outcome(False)


class Session(Composer):
    """One text field's typing: keys in, committed text and a view out.

    Sessions that are given the same backend share its models.
    """

    def __init__(self, backend: Backend | None = None) -> None:
        super().__init__(backend or load_backend())
        self._shift_alone = False

    def press(self, key: Key) -> Outcome:
        if not self._typed.keys and key.name in _LETTERS:
            self.backend.refresh()
        self._follow_backend()
        self._shift_alone = key.name == "Shift" and not (key.ctrl or key.alt)
        if key.name == "Shift":
            return _PASSED
        self._settle_lesson(take_back=key.name == "Backspace")
        outcome = self._respond(key)
        if not outcome.handled and not self._typed.keys:
            self._context.follow(key)
        return outcome

    def release(self, key: Key) -> Outcome:
        """Shift, tapped alone, commits the letters and switches between Chinese and English."""
        tapped, self._shift_alone = self._shift_alone and key.name == "Shift", False
        if tapped and self.backend.settings.shift_switches:
            return Outcome(False, self.switch(chinese=not self.modes.chinese))
        return _PASSED

    def commit_as_typed(self) -> str:
        self._shift_alone = False  # Shift with a click is no tap
        return super().commit_as_typed()

    def reset(self) -> None:
        self._shift_alone = False
        super().reset()

    def _respond(self, key: Key) -> Outcome:
        if self._predicted and (outcome := self._respond_to_prediction(key)):
            return outcome
        character = key.character
        if not character:
            return self._command(key)
        if key.caps_lock or not self._modes.chinese:
            return self._type_directly(key, self.commit_as_typed(), chinese=False)
        if character in _LETTERS:
            return Outcome(True, self._insert(_LETTERS[character]))
        if not self._typed.keys:
            return self._type_directly(key, "")
        if character == " ":
            return Outcome(True, self.choose(self._offer()[0].highlight))
        if self._belongs_in_keys(key):
            return Outcome(True, self._insert(character))
        return self._choose_with(key) or self._type_directly(key, self._accept())

    def _respond_to_prediction(self, key: Key) -> Outcome | None:
        if key.alt and key.name in _DIGITS and (committed := self.choose(int(key.name) - 1)):
            return Outcome(True, committed)
        if key.name == "Tab" and not (key.ctrl or key.shift or key.alt) and self._predicted:
            return Outcome(True, self.choose(self._predicted.highlight))
        if not key.name.startswith("Alt"):
            self._predicted = None
        return _HANDLED if key.name == "Esc" else None

    def _command(self, key: Key) -> Outcome:
        if key.alt:
            return _PASSED
        if key.ctrl and self._modes.chinese:
            if key.name == ".":
                self.switch(chinese_punctuation=not self._modes.chinese_punctuation)
                return _HANDLED
            if key.shift and key.name in ("f", "F"):
                self.switch(traditional=not self._modes.traditional)
                return _HANDLED
        if not self._typed.keys:
            return _PASSED
        if key.name == "CapsLock":
            return Outcome(False, self.commit_as_typed())
        if key.name == "Enter":
            return Outcome(not key.ctrl, self.commit_as_typed())
        if action := self._editing_action(key):
            action()
            self._offered = None
        elif action := self._menu_action(key):
            action()
        return _HANDLED if action else _PASSED

    def _editing_action(self, key: Key) -> Callable[[], None] | None:
        typed, caret = self._typed, self._typed.caret
        if key.ctrl:
            return {
                "Left": lambda: typed.move_caret(self._cut_before(caret)),
                "Right": lambda: typed.move_caret(self._cut_after(caret)),
                "Backspace": lambda: typed.backspace(self._cut_before(caret)),
            }.get(key.name)
        return {
            "Left": lambda: typed.move_caret(caret - 1),
            "Right": lambda: typed.move_caret(caret + 1),
            "Home": lambda: typed.move_caret(0),
            "End": lambda: typed.move_caret(len(typed.keys)),
            "Backspace": lambda: typed.backspace(caret - 1),
            "Delete": lambda: typed.delete(caret, caret + 1),
            "Esc": self._cancel,
        }.get(key.name)

    def _menu_action(self, key: Key) -> Callable[[], None] | None:
        if key.ctrl:
            return {"Delete": lambda: self.forget(self._offer()[0].highlight)}.get(key.name)
        return {
            "Up": lambda: self.move_highlight(-1),
            "Down": lambda: self.move_highlight(1),
            "Tab": lambda: self.move_highlight(-1 if key.shift else 1),
            "PageUp": lambda: self.turn_page(-1),
            "PageDown": lambda: self.turn_page(1),
        }.get(key.name)

    def _belongs_in_keys(self, key: Key) -> bool:
        """Whether a digit or mark is part of what is being typed, rather than a command."""
        character, typed = key.name, self._typed
        if not character.isascii():
            return False
        if character == SEPARATOR or self._takes_any_key():
            return True
        if is_formula(self.backend, typed.keys + character):
            return True
        if character in _DIGITS:
            chooses = not key.keypad and 0 < int(character) <= self._settings.page_size
            return not chooses or self._takes_digits()
        if character == ";" and self.backend.scheme.uses_semicolon:
            syllable = typed.keys[: typed.caret].rpartition(SEPARATOR)[2]
            return len(syllable) % 2 == 1
        if typed.picks:
            return False
        # After a Latin word, these go on to a name such as github.com or user_id.
        return starts_address(typed.keys + character) or (
            character in "._/" and self._offer()[0].highlighted().text.lower() == typed.keys.lower()
        )

    def _choose_with(self, key: Key) -> Outcome | None:
        character = key.name
        if character in _DIGITS:
            return Outcome(True, self.choose(int(character) - 1))
        for pair in self._settings.paging_keys:
            if character in pair and not key.keypad:
                self.turn_page(-1 if character == pair[0] else 1)
                return _HANDLED
        whole = self._offer()[0].highlighted()
        if character in "[]" and whole.text.isalpha():
            text = whole.text[0 if character == "[" else -1]
            return Outcome(True, self._pick(Candidate(text, whole.end)))
        return None

    def _type_directly(self, key: Key, committed: str, chinese: bool = True) -> Outcome:
        """A character outside any composition, after the text that it has `committed`."""
        text = character = key.character
        self._predicted = self._lesson = None  # Backspace would now only delete this character
        if not key.keypad:
            in_number = continues_number(character, self._context)
            if chinese and self._modes.chinese_punctuation and not in_number:
                text = chinese_mark(character, self._context)
            if self._modes.full_width:
                text = full_width(text)
        if text == character and not committed:
            return _PASSED
        self._context.add(text, is_digit=character in _DIGITS)
        return Outcome(True, committed + text)

    def _cuts(self) -> list[int]:
        conversion = self.conversion
        ends = [part.end for part in conversion.spelt()] if conversion else []
        return [0, *ends, len(self._typed.keys)]

    def _cut_before(self, caret: int) -> int:
        return max((cut for cut in self._cuts() if cut < caret), default=0)

    def _cut_after(self, caret: int) -> int:
        return min((cut for cut in self._cuts() if cut > caret), default=caret)
