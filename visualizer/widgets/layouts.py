"""Rows, columns and panels. Sizes are in units, which `apply_look` turns into pixels."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLayout,
    QSizePolicy,
    QWidget,
)

from ..style.theme import Look

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # None is empty space; a number is a stretch factor
Margins = tuple[int, int, int, int]


def apply_look(root: QWidget, look: Look) -> None:
    for layout in root.findChildren(QBoxLayout):
        if units := layout.property("units"):
            spacing, *margins = map(look.pixels, units)
            layout.setSpacing(spacing)
            layout.setContentsMargins(*margins)
    for widget in root.findChildren(QWidget):
        if width := widget.property("width_units"):
            widget.setFixedWidth(look.pixels(width))
        if set_look := getattr(widget, "set_look", None):
            set_look(look)


def row(*items: Item, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margins)


def _box(direction: QBoxLayout.Direction, items: Iterable[Item], spacing: int, margins: Margins) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setProperty("units", [spacing, *margins])
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        child, stretch = item if isinstance(item, tuple) else (item, 0)
        if child is None:
            layout.addStretch(1)
        elif isinstance(child, QWidget):
            layout.addWidget(child, stretch)
        else:
            child.setProperty("share", stretch)
            layout.addLayout(child, stretch)
    return layout


def collapse_empty(layout: QLayout | None) -> None:
    """Qt keeps the share of an inner layout even when all that is in it is hidden."""
    for index in range(layout.count() if layout else 0):
        if isinstance(layout, QBoxLayout) and (item := layout.itemAt(index)) and (inner := item.layout()):
            collapse_empty(inner)
            layout.setStretch(index, 0 if inner.isEmpty() else inner.property("share"))


def panel(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks its style in window.qss."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def wide[W: QWidget](widget: W, units: int) -> W:
    widget.setProperty("width_units", units)
    widget.setFixedWidth(units)
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, widget.sizePolicy().verticalPolicy())
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the stylesheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def show_only(widgets: Sequence[QWidget], shown: Iterable[QWidget]) -> None:
    shown = set(shown)
    for visible in (False, True):  # hidden first, or for a moment they would all need room at once
        for widget in widgets:
            if (widget in shown) == visible == widget.isHidden():
                widget.setVisible(visible)
