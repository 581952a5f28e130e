"""Naming a model, and shaping an untrained one."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from ...model.formats.untrained import SHAPES
from ...model.support.language import tr
from ..style.theme import Look
from ..widgets.controls import Segments, label
from ..widgets.dialog import ask, bounded_box
from ..widgets.layouts import row, wide


def ask_hub_id(parent: QWidget, look: Look, then: Callable[[str], object]) -> QDialog:
    edit = wide(QLineEdit("google-t5/t5-small"), 400)
    edit.setAccessibleName(tr("Model id"))
    edit.selectAll()
    note = label(
        tr("Any model that transformers can write text with, or a LoRA for one. A model is downloaded once."),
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
    boxes = {key: bounded_box(name, 0, 0, 2**32 - 1) for key, name in names.items()}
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
