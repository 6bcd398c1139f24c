"""The state machine that the window, the IBus engine and the command line all drive."""

import re
from collections.abc import Callable
from string import ascii_letters, digits

from qiaopin.data.errors import QiaopinError
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.decoder.syllable_graph import SEPARATOR
from qiaopin.ime.backend import Backend, load_backend
from qiaopin.ime.candidates import Candidate
from qiaopin.ime.converter import Conversion
from qiaopin.ime.offers import (
    CONTEXT_LENGTH,
    as_typed,
    front_half,
    is_formula,
    offer,
    plain_context,
    predictions,
)
from qiaopin.ime.personal.memory import Lesson
from qiaopin.ime.session.composition import Composition, Pick
from qiaopin.ime.session.context import Context
from qiaopin.ime.session.keys import Key
from qiaopin.ime.session.menu import Menu
from qiaopin.ime.session.preedit import shown_keys
from qiaopin.ime.session.punctuation import INSIDE_NUMBERS, chinese_mark, full_width
from qiaopin.ime.session.view import Modes, Outcome, View
from qiaopin.ime.settings import Settings
from qiaopin.ime.sources.addresses import is_verbatim, starts_address
from qiaopin.ime.traditional import simplified

_LETTERS = dict(zip(ascii_letters + "ü", ascii_letters + "v", strict=True))
_DIGITS = frozenset(digits)
_TAKES_DIGITS = re.compile(r"[A-Z]+|.*\d")  # as in A4, or after one digit has got in
_HANDLED, _PASSED = Outcome(True), Outcome(False)


