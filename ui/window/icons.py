"""Line icons, drawn in the theme's colours at whatever scale the screen has."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import qiaopin.data
from qiaopin.ui.window.theme import colours

SIZE = 18

_PATHS = {  # on a square of 18
    "open": "M2.5 14.5v-11h4.5l1.5 2h6v2.5M2.5 14.5l2-6.5h11.5l-2 6.5z",
    "save": "M3 3h9.5L15 5.5V15H3zM6 3v3.5h5V3M5.5 15v-5h7v5",
    "undo": "M6.5 3.5L3 7l3.5 3.5M3 7h8a3.75 3.75 0 010 7.5H8",
    "redo": "M11.5 3.5L15 7l-3.5 3.5M15 7H7a3.75 3.75 0 000 7.5h3",
    "copy": "M6.5 6.5h9v9h-9zM3.5 11.5h-1v-9h9v1",
    "export": "M9 11V2.5M5.75 5.5L9 2.25l3.25 3.25M3 10v5.25h12V10",
    "close": "M5 5l8 8M13 5l-8 8",
    "up": "M4.5 11.5L9 7l4.5 4.5",
    "down": "M4.5 7L9 11.5 13.5 7",
    "remove": "M3 5h12M7 5V2.75h4V5M4.5 5l.75 10.25h7.5L13.5 5M7.5 8v4.5M10.5 8v4.5",
    "words": "M2 8h5.5v6.5H2zM10.5 8H16v6.5h-5.5zM3 4.5h3.5M11.5 5l3.5-1.5",
    "tags": "M2.5 2.5h6l7.25 7.25-6 6L2.5 8.5zM5.9 5.9h.2v.2h-.2z",
    "table": "M2.5 4h13M2.5 9h9M2.5 14h5",
    "why": "M1.5 9h3L7 4h4l2.5 5h3M4.5 9L7 14h4l2.5-5",
    "dictionary": "M3.5 14V4a2 2 0 012-2h9v10.5H5.25a1.75 1.75 0 000 3.5h9.25M7 5.5h4.5",
    "keys": "M1.5 4.5h15v9h-15zM4.5 7.5h.5M7.3 7.5h.5M10.2 7.5h.5M13 7.5h.5M6 10.75h6",
    "settings": "M2.5 5.5h7M13.5 5.5h2M2.5 12.5h2M8.5 12.5h7"
    "M9.5 5.5a2 2 0 104 0 2 2 0 00-4 0M4.5 12.5a2 2 0 104 0 2 2 0 00-4 0",
}
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 18 18"><path d="{path}" fill="none" '
    'stroke="{colour}" stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


def application_icon() -> QIcon:
    return QIcon(str(Path(qiaopin.data.__file__).parent / "icon.svg"))


def line_icon(name: str) -> QIcon:
    icon, chosen = QIcon(), colours()
    for scale in {screen.devicePixelRatio() for screen in QGuiApplication.screens()}:
        icon.addPixmap(_drawn(name, chosen.muted, scale))
        icon.addPixmap(_drawn(name, chosen.accent, scale), QIcon.Mode.Normal, QIcon.State.On)
        icon.addPixmap(_drawn(name, chosen.faint, scale), QIcon.Mode.Disabled)
    return icon


def _drawn(name: str, colour: str, scale: float) -> QPixmap:
    pixmap = QPixmap(round(SIZE * scale), round(SIZE * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    svg = _SVG.format(path=_PATHS[name], colour=colour)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    pixmap.setDevicePixelRatio(scale)
    return pixmap
