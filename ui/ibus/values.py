"""IBus's objects as D-Bus variants. Each starts with its type's name and its attachments."""

from collections.abc import Iterable
from typing import Any

Variant = tuple[str, tuple[Any, ...]]

_UNDERLINE, _FOREGROUND = 1, 2
_GREY = 0x888888  # readable on light and dark panels
_BUTTON, _TOGGLE = 0, 1


def text(content: str, *attributes: Variant) -> Variant:
    attribute_list: Variant = "(sa{sv}av)", ("IBusAttrList", {}, list(attributes))
    return "(sa{sv}sv)", ("IBusText", {}, content, attribute_list)


def underlined(content: str) -> Variant:
    return text(content, _attribute(_UNDERLINE, 1, 0, len(content)))


def noted(content: str, note: str) -> Variant:
    if not note:
        return text(content)
    whole = f"{content} {note}"
    return text(whole, _attribute(_FOREGROUND, _GREY, len(content), len(whole)))


def lookup_table(
    page: list[Variant], highlight: int, *, has_other_pages: bool, numbered: bool, vertical: bool
) -> Variant:
    """One page. A blank beyond it, in a table that wraps round, keeps the paging buttons live."""
    candidates = [*page, text("")] if has_other_pages else page
    labels = [] if numbered else [text(" ")] * len(page)  # panels put digits for empty ones
    layout = len(page), highlight, True, has_other_pages, int(vertical)
    return "(sa{sv}uubbiavav)", ("IBusLookupTable", {}, *layout, candidates, labels)


def menu_entry(key: str, label: str, symbol: str, checked: bool | None = None) -> Variant:
    """A toggle or, with no `checked`, a button."""
    kind = _BUTTON if checked is None else _TOGGLE
    icon, tooltip, sensitive, visible = "", text(label), True, True
    fields = key, kind, text(label), icon, tooltip, sensitive, visible, int(bool(checked))
    return "(sa{sv}suvsvbbuvv)", ("IBusProperty", {}, *fields, menu([]), text(symbol))


def menu(entries: Iterable[Variant]) -> Variant:
    return "(sa{sv}av)", ("IBusPropList", {}, list(entries))


def content_of(variant: Variant) -> str:
    """The string in an IBusText."""
    return str(variant[1][2])


def _attribute(kind: int, value: int, start: int, end: int) -> Variant:
    return "(sa{sv}uuuu)", ("IBusAttribute", {}, kind, value, start, end)
