"""Colours and fonts, light and dark."""

from functools import cache
from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette, QRawFont
from PySide6.QtWidgets import QApplication, QToolTip

STYLE_FOLDER = Path(__file__).parent / "style"

# Each draws hanzi in their mainland forms, which a system's default font may not.
_FAMILIES = (
    "PingFang SC",
    "Microsoft YaHei UI",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
)
_LATIN_FAMILIES = ("Noto Sans", "Liberation Sans", "DejaVu Sans", "Arial")
INTERFACE_PIXELS = 13


class Colours(NamedTuple):
    is_dark: bool
    frame: str  # behind menus, the rail and the status bar
    panel: str
    paper: str  # behind the user's text
    raised: str  # what floats: menus and the candidate bar
    wash: str  # under the pointer, and behind a word
    line: str
    edge: str  # of a control
    ink: str
    muted: str
    faint: str  # what is disabled
    accent: str
    accent_wash: str
    on_accent: str
    selection: str
    warning: str
    warning_wash: str


LIGHT = Colours(
    is_dark=False,
    frame="#f4f2ee",
    panel="#faf9f6",
    paper="#ffffff",
    raised="#ffffff",
    wash="#edeae4",
    line="#e4e0d9",
    edge="#d2cdc4",
    ink="#25221e",
    muted="#6b655c",
    faint="#b5afa5",
    accent="#bd3a26",
    accent_wash="#fbeae5",
    on_accent="#ffffff",
    selection="#f8d8ce",
    warning="#7d5100",
    warning_wash="#fdf1d3",
)
DARK = Colours(
    is_dark=True,
    frame="#191817",
    panel="#1e1d1c",
    paper="#242321",
    raised="#302e2c",
    wash="#33312e",
    line="#33312e",
    edge="#4a4743",
    ink="#ece8e1",
    muted="#a8a196",
    faint="#6a655e",
    accent="#f4866c",
    accent_wash="#3f2923",
    on_accent="#22110d",
    selection="#633529",
    warning="#f0c674",
    warning_wash="#3b311a",
)

_current = LIGHT


def colours() -> Colours:
    return _current


def use_theme(name: str) -> None:
    """Switch every window to "light" or "dark", or follow the "system"."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(_interface_font())
        QToolTip.setFont(pinyin_font(INTERFACE_PIXELS))
    elif chosen is _current:
        return
    _current = chosen
    application.setPalette(_palette(chosen))
    sheet = Template((STYLE_FOLDER / "window.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(chosen._asdict(), folder=STYLE_FOLDER.as_posix()))


def font(pixels: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    sized = QApplication.font()
    sized.setPixelSize(round(pixels))
    sized.setWeight(weight)
    return sized


def pinyin_font(pixels: float) -> QFont:
    """WenQuanYi Micro Hei claims to have ǎ and its kin, but draws nothing for them."""
    sized = font(pixels)
    families = filter(QFontDatabase.hasFamily, [sized.family(), *_LATIN_FAMILIES])
    sized.setFamilies([next(filter(_draws_tones, families), sized.family()), sized.family()])
    return sized


@cache
def _draws_tones(family: str) -> bool:
    face = QRawFont.fromFont(QFont(family))
    glyphs = face.glyphIndexesForString("ǎǚ")
    return all(glyph and not face.pathForGlyph(glyph).isEmpty() for glyph in glyphs)


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def tint(hue: int | None) -> tuple[QColor, QColor]:
    """A background of this hue in degrees, or a grey one, and an ink that reads well on it."""
    if hue is None:
        return QColor(_current.wash), QColor(_current.muted)
    if _current.is_dark:
        return QColor.fromHsl(hue, 75, 54), QColor.fromHsl(hue, 180, 200)
    return QColor.fromHsl(hue, 190, 232), QColor.fromHsl(hue, 170, 62)


def _interface_font() -> QFont:
    chosen = QApplication.font()
    if family := next(filter(QFontDatabase.hasFamily, _FAMILIES), None):
        chosen.setFamily(family)
    chosen.setPixelSize(INTERFACE_PIXELS)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.frame))
    for colour, roles in (
        (chosen.frame, [role.Window]),
        (chosen.paper, [role.Base]),
        (chosen.panel, [role.AlternateBase]),
        (chosen.raised, [role.Button, role.ToolTipBase]),
        (chosen.ink, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (chosen.ink, [role.HighlightedText]),
        (chosen.muted, [role.PlaceholderText]),
        (chosen.selection, [role.Highlight]),
        (chosen.accent, [role.Accent, role.Link]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
