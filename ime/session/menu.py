"""A list of candidates with a highlight, made only as far as it is looked at."""

from collections.abc import Iterator
from itertools import islice

from qiaopin.ime.candidates import Candidate


class Menu:
    def __init__(self, candidates: Iterator[Candidate], page_size: int) -> None:
        self._rest = candidates
        self._made: list[Candidate] = []
        self._size = page_size
        self.page = 0
        self.highlight = 0  # on the page

    def shown(self) -> tuple[Candidate, ...]:
        start = self.page * self._size
        self._has(start + self._size)
        return tuple(self._made[start : start + self._size])

    def first(self) -> Candidate:
        self._has(0)
        return self._made[0]

    def highlighted(self) -> Candidate:
        return self.shown()[self.highlight]

    def has_next_page(self) -> bool:
        return self._has((self.page + 1) * self._size)

    def move(self, steps: int) -> None:
        self._go_to(self.page * self._size + self.highlight + steps)

    def turn(self, pages: int) -> None:
        self._go_to((self.page + pages) * self._size)

    def _go_to(self, place: int) -> None:
        if place >= 0 and self._has(place):
            self.page, self.highlight = divmod(place, self._size)

    def _has(self, place: int) -> bool:
        if place >= len(self._made):
            self._made += islice(self._rest, place + 1 - len(self._made))
        return place < len(self._made)
