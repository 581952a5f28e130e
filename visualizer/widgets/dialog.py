"""A small dialog in the window's own look."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from ...model.support.language import tr
from ..style.theme import Look
from .controls import NumberBox, button, label
from .layouts import Item, apply_look, column, row


def ask(
    parent: QWidget, look: Look, title: str, body: Sequence[Item], verb: str, then: Callable[[], object] | None
) -> QDialog:
    """Opens a dialog without stopping the event loop's other work."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    accept = button(verb, dialog.accept, "primary")
    accept.setDefault(True)
    cancel = [button(tr("Cancel"), dialog.reject)] if then else []
    dialog.setLayout(
        column(label(title, "heading"), *body, row(None, *cancel, accept), spacing=12, margins=(20, 16, 20, 16))
    )
    if then:
        dialog.accepted.connect(then)
    apply_look(dialog, look)
    dialog.open()
    return dialog


def bounded_box(name: str, value: int, least: int, most: int) -> NumberBox:
    box = NumberBox(name, True, width=76)
    box.setRange(least, most)
    box.setValue(value)
    return box
