"""Too many heads for thumbnails: each is one cell, for the token that it weighs most at this step."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.gazes import Gazes
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.text import text_width
from ...style.theme import ink_on, mix

Tile = Callable[[int, int], QRectF]


def draw_gazes(canvas: Canvas, area: QRectF, found: Gazes, labels: Sequence[str], tone: str) -> Tile:
    """Returns where a layer's head lies."""
    colors, (layers, heads), roomy = canvas.colors, found.keys.shape, area.height() > 260
    used = canvas.paragraph(
        QRectF(area.left() + 1, area.top(), area.width() - 2, 44 if roomy else 30),
        _summary(found, labels),
        size=14 if roomy else 12,
    )
    frame = area.adjusted(28, used + 18, 0, -2)
    # Lying on its side a tall model has squarer cells; upright they are wide enough for words.
    turned = frame.height() / layers < 12 and layers > heads
    down, across = (heads, layers) if turned else (layers, heads)
    width, height = frame.width() / across, frame.height() / down

    def tile(layer: int, head: int) -> QRectF:
        row, column = (head, layer) if turned else (layer, head)
        return QRectF(frame.left() + column * width, frame.top() + row * height, width, height)

    canvas.fill(frame, colors.well)
    canvas.heat(frame, found.weights.T if turned else found.weights, tone, found.resting.T if turned else found.resting)
    canvas.grid(frame, (down, across))
    size = int(min(14, height - 1))
    for layer, head in np.argwhere(~found.resting).tolist() if size >= 11 and width > 36 else ():
        label, centre = labels[int(found.keys[layer, head])], tile(layer, head).center()
        if text_width(label, size) < width - 2:
            ink = ink_on(mix(colors.card, tone, float(found.weights[layer, head])))
            canvas.text(centre.x(), centre.y(), label, ink, size, align="center")
    for column in range(0, across, math.ceil(28 / width)):
        x = min(frame.left() + (column + 0.5) * width, area.right() - 12)
        canvas.text(x, frame.top() - 8, f"{'HL'[turned]}{column}", colors.muted, 11, align="center")
    for row in range(0, down, math.ceil(12 / height)):
        y = min(frame.top() + (row + 0.5) * height, area.bottom() - 6)
        canvas.text(area.left() + 1, y, f"{'LH'[turned]}{row}", colors.muted, 11)
    return tile


def _summary(found: Gazes, labels: Sequence[str]) -> str:
    looks = [
        tr("{count} look most at “{token}”").format(count=count, token=labels[key]) for key, count in found.favourites
    ]
    resting = int(found.resting.sum())
    rests = tr(", ").join(f"“{labels[key]}”" for key in np.unique(found.keys[found.resting]).tolist())
    text = tr("Of {total} heads, {list}.")
    if resting:
        looks.insert(0, tr("{count} rest on {tokens} (grey)").format(count=resting, tokens=rests))
    return text.format(total=found.keys.size, list=tr(", ").join(looks))
