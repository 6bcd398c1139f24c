"""The engine: IBus's calls as a session's verbs. It imports no models, so it starts at once."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qiaopin.ime.session.view import Modes, View
from qiaopin.ui.desktop.launch import qiaopin_command
from qiaopin.ui.ibus import values
from qiaopin.ui.ibus.display import SETTINGS_ENTRY, TOGGLES, Display
from qiaopin.ui.ibus.fields import Fields
from qiaopin.ui.ibus.keyboard import RELEASE, key_of
from qiaopin.ui.ibus.loader import Loader
from qiaopin.ui.ibus.names import LANGUAGE_SWITCH

if TYPE_CHECKING:
    from qiaopin.ime.session.session import Session

# IBusInputPurpose and IBusInputHints
_DIGITS, _NUMBER, _PHONE, _PASSWORD, _PIN = 2, 3, 4, 8, 9
_PRIVATE_HINT, _HIDDEN_TEXT_HINT = 1 << 11, 1 << 12
_LEFT_BUTTON = 1


class Engine:
    def __init__(self, path: str, loader: Loader) -> None:
        self.display = Display(path)
        self._loader = loader
        self._fields = Fields()
        self._has_focus = False
        # IBus tells us these only when they change, so they outlast the focus.
        self._stands_aside = self._is_private = False
        self._notice = ""
        self._settings_dialog: subprocess.Popen[bytes] | None = None
        self.methods: dict[str, Callable[..., Any]] = {
            "ProcessKeyEvent": self._process_key,
            "FocusIn": self._focus_in,
            "FocusInId": self._focus_in,
            "FocusOut": self._focus_out,
            "FocusOutId": self._focus_out,
            "Reset": lambda: self._fields.focused.reset(),
            "SetSurroundingText": self._set_surrounding_text,
            "Set": self._set_property,
            "PropertyActivate": self._activate,
            "CandidateClicked": self._click,
            "PageUp": lambda: self._with_session(lambda session: session.turn_page(-1)),
            "PageDown": lambda: self._with_session(lambda session: session.turn_page(1)),
            "CursorUp": lambda: self._with_session(lambda session: session.move_highlight(-1)),
            "CursorDown": lambda: self._with_session(lambda session: session.move_highlight(1)),
        }

    def redraw(self) -> None:
        switchboard = self._loader.switchboard
        if not (switchboard and self._has_focus):
            return
        session = self._session()
        view = session.view() if session else View(switchboard.modes)
        if view.preedit:
            self._notice = " ".join(switchboard.backend.take_notices()) or self._notice
        else:
            self._notice = ""
        self.display.show_preedit(*(_as_typed(view, session) if session else ("", 0)))
        self.display.show_heading(f"{view.preedit}  {self._notice}".strip())
        self.display.show_candidates(view, switchboard.backend.settings.vertical)
        self.display.show_modes(view.modes)

    def forget_field(self) -> None:
        """Go on with a new session."""
        self._fields.forget_focused()

    def recover(self) -> None:
        """After a fault, keep the letters on screen."""
        self.forget_field()
        self.display.commit(self.display.preedit)
        self.display.show_heading("")
        self.display.show_candidates(View(Modes()), vertical=False)

    def _process_key(self, keysym: int, keycode: int, state: int) -> bool:
        if self._stands_aside:
            return False
        self._loader.wait()  # later keys queue behind this one
        session = self._session()
        if session is None:
            self.display.show_heading(self._loader.excuse)
            return False
        key, before = key_of(keysym, state), session.modes
        handled, committed = session.release(key) if state & RELEASE else session.press(key)
        self.display.commit(committed)
        if session.modes != before:
            changes = set(session.modes._asdict().items()) - set(before._asdict().items())
            self._switch(**dict(changes))
        return handled

    def _focus_in(self, input_context: str = "", client: str = "") -> None:
        # Having learned that we take FocusInId, the daemon may repeat its first FocusIn.
        if self._has_focus and not self._fields.focused.client:
            self._fields.focused.client = client
            return
        self._has_focus = True
        self._fields.enter(input_context, client)
        self.display.assume_blank()
        if self._loader.switchboard:
            self._loader.switchboard.backend.refresh()
        if not self._stands_aside:
            self.display.ask_for_context()

    def _focus_out(self, input_context: str = "") -> None:
        self._has_focus = False
        self.display.assume_blank()
        self._fields.leave(input_context)

    def _set_surrounding_text(self, text: values.Variant, cursor: int, anchor: int) -> None:
        if not self._stands_aside:
            self._fields.focused.report(values.content_of(text)[: min(cursor, anchor)])

    def _set_property(self, interface: str, name: str, value: values.Variant) -> None:
        if name != "ContentType":
            return
        purpose, hints = value[1]
        stood_aside = self._stands_aside
        is_secret = purpose in (_PASSWORD, _PIN) or bool(hints & _HIDDEN_TEXT_HINT)
        self._stands_aside = is_secret or purpose in (_DIGITS, _NUMBER, _PHONE)
        self._is_private = bool(hints & _PRIVATE_HINT)
        if self._stands_aside:
            self.forget_field()
        elif stood_aside:
            self.display.ask_for_context()

    def _activate(self, entry: str, state: int) -> None:
        if entry == SETTINGS_ENTRY:
            self._open_settings()
        elif entry in TOGGLES:
            self._switch(**{entry: bool(state)})
        elif entry == LANGUAGE_SWITCH and self._loader.switchboard:
            self._switch(chinese=not self._loader.switchboard.modes.chinese)

    def _click(self, index: int, button: int, state: int) -> None:
        if button == _LEFT_BUTTON:
            self._with_session(lambda session: self.display.commit(session.choose(index)))

    def _switch(self, **modes: bool) -> None:
        self._loader.wait()
        if self._loader.switchboard:
            self._loader.switchboard.switch(**modes)

    def _open_settings(self) -> None:
        if self._settings_dialog is None or self._settings_dialog.poll() is not None:
            command = qiaopin_command("settings")
            self._settings_dialog = subprocess.Popen(command, start_new_session=True)

    def _with_session(self, action: Callable[[Session], None]) -> None:
        if session := self._session():
            action(session)

    def _session(self) -> Session | None:
        """The focused field's, in the shared modes; none while loading or standing aside."""
        switchboard, field = self._loader.switchboard, self._fields.focused
        if switchboard is None or self._stands_aside:
            return None
        session = field.session or field.open_session(switchboard.backend)
        modes = switchboard.modes._replace(private=True) if self._is_private else switchboard.modes
        if session.modes != modes:
            self.display.commit(session.switch(**modes._asdict()))
        return session


def _as_typed(view: View, session: Session) -> tuple[str, int]:
    """The preedit and its caret without gaps or corrections, since a change of focus commits it."""
    conversion = session.conversion
    if conversion is None:
        return view.preedit, view.caret
    text = view.preedit[: view.picked] + conversion.keys
    if view.caret == len(view.preedit):
        return text, len(text)
    return text, view.caret - view.preedit.count(" ", view.picked, view.caret)
