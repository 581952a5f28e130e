"""The small dialogs: exporting, naming a model, shaping an untrained one, and the list of keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from ...model.formats.untrained import SHAPES
from ...model.support.language import mark, tr
from ..export.formats import MAX_FIGURE_SIDE
from ..style.theme import Look
from ..widgets.controls import NumberBox, Picker, Segments, add_choices, button, label
from ..widgets.layouts import Item, apply_look, column, row, wide

KINDS_OF_FILE = {
    ".png": mark("PNG image"),
    ".svg": mark("SVG, with real text"),
    ".pdf": mark("PDF of this step"),
    "steps.pdf": mark("PDF with a page for each step"),
    ".gif": mark("Animated GIF of the whole decode"),
    ".csv": mark("CSV of this view's numbers"),
    ".npz": mark("npz of all the attention"),
}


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


def _number(name: str, value: int, least: int, most: int) -> NumberBox:
    box = NumberBox(name, True, width=76)
    box.setRange(least, most)
    box.setValue(value)
    return box


def ask_export(parent: QWidget, look: Look, what: str, size: QSize, then: Callable[[str, QSize], object]) -> QDialog:
    kind = ".png"

    def choose(chosen: str) -> None:
        nonlocal kind
        kind = chosen
        picker.say(tr(KINDS_OF_FILE[kind]))

    choices = [(key, tr(text)) for key, text in KINDS_OF_FILE.items()]
    picker = wide(Picker(tr("Format"), lambda menu: add_choices(menu, choices, kind, choose), "strong"), 320)
    choose(kind)
    width = _number(tr("Width"), size.width(), 200, MAX_FIGURE_SIDE)
    height = _number(tr("Height"), size.height(), 200, MAX_FIGURE_SIDE)
    body = [picker, row(label(tr("Size in pixels"), "muted"), None, width, label("×"), height)]
    title = tr("Export: {what}").format(what=what)
    return ask(
        parent, look, title, body, tr("Export…"), lambda: then(kind, QSize(int(width.value()), int(height.value())))
    )


def ask_hub_id(parent: QWidget, look: Look, then: Callable[[str], object]) -> QDialog:
    edit = wide(QLineEdit("google-t5/t5-small"), 400)
    edit.setAccessibleName(tr("Model id"))
    edit.selectAll()
    note = label(
        tr("T5, Flan-T5, Marian, BART, GPT-2 and Llama models open directly. A model is downloaded once."),
        "muted",
        wrap=True,
    )
    return ask(
        parent, look, tr("A model from Hugging Face"), [edit, note], tr("Open"), lambda: then(edit.text().strip())
    )


def ask_untrained(parent: QWidget, look: Look, then: Callable[[str], object]) -> QDialog:
    names = {
        "layers": tr("Layers"),
        "width": tr("Width"),
        "heads": tr("Heads"),
        "feed_forward": tr("Feed-forward width"),
        "seed": tr("Seed"),
    }
    boxes = {key: _number(name, 0, 0, 2**32 - 1) for key, name in names.items()}
    presets, preset = Segments({name: name for name in SHAPES}), ""

    def choose(name: str) -> None:
        nonlocal preset
        presets.choose(preset := name)
        for key, value in SHAPES[name][1].items():
            boxes[key].setValue(value)

    def accept() -> None:
        values = {key: int(box.value()) for key, box in boxes.items()}
        changes = ",".join(f"{key}={value}" for key, value in values.items() if value != SHAPES[preset][1].get(key, 0))
        then(f"{preset}:{changes}" if changes else preset)

    presets.chosen.connect(choose)
    choose(next(iter(SHAPES)))
    body = [presets, *(row(label(names[key]), None, box) for key, box in boxes.items())]
    return ask(parent, look, tr("An untrained model"), body, tr("Make it"), accept)


def show_keys(parent: QWidget, look: Look, keys: Sequence[tuple[str, str]]) -> QDialog:
    rows = [row(wide(label(tr(key), "title"), 190), label(tr(text)), None) for key, text in keys]
    return ask(parent, look, tr("Keys"), [column(*rows, spacing=5)], tr("Close"), None)
