"""One text field's composition and its candidates, with a verb for each thing a user can do."""

from collections.abc import Callable

from qiaopin.data.errors import QiaopinError
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.ime import offers
from qiaopin.ime.backend import Backend
from qiaopin.ime.candidates import Candidate
from qiaopin.ime.converter import Conversion
from qiaopin.ime.personal.memory import Lesson
from qiaopin.ime.session.composition import Composition, Pick
from qiaopin.ime.session.context import Context
from qiaopin.ime.session.menu import Menu
from qiaopin.ime.session.preedit import shown_keys
from qiaopin.ime.session.punctuation import full_width
from qiaopin.ime.session.view import Modes, View
from qiaopin.ime.settings import Settings
from qiaopin.ime.sources.addresses import awaits_domain, is_verbatim
from qiaopin.ime.traditional import simplified


class Composer:
    """The methods that return text have committed it. An `index` is a place on the page."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._modes = Modes()
        self._settings = Settings()
        self._revision = 0
        self._context = Context()
        self._typed = Composition()
        self._offered: tuple[Menu, Conversion | None] | None = None  # made when first looked at
        self._predicted: Menu | None = None
        self._lesson: Lesson | None = None  # of the commit just made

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
        keys, caret = typed.keys, typed.caret
        if keys and (conversion := self._offer()[1]):
            keys, caret = shown_keys(conversion, caret)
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
            bool(keys) and not self._takes_digits(),
        )

    def choose(self, index: int) -> str:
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
        if self._typed.keys:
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
        """The text before the cursor. Until it is given, what was typed here stands for it."""
        before = self._before()
        if self._context.set(text):
            self._predicted = self._lesson = None
        if self._before() != before:
            self._offered = None

    def switch(self, **modes: bool) -> str:
        """Set fields of Modes. Leaving Chinese commits the letters as typed."""
        self._modes = self.modes._replace(**modes)
        self._offered = self._predicted = None
        if self._modes.traditional:
            self.backend.traditional()  # so that no letter waits for it
        return "" if self._modes.chinese else self.commit_as_typed()

    def commit_as_typed(self) -> str:
        """Commit the picks and the letters after them, as Enter does."""
        self._predicted = None
        return self._commit(self._typed.keys) if self._typed.keys else ""

    def reset(self) -> None:
        """Drop the preedit and the context, as for another text field. The modes stay."""
        self._cancel()
        self._context, self._lesson = Context(), None

    def _insert(self, key: str) -> str:
        if not self._typed.keys:
            self._typed.continues_address = awaits_domain(self._context.text)
        committed = self._commit_front() if self._typed.length >= MAX_KEYS else ""
        self._typed.insert(key)
        self._offered = None
        return committed

    def _takes_any_key(self) -> bool:
        """Whether digits and marks go into the keys, as they do in an address or a formula."""
        keys = self._typed.keys
        return (
            self._typed.continues_address
            or is_verbatim(keys)
            or offers.is_formula(self.backend, keys)
        )

    def _takes_digits(self) -> bool:
        """They also follow capitals, as in A4, another digit, and a formula's prefix."""
        keys = self._typed.keys
        if keys.isupper() or keys[-1].isdigit():
            return True
        return self._takes_any_key() or offers.is_formula(self.backend, keys + "0")

    def _commit_front(self) -> str:
        """Make room by committing the picks, or else the words in the first half of the keys."""
        typed, is_address = self._typed, self._takes_any_key()
        keys, keys_after_caret = typed.keys, len(typed.keys) - typed.caret
        if not typed.picks:
            if is_address:
                front = Candidate(keys[: len(keys) // 2], len(keys) // 2)
            else:
                front = offers.front_half(
                    self.backend, keys, self._before(), self._modes.traditional
                )
            typed.pick(Pick(front.text, (), keys[: front.end]))  # nobody chose it: learn nothing
        committed = self._commit()
        self._lesson = None
        self._typed.keys, self._typed.continues_address = typed.keys, is_address
        self._typed.move_caret(len(typed.keys) - keys_after_caret)
        return committed

    def _pick(self, candidate: Candidate) -> str:
        typed = self._typed
        first = self._offer()[0].first() if typed.keys else candidate
        passed_over = None if candidate is first else first.words()
        keys = typed.keys[: candidate.end]
        typed.pick(Pick(candidate.text, candidate.words(), keys, passed_over))
        self._offered = None
        if typed.keys:
            return ""
        committed = self._commit()
        if self._settings.prediction:
            words = offers.predictions(self.backend, self._context.text, self._modes.traditional)
            self._predicted = Menu(iter(words), self._settings.page_size) if words else None
        return committed

    def _accept(self) -> str:
        """Commit the highlighted candidate, and the first for any keys that it leaves."""
        committed = ""
        while self._typed.keys:
            committed = self._pick(self._offer()[0].highlighted())
        return committed

    def _commit(self, letters: str = "") -> str:
        typed, self._lesson = self._typed, None
        if not (letters or self._modes.private) and any(pick.words for pick in typed.picks):
            context = offers.plain_context(
                self.backend, self._context.text, self._modes.traditional
            )
            self._lesson = typed.teach(self.backend.memory, context)
            self.backend.use_memory()
        text = typed.picked_text + (full_width(letters) if self._modes.full_width else letters)
        self._cancel()
        self._context.add(text)
        return text

    def _settle_lesson(self, take_back: bool) -> None:
        lesson, self._lesson = self._lesson, None
        if lesson and take_back:
            self.backend.memory.unlearn(lesson)
            self.backend.use_memory()

    def _cancel(self) -> None:
        self._typed = Composition()
        self._offered = self._predicted = None

    def _mark(self, index: int, change: Callable[[str, Candidate], object]) -> None:
        if candidate := self._shown(index):
            try:
                change(self._typed.keys, simplified(candidate))
            except QiaopinError as error:
                self.backend.notify(str(error))
            self.backend.use_memory()
            self._predicted = None

    def _shown(self, index: int) -> Candidate | None:
        page = menu.shown() if (menu := self._menu()) else ()
        return page[index] if 0 <= index < len(page) else None

    def _menu(self) -> Menu | None:
        self._follow_backend()
        return self._offer()[0] if self._typed.keys else self._predicted

    def _offer(self) -> tuple[Menu, Conversion | None]:
        if self._offered is None:
            keys, caret, traditional = self._typed.keys, self._typed.caret, self._modes.traditional
            if self._typed.continues_address:
                offer = offers.as_typed(keys)
            else:
                offer = offers.offer(self.backend, keys, self._before(), traditional, caret)
            self._offered = Menu(offer.candidates, self._settings.page_size), offer.conversion
        return self._offered

    def _before(self) -> str:
        return self._context.text[-offers.CONTEXT_LENGTH :] + self._typed.picked_text

    def _follow_backend(self) -> None:
        """A mode that was switched by hand stays so until its own setting changes."""
        if self._revision == self.backend.revision:
            return
        old, new = vars(self._settings), vars(self.backend.settings)
        changed = {name: new[name] for name in Modes._fields if old.get(name) != new.get(name)}
        self._modes = self._modes._replace(**changed)
        self._settings, self._revision = self.backend.settings, self.backend.revision
        self._offered = None
