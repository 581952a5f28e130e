"""The few controls that the window is made of."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QLocale, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QButtonGroup,
    QDoubleSpinBox,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionButton,
    QWidget,
    QWidgetAction,
)

from ...model.support.language import tr
from .layouts import row, wide


def escaped(text: str, most: int = 90) -> str:
    """Users' text for a button or a menu, where "&" would otherwise mark a shortcut."""
    text = " ".join(text.split())
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


class Caption(QLabel):
    """One line that takes whatever room is left, and can change at every step without a new layout."""

    def __init__(self, role: str = "muted", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.words, self.brief, self._align = "", "", align

    def say(self, words: str, brief: str = "") -> None:
        """`brief` stands in where the words don't fit."""
        if words != self.words:
            self.words, self.brief = words, brief
            self.setAccessibleName(words)
            self.update()

    def painted(self) -> str:
        fits = self.fontMetrics().horizontalAdvance(self.words) <= self.width()
        text = self.words if fits else self.brief or self.words
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, self.painted())


def button(text: str, action: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
    result = QPushButton(text)
    _dress(result, role, tip)
    if action:
        result.clicked.connect(lambda: action())
    return result


def _dress(control: QPushButton, role: str, tip: str) -> None:
    control.setProperty("role", role)
    control.setToolTip(tip)
    control.setAccessibleName(tip if len(control.text()) < 2 else "")
    control.setAutoDefault(False)
    control.setCursor(Qt.CursorShape.PointingHandCursor)
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must leave the arrows and Space to the decode
    control.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


class Picker(QPushButton):
    """A button with a menu, which `fill` makes afresh each time that it opens."""

    def __init__(self, name: str, fill: Callable[[QMenu], object], role: str = "quiet") -> None:
        super().__init__()
        _dress(self, role, name)
        self.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: (menu.clear(), fill(menu)))
        self.say(name)

    def say(self, text: str, most: int = 60) -> None:
        self.setText(escaped(text, most) + " ▾")

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.property("role") != "strong":
            super().paintEvent(event)
            return
        # A wide one has its text at the left and its arrow at the right, which no stylesheet can say.
        option, inside = QStyleOptionButton(), self.rect().adjusted(self.height() // 3, 0, -self.height() // 3, 0)
        self.initStyleOption(option)
        option.text = ""
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            text, room = self.text()[:-2].replace("&&", "&"), inside.width() - self.height() // 2
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, text)
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, "▾")


class HelpButton(QPushButton):
    """A "?" that opens a few words."""

    def __init__(self, text: str = "") -> None:
        super().__init__("?")
        _dress(self, "quiet", tr("What does this show?"))
        self.text_shown = text
        self.clicked.connect(self._open)

    def _open(self) -> None:
        menu, words = QMenu(self), label(self.text_shown, wrap=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action, unit = QWidgetAction(menu), self.height() // 3
        action.setDefaultWidget(words)
        menu.addAction(action)
        words.setContentsMargins(unit, unit, unit, unit)
        words.ensurePolished()
        words.setFixedSize(width := 17 * self.height(), words.heightForWidth(width))
        menu.popup(self.mapToGlobal(self.rect().bottomRight() - QPoint(width, 0)))


def add_choices(menu: QMenu, choices: Iterable[tuple[Any, str]], current: Any, choose: Callable[[Any], object]) -> None:
    for value, text in choices:
        action = menu.addAction(escaped(text), lambda value=value: choose(value))
        action.setCheckable(value == current)
        action.setChecked(value == current)


def pop_up(parent: QWidget, entries: Sequence[tuple[str, Callable[[], object]]], position: QPoint) -> None:
    if entries:
        menu = QMenu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, action in entries:
            menu.addAction(escaped(text), action)
        menu.popup(position)


class Segments(QFrame):
    """A switch with a few positions."""

    chosen = Signal(str)

    def __init__(self, choices: dict[str, str], role: str = "segment") -> None:
        super().__init__()
        self.buttons = {key: button(text, lambda key=key: self.chosen.emit(key), role) for key, text in choices.items()}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        pill = role == "segment"
        self.setObjectName("segments" if pill else "")
        self.setLayout(
            row(*self.buttons.values(), spacing=2 if pill else 4, margins=(3, 3, 3, 3) if pill else (0, 0, 0, 0))
        )
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def choose(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class Slider(QSlider):
    """Goes straight to where it is clicked."""

    def __init__(self, name: str, most: int = 100) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMaximum(most)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = self.height() * 4 // 5
            place = round(event.position().x()) - handle // 2
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, self.width() - handle))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def show_value(self, value: int, most: int | None = None) -> None:
        with QSignalBlocker(self):
            self.setMaximum(self.maximum() if most is None else most)
            self.setValue(value)


class NumberBox(QDoubleSpinBox):
    """Emits whatever number was typed, so that one out of range gets its message and is not silently changed."""

    entered = Signal(object)

    def __init__(self, name: str, whole: bool, step: float = 1, width: int = 52) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setLocale(QLocale.c())
        self.setDecimals(0 if whole else 3)
        self.setRange(-1e12, 1e12)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.valueChanged.connect(lambda value: self.entered.emit(int(value) if whole else value))
        self.lineEdit().returnPressed.connect(lambda: self.window().setFocus())
        wide(self, width)

    def textFromValue(self, value: float) -> str:
        return f"{value:.12g}"

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self):
            if value != self.value():
                self.setValue(value)


def field(name: str, entered: Callable[[str], object], placeholder: str = "") -> QLineEdit:
    """A line of text that takes effect on Enter, and then gives the keys back to the decode."""
    edit = QLineEdit()
    edit.setAccessibleName(name)
    edit.setPlaceholderText(placeholder)
    edit.setMaxLength(2**24)  # Qt's default would cut a long paste silently
    edit.returnPressed.connect(lambda: (edit.window().setFocus(), entered(edit.text())))
    return edit


def is_typing(widget: QWidget | None) -> bool:
    return isinstance(widget, QLineEdit | QAbstractSpinBox | QPlainTextEdit) and not widget.isReadOnly()