class Session:
    """One text field's typing. Sessions that are given the same backend share its models."""

    def __init__(self, backend: Backend | None = None) -> None:
        self.backend = backend or load_backend()
        self._modes = Modes()
        self._settings = Settings()
        self._revision = 0
        self._context = Context()
        self._typed = Composition()
        self._offered: tuple[Menu, Conversion | None] | None = None  # made when first looked at
        self._predicted: Menu | None = None
        self._shift_alone = False
        self._after_digit = False
        self._lesson: Lesson | None = None  # of the commit just made

    # Keys

    def press(self, key: Key) -> Outcome:
        if not self._typed.keys and key.name in _LETTERS:
            self.backend.refresh()
        self._follow_backend()
        self._shift_alone = key.name == "Shift" and not (key.ctrl or key.alt)
        if key.name == "Shift":
            return _PASSED
        lesson, self._lesson = self._lesson, None
        if lesson and key.name == "Backspace":
            self.backend.memory.unlearn(lesson)
            self.backend.use_memory()
        outcome = self._respond(key)
        self._after_digit = key.character in _DIGITS and not outcome.handled
        if not outcome.handled and not self._typed.keys:
            self._context.follow(key)
        return outcome

    def release(self, key: Key) -> Outcome:
        """Shift, tapped alone, commits the letters and switches between Chinese and English."""
        tapped, self._shift_alone = self._shift_alone and key.name == "Shift", False
        if tapped and self.backend.settings.shift_switches:
            return Outcome(False, self.switch(chinese=not self.modes.chinese))
        return _PASSED

    # What is shown

    @property
    def composing(self) -> bool:
        return bool(self._typed.keys)

    @property
    def modes(self) -> Modes:
        self._follow_backend()
        return self._modes

    @property
    def conversion(self) -> Conversion | None:
        """Of the keys after the picks; none when they are not pinyin."""
        self._follow_backend()
        return self._offer()[1] if self._typed.keys else None

    def view(self) -> View:
        menu, typed = self._menu(), self._typed
        if menu is None:
            return View(self._modes)
        conversion = self._offer()[1] if typed.keys else None
        keys, caret = (
            shown_keys(conversion, typed.caret) if conversion else (typed.keys, typed.caret)
        )
        picked = typed.picked_text
        return View(
            self._modes,
            picked + keys,
            len(picked) + caret,
            len(picked),
            menu.shown(),
            menu.highlight,
            menu.page,
            menu.has_next_page(),
            bool(keys) and not self._takes_any_key(),
        )

    # Actions of the mouse and the application. Those that return text have committed it.

    def choose(self, index: int) -> str:
        """Pick the candidate at `index` on the page."""
        candidate = self._shown(index)
        return self._pick(candidate) if candidate else ""

    def turn_page(self, pages: int) -> None:
        if menu := self._menu():
            menu.turn(pages)

    def move_highlight(self, steps: int) -> None:
        if menu := self._menu():
            menu.move(steps)

    def pin(self, index: int) -> None:
        """Always offer this candidate first for these keys."""
        self._mark(index, self.backend.memory.pin)

    def unpin(self, index: int) -> None:
        self._mark(index, lambda keys, candidate: self.backend.memory.restore(keys, candidate.text))

    def is_pinned(self, index: int) -> bool:
        candidate = self._shown(index)
        memory, keys = self.backend.memory, self._typed.keys
        return candidate is not None and memory.is_pinned(keys, simplified(candidate).text)

    def hide(self, index: int) -> None:
        """Never offer this candidate."""
        self._mark(index, lambda keys, candidate: self.backend.memory.hide(candidate))

    def forget(self, index: int) -> None:
        """Drop what was learned about this candidate."""
        self._mark(index, self.backend.memory.forget)

    def set_context(self, text: str) -> None:
        """The text before the cursor. Until it is given, the session follows what was typed."""
        known = self._context.text[-CONTEXT_LENGTH:]
        self._context.set(text)
        if text[-CONTEXT_LENGTH:] != known:
            self._offered = None
            if not (known and text.endswith(known)):  # the cursor has moved
                self._predicted, self._lesson, self._after_digit = None, None, False

    def switch(self, **modes: bool) -> str:
        """Set fields of Modes. Leaving Chinese commits the letters as typed."""
        self._modes = self.modes._replace(**modes)
        self._offered = self._predicted = None
        if self._modes.traditional:
            self.backend.traditional()  # so that no letter waits for it
        return "" if self._modes.chinese else self.commit_as_typed()

    def commit_as_typed(self) -> str:
        """Commit the picks and the letters after them, as Enter does."""
        self._shift_alone, self._predicted = False, None
        return self._commit(self._typed.keys) if self._typed.keys else ""

    def reset(self) -> None:
        """Drop the preedit and the context, as for another text field. The modes stay."""
        self._cancel()
        self._context.set("")
        self._shift_alone = self._after_digit = False
        self._lesson = None

    # Responding to a key

    def _respond(self, key: Key) -> Outcome:
        if self._predicted and (outcome := self._respond_to_prediction(key)):
            return outcome
        character = key.character
        if not character:
            return self._command(key)
        if key.caps_lock or not self._modes.chinese:
            return self._type_directly(key, self.commit_as_typed(), chinese=False)
        if character in _LETTERS:
            return self._insert(_LETTERS[character])
        if not self._typed.keys:
            return self._type_directly(key, "")
        if character == " ":
            return Outcome(True, self.choose(self._offer()[0].highlight))
        if self._belongs_in_keys(key):
            return self._insert(character)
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
            return not chooses or _TAKES_DIGITS.fullmatch(typed.keys) is not None
        if character == ";" and self.backend.scheme.uses_semicolon:
            syllable = typed.keys[: typed.caret].rpartition(SEPARATOR)[2]
            return len(syllable) % 2 == 1
        if typed.picks:
            return False
        # After a Latin word, these go on to a name such as github.com or user_id.
        return starts_address(typed.keys + character) or (
            character in "._/" and self._offer()[0].highlighted().text.lower() == typed.keys.lower()
        )

    def _takes_any_key(self) -> bool:
        typed = self._typed
        return (
            typed.continues_address
            or is_verbatim(typed.keys)
            or is_formula(self.backend, typed.keys)
        )

    def _choose_with(self, key: Key) -> Outcome | None:
        character = key.name
        if character in _DIGITS:
            return Outcome(True, self.choose(int(character) - 1))
        for pair in self._settings.paging_keys:
            if character in pair and not key.keypad:
                self.turn_page(-1 if character == pair[0] else 1)
                return _HANDLED
        if character in "[]":
            whole = self._offer()[0].highlighted()
            text = whole.text[0 if character == "[" else -1]
            return Outcome(True, self._pick(Candidate(text, whole.end)))
        return None

    def _type_directly(self, key: Key, committed: str, chinese: bool = True) -> Outcome:
        """A character outside any composition, after the text that it has `committed`."""
        text = character = key.character
        self._predicted = self._lesson = None  # Backspace would now only delete this character
        if not key.keypad:
            in_number = self._after_digit and character in INSIDE_NUMBERS
            if chinese and self._modes.chinese_punctuation and not in_number:
                text = chinese_mark(character, self._context)
            if self._modes.full_width:
                text = full_width(text)
        if text == character and not committed:
            return _PASSED
        self._context.add(text)
        return Outcome(True, committed + text)

    # Composing

    def _insert(self, key: str) -> Outcome:
        committed = self._commit_front() if self._typed.length >= MAX_KEYS else ""
        self._typed.insert(key)
        self._offered = None
        return Outcome(True, committed) if committed else _HANDLED

    def _commit_front(self) -> str:
        """Make room by committing the picks, or else the words in the first half of the keys."""
        typed, is_address = self._typed, self._takes_any_key()
        keys_after_caret = len(typed.keys) - typed.caret
        if not typed.picks:
            half = len(typed.keys) // 2
            front = Candidate(typed.keys[:half], half)
            if not is_address:
                front = front_half(
                    self.backend, typed.keys, self._before(), self._modes.traditional
                )
            typed.pick(Pick(front.text, (), typed.keys[: front.end]))  # unseen, so not learned
        committed = self._commit()
        self._typed.keys, self._typed.continues_address = typed.keys, is_address
        self._typed.move_caret(len(typed.keys) - keys_after_caret)
        return committed

    def _pick(self, candidate: Candidate) -> str:
        typed = self._typed
        first = self._offer()[0].first() if typed.keys else candidate
        passed_over = None if candidate is first else first.words()
        typed.pick(
            Pick(candidate.text, candidate.words(), typed.keys[: candidate.end], passed_over)
        )
        self._offered = None
        if typed.keys:
            return ""
        committed = self._commit()
        if self._settings.prediction:
            words = predictions(self.backend, self._context.text, self._modes.traditional)
            menu = Menu(iter(list(words)), self._settings.page_size)
            self._predicted = menu if menu.shown() else None
        return committed

    def _accept(self) -> str:
        """Commit the highlighted candidate, and the first for any keys that it leaves."""
        committed = ""
        while self._typed.keys:
            committed = self.choose(self._offer()[0].highlight)
        return committed

    def _commit(self, letters: str = "") -> str:
        typed, lesson = self._typed, None
        if not (letters or self._modes.private) and any(pick.words for pick in typed.picks):
            context = plain_context(self.backend, self._context.text, self._modes.traditional)
            lesson = typed.teach(self.backend.memory, context)
            self.backend.use_memory()
        text = typed.picked_text + (full_width(letters) if self._modes.full_width else letters)
        self._cancel()
        self._context.add(text)
        self._lesson = lesson
        return text

    def _cancel(self) -> None:
        self._typed = Composition()
        self._offered = self._predicted = None

    def _cuts(self) -> list[int]:
        conversion = self.conversion
        ends = [part.end for part in conversion.spelt()] if conversion else []
        return [0, *ends, len(self._typed.keys)]

    def _cut_before(self, caret: int) -> int:
        return max((cut for cut in self._cuts() if cut < caret), default=0)

    def _cut_after(self, caret: int) -> int:
        return min((cut for cut in self._cuts() if cut > caret), default=caret)

    # Candidates

    def _menu(self) -> Menu | None:
        self._follow_backend()
        return self._offer()[0] if self._typed.keys else self._predicted

    def _shown(self, index: int) -> Candidate | None:
        page = menu.shown() if (menu := self._menu()) else ()
        return page[index] if 0 <= index < len(page) else None

    def _mark(self, index: int, change: Callable[[str, Candidate], object]) -> None:
        if candidate := self._shown(index):
            try:
                change(self._typed.keys, simplified(candidate))
            except QiaopinError as error:
                self.backend.notify(str(error))
            self.backend.use_memory()
            self._predicted = None

    def _offer(self) -> tuple[Menu, Conversion | None]:
        if self._offered is None:
            typed = self._typed
            candidates, conversion = (
                as_typed(typed.keys)
                if typed.continues_address
                else offer(
                    self.backend, typed.keys, self._before(), self._modes.traditional, typed.caret
                )
            )
            self._offered = Menu(candidates, self._settings.page_size), conversion
        return self._offered

    def _before(self) -> str:
        return self._context.text[-CONTEXT_LENGTH:] + self._typed.picked_text

    def _follow_backend(self) -> None:
        """A mode that was switched by hand stays so until its own setting changes."""
        if self._revision == self.backend.revision:
            return
        old, new = vars(self._settings), vars(self.backend.settings)
        changed = {name: new[name] for name in Modes._fields if old.get(name) != new.get(name)}
        self._modes = self._modes._replace(**changed)
        self._settings, self._revision = self.backend.settings, self.backend.revision
        self._offered = None
