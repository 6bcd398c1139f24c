"""Key scripts, such as `nihao{Space}`, and a text field to replay them into."""

import re
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ime.session.keys import NAMED_KEYS, Key
from qiaopin.ime.session.session import Session

_STEP = re.compile(r"\{(\{|[^{}]+|\})\}|(.)", re.DOTALL)
_NAMES = {name.lower(): name for name in NAMED_KEYS} | {"return": "Enter", "escape": "Esc"}
_MODIFIERS = {"ctrl": "ctrl", "shift": "shift", "alt": "alt", "keypad": "keypad"}
_CONTROLS = {" ": "Space", "\n": "Enter", "\t": "Tab"}
_PICK = "pick:"


class Shown(NamedTuple):
    committed: str  # all that the field holds
    preedit: str
    candidates: list[str]  # the current page


class TextField:
    """Does with committed text and unhandled keys what an application would."""

    def __init__(self) -> None:
        self._before: list[str] = []
        self._after: list[str] = []  # the nearest to the cursor last

    @property
    def text(self) -> str:
        return "".join(self._before + self._after[::-1])

    def insert(self, text: str) -> None:
        self._before += text

    def press(self, key: Key) -> None:
        if key.ctrl or key.alt:
            return
        self.insert(key.character or {"Enter": "\n", "Tab": "\t"}.get(key.name, ""))
        if key.name in ("Backspace", "Delete"):
            del (self._before if key.name == "Backspace" else self._after)[-1:]
        elif key.name in ("Left", "Home"):
            _move(self._before, self._after, whole_line=key.name == "Home")
        elif key.name in ("Right", "End"):
            _move(self._after, self._before, whole_line=key.name == "End")


def _move(source: list[str], target: list[str], whole_line: bool) -> None:
    if source and not whole_line:
        target.append(source.pop())
    while source and whole_line and source[-1] != "\n":
        target.append(source.pop())


def parse_script(script: str) -> list[Key | str]:
    """The keys, and the text of each `{Pick:…}`."""
    return [
        _named_step(name) if name else Key(_CONTROLS.get(character, character))
        for name, character in _STEP.findall(script)
    ]


def _named_step(written: str) -> Key | str:
    if written.lower().startswith(_PICK):
        return written[len(_PICK) :]
    *held, name = re.split(r"\+(?=.)", written)
    held = [modifier.lower() for modifier in held]
    if not (len(name) == 1 or name.lower() in _NAMES) or not _MODIFIERS.keys() >= set(held):
        message = _("{name} is not a key like {examples}.")
        examples = "{Space}, {Ctrl+Delete}, {Pick:你好}"
        raise QiaopinError(message.format(name=f"{{{written}}}", examples=examples))
    return Key(_NAMES.get(name.lower(), name), **{_MODIFIERS[modifier]: True for modifier in held})


def replay(session: Session, script: str) -> Shown:
    """Type the script into an empty field."""
    field, caps_lock = TextField(), False
    for step in parse_script(script):
        if isinstance(step, str):
            field.insert(_pick(session, step))
            continue
        caps_lock ^= step.name == "CapsLock"
        if caps_lock:
            step = step._replace(
                caps_lock=True, name=step.character.strip().swapcase() or step.name
            )
        handled, committed = session.press(step)
        field.insert(committed)
        if not handled:
            field.press(step)
        field.insert(session.release(step).committed)
    view = session.view()
    return Shown(field.text, view.preedit, [candidate.text for candidate in view.candidates])


def _pick(session: Session, text: str) -> str:
    session.turn_page(-session.view().page)
    while True:
        view = session.view()
        texts = [candidate.text for candidate in view.candidates]
        if text in texts:
            return session.choose(texts.index(text))
        if not view.has_next_page:
            message = _("{text} is not among the candidates for {keys!r}.")
            raise QiaopinError(message.format(text=text, keys=view.preedit))
        session.turn_page(1)
