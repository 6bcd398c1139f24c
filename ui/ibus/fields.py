"""The text fields that the engine has typed into. Each has a session, and so its own context."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qiaopin.ime.backend import Backend
    from qiaopin.ime.session.session import Session

_REMEMBERED = 32
_REPORT_KEPT = 2000  # characters; some applications report a whole document
# These clients make an input context for each field or program. Any other, such as a Wayland
# compositor, may pass every application through a single one.
_QT = "QIBusInputContext"
_ONE_APPLICATION = ("gtk", _QT, "xim")


@dataclass
class Field:
    client: str = ""
    reported: str = ""  # the text before the cursor, as the application last gave it
    session: Session | None = None  # made when first needed

    def open_session(self, backend: Backend) -> Session:
        from qiaopin.ime.session.session import Session

        self.session = Session(backend)
        self.session.set_context(self.reported)
        return self.session

    def report(self, text: str) -> None:
        self.reported = text[-_REPORT_KEPT:]
        # The text cannot change under a preedit, but some programs report the preedit as text.
        if self.session and not self.session.composing:
            self.session.set_context(self.reported)

    def reset(self) -> None:
        """The cursor may have moved. IBus repeats no report, so the last one stands."""
        if self.session:
            self.session.reset()
            self.session.set_context(self.reported)


class Fields:
    def __init__(self) -> None:
        self.focused = Field()
        self._left: dict[str, Field] = {}  # by input context, the longest unused first

    def enter(self, input_context: str, client: str) -> None:
        self.focused = self._left.pop(input_context, Field(client))

    def leave(self, input_context: str) -> None:
        field, self.focused = self.focused, Field()
        if field.client.startswith(_ONE_APPLICATION):
            # Others have committed the preedit by now. Qt resets us when it does, but it notices
            # a new window too late, when the daemon has wiped the preedit: that one we keep.
            if field.session and field.client != _QT:
                field.session.commit_as_typed()
            self._left[input_context] = field
        if len(self._left) > _REMEMBERED:
            del self._left[next(iter(self._left))]

    def forget_focused(self) -> None:
        self.focused = Field(self.focused.client)
