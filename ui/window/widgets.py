"""Small parts that follow the language and the theme, which may change while they are shown."""

import html
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from qiaopin.data.language import _
from qiaopin.ui.window import icons

Part = TypeVar("Part", bound=QObject)
STRETCH = None

_SOURCES = "sources"
_ICON = "line_icon"


def worded(part: Part, **sources: str) -> Part:
    """Set Qt properties, such as text or toolTip, to these messages in the user's language."""
    part.setProperty(_SOURCES, (part.property(_SOURCES) or {}) | sources)
    _translate(part)
    return part


def source_of(part: QObject, name: str) -> str:
    return str(part.property(_SOURCES)[name])


def with_icon(part: Part, name: str) -> Part:
    part.setProperty(_ICON, name)
    _draw_icon(part)
    return part


def refresh_parts() -> None:
    """After a change of language or theme. A widget with other texts handles LanguageChange."""
    for window in QApplication.topLevelWidgets():
        if window.parent() is None:
            for part in [window, *window.findChildren(QObject)]:
                _translate(part)
                _draw_icon(part)
            QApplication.sendEvent(window, QEvent(QEvent.Type.LanguageChange))


def _translate(part: QObject) -> None:
    for name, source in (part.property(_SOURCES) or {}).items():
        part.setProperty(name, _(source))


def _draw_icon(part: QObject) -> None:
    if name := part.property(_ICON):
        part.setProperty("icon", icons.line_icon(name))


def label(source: str = "", style: str = "", wraps: bool = False) -> QLabel:
    """Its text is never taken for markup. `style` is a name in the style sheet."""
    made = QLabel()
    made.setObjectName(style)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wraps)
    return worded(made, text=source) if source else made


def button(source: str, clicked: Callable[[], object], is_primary: bool = False) -> QPushButton:
    made = worded(QPushButton(), text=source)
    made.setObjectName("primary" if is_primary else "")
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = worded(with_icon(QToolButton(), icon), toolTip=name, accessibleName=name)
    made.setIconSize(QSize(icons.SIZE, icons.SIZE))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction, name: str) -> QToolButton:
    made = worded(QToolButton(), accessibleName=name)
    made.setDefaultAction(action)
    made.setIconSize(QSize(icons.SIZE, icons.SIZE))
    return made


def menu_text(text: str) -> str:
    """The user's text as a menu item's, in which & and a tab would have a meaning."""
    return text.replace("&", "&&").replace("\t", " ")


def popup_menu(parent: QWidget) -> QMenu:
    """A menu for one use."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def plain_tip(text: str) -> str:
    """A tooltip that shows the text as it is, even if it looks like markup."""
    return f"<p style='white-space: pre'>{html.escape(text)}</p>"


def field(name: str) -> QLineEdit:
    return worded(QLineEdit(), placeholderText=name, accessibleName=name)


def row(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def _filled(box: QBoxLayout, parts: Iterable[QWidget | QLayout | None], spacing: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def holder(layout: QLayout, style: str = "", margins: tuple[int, int] = (0, 0)) -> QWidget:
    """`margins` are at the sides, then above and below."""
    made = QWidget()
    made.setObjectName(style)
    layout.setContentsMargins(*margins, *margins)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget, name: str = "") -> QScrollArea:
    """With a name, it takes the focus, for content that cannot."""
    area = QScrollArea(widgetResizable=True)
    content.setObjectName("content")
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus if name else Qt.FocusPolicy.NoFocus)
    return worded(area, accessibleName=name) if name else area


def fit_to_screen(window: QWidget, size: QSize) -> None:
    window.resize(size.boundedTo(window.screen().availableSize() * 0.92))


def chain_focus(window: QWidget) -> None:
    """Make Tab follow the layouts, whatever the order in which their widgets were made."""
    for first, second in pairwise(_tab_stops(window)):
        QWidget.setTabOrder(first, second)


def focus_within(part: QWidget) -> None:
    """Give the focus to its tabs or its first view, or else to its first control."""
    stops = [stop for stop in _tab_stops(part) if stop.isVisible()]
    views = [stop for stop in stops if isinstance(stop, QTabBar | QAbstractScrollArea)]
    for stop in (views or stops)[:1]:
        stop.setFocus(Qt.FocusReason.ShortcutFocusReason)


def has_focus_within(part: QWidget) -> bool:
    focused = part.window().focusWidget()
    return focused is not None and part.isAncestorOf(focused)


def _tab_stops(part: QWidget) -> list[QWidget]:
    """A layout gives its widgets their parent in its own order, which children keep."""
    return [
        child
        for child in part.findChildren(QWidget)
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus
        and child.focusProxy() is None
        and child.window() is part.window()
    ]


class Line(QLabel):
    """One line of plain text, cut short where it lacks room."""

    def __init__(self, style: str = "muted") -> None:
        super().__init__()
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Tabs(QTabWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        worded(self.tabBar(), accessibleName=name)
        self.setUsesScrollButtons(False)
        # With a proxy, Tab would jump to the bar from wherever this widget stands in the chain.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().lower()  # which puts it before the pages among the children
        self._titles: list[str] = []

    def add(self, title: str, page: QWidget) -> None:
        self._titles.append(title)
        self.addTab(page, _(title))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            for place, title in enumerate(self._titles):
                self.setTabText(place, _(title))
        super().changeEvent(event)


class Chooser(QComboBox):
    """One of some values, each shown by a message."""

    def __init__(self, name: str, titles: Mapping[Any, str]) -> None:
        super().__init__()
        self.setView(worded(QListView(), accessibleName=name))
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        worded(self, accessibleName=name, toolTip=name)
        self._titles = dict(titles)
        self.addItems([_(title) for title in titles.values()])

    def value(self) -> Any:
        return list(self._titles)[self.currentIndex()]

    def show_value(self, value: Any) -> None:
        """Without a signal. A value that it lacks is added."""
        with QSignalBlocker(self):
            if value not in self._titles:
                self._titles[value] = str(value)
                self.addItem(str(value))
            self.setCurrentIndex(list(self._titles).index(value))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            for place, title in enumerate(self._titles.values()):
                self.setItemText(place, _(title))
        super().changeEvent(event)
