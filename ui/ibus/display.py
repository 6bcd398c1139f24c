"""What the application and the desktop's panel show, as the signals that bring it up to date."""

from typing import Any

from jeepney import DBusAddress, Message, new_signal

from qiaopin.data.language import N_, _, current_language
from qiaopin.ime.session.view import Modes, View
from qiaopin.ui.ibus import values
from qiaopin.ui.ibus.names import LANGUAGE_SWITCH

SETTINGS_ENTRY = "settings"
TOGGLES = {  # field of Modes: its title, and its symbols when off and on
    "chinese_punctuation": (N_("Chinese punctuation"), ".。"),
    "full_width": (N_("Full-width letters"), "半全"),
    "traditional": (N_("Traditional characters"), "简繁"),
    "private": (N_("Private: learn nothing"), "学隐"),
}
# IBus itself then commits the preedit to the field that is losing the focus. Our own commit
# would come too late, and land in the next one.
_COMMIT_ON_FOCUS_OUT = 1


class Display:
    def __init__(self, path: str) -> None:
        self._address = DBusAddress(path, interface="org.freedesktop.IBus.Engine")
        self._signals: list[Message] = []
        self._panel: tuple[Modes, str] | None = None
        self.assume_blank()

    @property
    def preedit(self) -> str:
        return self._preedit[0]

    def take_signals(self) -> list[Message]:
        signals, self._signals = self._signals, []
        return signals

    def assume_blank(self) -> None:
        """The daemon clears everything as the focus moves."""
        self._preedit, self._heading = ("", 0), ""
        self._page: tuple[object, ...] = ()
        self._panel = None

    def commit(self, text: str) -> None:
        if text:
            self.show_preedit("", 0)  # or a reset that the commit sets off would commit it too
            self._emit("CommitText", "v", values.text(text))

    def ask_for_context(self) -> None:
        self._emit("RequireSurroundingText", None)

    def show_preedit(self, text: str, caret: int) -> None:
        if (text, caret) != self._preedit:
            self._preedit = text, caret
            shown = values.underlined(text), caret, bool(text), _COMMIT_ON_FOCUS_OUT
            self._emit("UpdatePreeditText", "vubu", *shown)

    def show_heading(self, text: str) -> None:
        """The line above the candidates."""
        if text != self._heading:
            self._heading = text
            self._emit("UpdateAuxiliaryText", "vb", values.text(text), bool(text))

    def show_candidates(self, view: View, vertical: bool) -> None:
        has_other_pages = view.page > 0 or view.has_next_page
        page = view.candidates and (view.candidates, view.highlight, has_other_pages, view.numbered)
        if page == self._page:
            return
        self._page = page
        if not page:
            self._emit("HideLookupTable", None)
            return
        table = values.lookup_table(
            [values.noted(candidate.text, candidate.note) for candidate in view.candidates],
            view.highlight,
            has_other_pages=has_other_pages,
            numbered=view.numbered,
            vertical=vertical,
        )
        self._emit("UpdateLookupTable", "vb", table, True)

    def show_modes(self, modes: Modes) -> None:
        before, self._panel = self._panel, (modes, current_language())
        if before is None:
            self._emit("RegisterProperties", "v", values.menu(_menu_entries(modes)))
        elif before != self._panel:
            for entry in _menu_entries(modes):
                self._emit("UpdateProperty", "v", entry)

    def _emit(self, name: str, signature: str | None, *body: Any) -> None:
        self._signals.append(new_signal(self._address, name, signature, body))


def _menu_entries(modes: Modes) -> list[values.Variant]:
    title = _("Switch to English") if modes.chinese else _("Switch to Chinese")
    entries = [values.menu_entry(LANGUAGE_SWITCH, title, "英中"[modes.chinese])]
    for mode, (title, symbols) in TOGGLES.items():
        is_on = getattr(modes, mode)
        entries.append(values.menu_entry(mode, _(title), symbols[is_on], is_on))
    return [*entries, values.menu_entry(SETTINGS_ENTRY, _("Open the settings"), "⚙")]
