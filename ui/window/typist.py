"""The window's own input method: it stands between the keyboard and the text fields."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from qiaopin.data.language import _
from qiaopin.ime.session.view import Modes, View
from qiaopin.ui.window.candidate_bar import CandidateBar
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.keyboard import MODIFIER_NAMES, key_of
from qiaopin.ui.window.notices import NoticeBar
from qiaopin.ui.window.preedit import (
    TextField,
    context_of,
    preedit_lines,
    room_beside,
    show_preedit,
)
from qiaopin.ui.window.widgets import popup_menu

if TYPE_CHECKING:
    from qiaopin.ime.converter import Conversion
    from qiaopin.ime.session.session import Session
    from qiaopin.ime.settings import Settings

_Event = QEvent.Type
_NOTHING = View(Modes())
_LEAVE_PREEDIT = MODIFIER_NAMES | {"Other"}
_GLANCES = (
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
    Qt.FocusReason.ActiveWindowFocusReason,
)


class Typist(QObject):
    """Until `start`, keys wait in a queue, and their letters show as a preedit."""

    updated = Signal()  # the view may have changed

    def __init__(self, window: QWidget, notices: NoticeBar) -> None:
        super().__init__(window)
        self.session: Session | None = None
        self.view = _NOTHING
        self.last_conversion: Conversion | None = None  # it outlives the commit
        self.bar = CandidateBar(window)
        self._window = window
        self._notices = notices
        self._field: TextField | None = None  # that has the preedit, or had it last
        self._fields: dict[QObject, TextField] = {}  # by the widget that gets their events
        self._waiting: list[tuple[TextField, QKeyEvent]] | None = []
        self._is_passing_on = False
        self._shown = ""
        self.bar.chosen.connect(self._choose)
        self.bar.paged.connect(self._turn_page)
        self.bar.menu_wanted.connect(self._offer_menu)

    def serve(self, field: TextField) -> None:
        """Type pinyin in this field, which the system's input method then leaves alone."""
        field.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        for surface in (field, field.viewport()) if isinstance(field, Editor) else (field,):
            self._fields[surface] = field
            surface.installEventFilter(self)
        if isinstance(field, Editor):
            field.verticalScrollBar().valueChanged.connect(self._place_bar)

    def start(self, session: Session | None) -> None:
        """Take the keys that waited. With no session, they are typed as they are."""
        self.session = session
        waiting, self._waiting = self._waiting or [], None
        self.refresh()
        for field, event in waiting:
            if not self._take_key(field, event):
                self._pass_on(field, event)

    def stop(self) -> None:
        """Write out what was learned."""
        session, self.session = self.session, None
        if session:
            session.backend.close()

    def apply(self, settings: Settings) -> None:
        if self.session and self.session.backend.settings != settings:
            self.session.backend.apply(settings)
        self.refresh()

    def finish(self) -> None:
        """Commit the preedit as it was typed, before anything else touches the text."""
        if self.session:
            self.refresh(self.session.commit_as_typed())
        elif self._waiting:
            self.start(None)
            self._waiting = []

    def switch(self, mode: str, is_on: bool) -> None:
        if self.session:
            self.refresh(self.session.switch(**{mode: is_on}))

    def refresh(self, committed: str = "") -> None:
        self.view = self.session.view() if self.session else self._waiting_view()
        if self._field and (committed or self.view.preedit or self._shown):
            show_preedit(self._field, self.view, committed)
        self._shown = self.view.preedit
        self.last_conversion = (self.session and self.session.conversion) or self.last_conversion
        self._place_bar()
        for notice in self.session.backend.take_notices() if self.session else ():
            self._notices.warn(notice)
        self.updated.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        field = self._fields.get(watched)  # none once it is being destroyed
        if field is None or self._is_passing_on:
            return False
        if kind in (_Event.KeyPress, _Event.KeyRelease):
            assert isinstance(event, QKeyEvent)
            with self._notices.reporting():
                return self._take_key(field, event)
        elif kind == _Event.ShortcutOverride and self.view.candidates:
            assert isinstance(event, QKeyEvent)
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        elif kind == _Event.InputMethod:
            # Only finished text, as from an emoji picker, is taken from the system.
            assert isinstance(event, QInputMethodEvent)
            if event.commitString():
                self.finish()
                show_preedit(field, self.view, event.commitString())
            return True
        elif kind == _Event.ContextMenu and self.view.preedit and self.bar.isVisible():
            below = self.bar.cells[self.view.highlight].box.bottomLeft()
            self._offer_menu(self.view.highlight, self.bar.mapToGlobal(below))
            return True
        elif kind in (_Event.MouseButtonPress, _Event.Drop) and self.session:
            self.finish()
        elif kind in (_Event.MouseButtonPress, _Event.MouseMove) and self._waiting and self._shown:
            return True  # the caret stays where the waiting keys belong
        elif kind == _Event.FocusOut and self.session:
            assert isinstance(event, QFocusEvent)
            # A glance at a menu or another window does not end the composition.
            if QApplication.focusWidget() and event.reason() not in _GLANCES:
                self.finish()
        elif kind == _Event.Resize:
            self._place_bar()
        return False

    def _take_key(self, field: TextField, event: QKeyEvent) -> bool:
        if field is not self._field and event.type() == _Event.KeyPress:
            if self.session:
                self.finish()
            elif self._field and self._shown:
                show_preedit(self._field, _NOTHING)
            self._field = field
        if self._waiting is not None:
            return self._keep(field, event)
        session, key = self.session, key_of(event)
        if session is None:
            return False
        if event.type() == _Event.KeyRelease:
            outcome = session.release(key)
            if key.name == "Shift":
                self.refresh(outcome.committed)
            return False
        if not session.composing:
            session.set_context(context_of(field))
        outcome = session.press(key)
        committed = outcome.committed
        if not outcome.handled and session.composing and key.name not in _LEAVE_PREEDIT:
            committed += session.commit_as_typed()  # the field may paste, undo or move its caret
        self.refresh(committed)
        return outcome.handled

    def _keep(self, field: TextField, event: QKeyEvent) -> bool:
        assert self._waiting is not None
        key = key_of(event)
        if not self._waiting and not key.character and key.name != "Shift":
            return False  # moving about and deleting need not wait
        self._waiting.append((field, event.clone()))
        self.refresh()
        return True

    def _waiting_view(self) -> View:
        text = ""
        for _field, event in self._waiting or ():
            if event.type() == _Event.KeyPress:
                key = key_of(event)
                text = text[:-1] if key.name == "Backspace" else text + key.character
        return View(Modes(), text, len(text))

    def _pass_on(self, field: TextField, event: QKeyEvent) -> None:
        self._is_passing_on = True
        QApplication.sendEvent(field, event)
        self._is_passing_on = False

    def _place_bar(self) -> None:
        if self._field and self.view.candidates:
            lines = preedit_lines(self._field, self.view, self._window)
            self.bar.present(self.view, lines, room_beside(self._field, self._window))
        else:
            self.bar.hide()

    def _choose(self, place: int) -> None:
        if self.session:
            self.refresh(self.session.choose(place))

    def _turn_page(self, pages: int) -> None:
        if self.session:
            self.session.turn_page(pages)
            self.refresh()

    def _offer_menu(self, place: int, point: QPoint) -> None:
        if not (session := self.session) or not session.composing:
            return
        menu = popup_menu(self._window)
        for title, act in (
            (_("Unpin"), session.unpin)
            if session.is_pinned(place)
            else (_("Pin to the first place"), session.pin),
            (_("Hide this candidate"), session.hide),
            (_("Forget what was learned"), session.forget),
        ):
            menu.addAction(title).triggered.connect(partial(self._act, partial(act, place)))
        menu.popup(point)

    def _act(self, act: Callable[[], object]) -> None:
        with self._notices.reporting():
            act()
        self.refresh()
