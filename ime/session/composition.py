"""The keys being typed, the picks made among them, and the caret."""

from typing import NamedTuple

from qiaopin.ime.candidates import Word
from qiaopin.ime.personal.memory import Choice, Lesson, Memory


class Pick(NamedTuple):
    text: str  # as it will be committed
    words: tuple[Word, ...]  # in simplified characters; none if there is nothing to learn
    keys: str
    passed_over: tuple[Word, ...] | None = None  # the first candidate's words, if this was another


class Composition:
    """Picks bind the front of what was typed; `keys` are the rest."""

    def __init__(self) -> None:
        self.picks: list[Pick] = []
        self.keys = ""
        self.caret = 0  # in the keys
        self.continues_address = False  # the front of an overlong address has been committed
        self._edited = False  # since the last pick

    @property
    def picked_text(self) -> str:
        return "".join([pick.text for pick in self.picks]) if self.picks else ""

    @property
    def length(self) -> int:
        return len(self.keys) + sum([len(pick.keys) for pick in self.picks])

    def insert(self, key: str) -> None:
        self.keys = self.keys[: self.caret] + key + self.keys[self.caret :]
        self.caret += 1
        self._edited = True

    def delete(self, start: int, end: int) -> None:
        self.keys, self.caret = self.keys[:start] + self.keys[end:], start
        self._edited = True
        if not self.keys and self.picks:
            self.undo_pick()

    def backspace(self, start: int) -> None:
        """Undo the pick just made or just before the caret, or else delete back to `start`."""
        if self.picks and (not self.caret or not self._edited):
            self.undo_pick()
        else:
            self.delete(max(start, 0), self.caret)

    def move_caret(self, place: int) -> None:
        self.caret = min(max(place, 0), len(self.keys))
        self._edited = True

    def pick(self, pick: Pick) -> None:
        self.picks.append(pick)
        self.keys = self.keys[len(pick.keys) :]
        self.caret = len(self.keys)
        self._edited = False

    def undo_pick(self) -> None:
        self.keys = self.picks.pop().keys + self.keys
        self.caret = len(self.keys)

    def teach(self, memory: Memory, context: str) -> Lesson:
        """Have `memory` learn the picks, which were made after `context`."""
        choices, keys = [], ""
        for pick in self.picks:
            start = len(keys)
            words = [w._replace(start=start + w.start, end=start + w.end) for w in pick.words]
            choices.append(Choice(tuple(words), pick.passed_over is not None))
            keys += pick.keys
        return memory.learn(context, keys, choices, self.picks[0].passed_over or ())
