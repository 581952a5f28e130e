"""The encoder's side of the picture: a vector for each token, and how each layer mixes them."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from ....model.analysis.inside.whole_model import StrongWeight
from ...drawing.canvas import Canvas
from ...drawing.text import text_width, widest
from ...drawing.values import spaced
from ...style.theme import Look, color, mix


class EncoderPicture:
    """It is the same at every step, and its curves are slow to draw, so the screen's copy is kept."""

    def __init__(self) -> None:
        self._image, self._of = QImage(), ()

    def draw(
        self, canvas: Canvas, area: QRectF, tokens: int, layers: int, links: Sequence[Sequence[StrongWeight]]
    ) -> None:
        area = canvas.snapped(area)
        if canvas.vector:
            _draw(canvas, area, tokens, layers, links)
            return
        if (now := (area.size(), canvas.density, canvas.colors, tokens, layers, links)) != self._of:
            size = QSize(round(area.width() * canvas.density), round(area.height() * canvas.density))
            self._image, self._of = QImage(size, QImage.Format.Format_RGB32), now
            self._image.fill(color(canvas.colors.card))
            with QPainter(self._image) as painter:
                inner = Canvas(painter, Look(canvas.colors, canvas.density))
                _draw(inner, QRectF(QPointF(), area.size()), tokens, layers, links)
        canvas.painter.drawImage(area, self._image)


def column_x(area: QRectF, tokens: int, position: int) -> float:
    return area.left() + 8 + (position + 0.5) * (area.width() - 16) / tokens


def row_y(area: QRectF, layers: int, row: int) -> float:
    """Row 0 is the embeddings, at the bottom."""
    return area.bottom() - 16 - row * (area.height() - 32) / layers


def _draw(canvas: Canvas, area: QRectF, tokens: int, layers: int, links: Sequence[Sequence[StrongWeight]]) -> None:
    tone, pitch = canvas.colors.encoder, (area.width() - 16) / tokens
    canvas.box(area, behind := mix(canvas.colors.card, tone, 0.05), radius=10)
    side = max(3.0, min(16.0, pitch * 0.62, (area.height() - 32) / layers * 0.3))
    for layer, found in enumerate(links):
        low, high = row_y(area, layers, layer) - side / 2, row_y(area, layers, layer + 1) + side / 2
        for query, key, weight in found:
            ends = QPointF(column_x(area, tokens, key), low), QPointF(column_x(area, tokens, query), high)
            canvas.link(*ends, mix(behind, tone, min(1, 0.12 + 1.3 * weight)), 0.6 + 2.6 * weight)
    for row in range(layers + 1):
        top, fill = row_y(area, layers, row) - side / 2, tone if row == layers else canvas.colors.card
        if pitch < 5:  # one bar stands for them all
            canvas.box(QRectF(area.left() + 8, top, area.width() - 16, side), fill, tone, 1)
        for position in range(tokens if pitch >= 5 else 0):
            canvas.box(QRectF(column_x(area, tokens, position) - side / 2, top, side, side), fill, tone, side / 4)


def labels_height(labels: tuple[str, ...], width: float, size: int) -> float:
    """Level on one line or two, or else upright."""
    pitch, longest = (width - 16) / len(labels), widest(labels, size)
    return (
        size + 8 if longest + 2 <= pitch else 2 * size + 10 if longest + 4 <= 2 * pitch else min(longest, 5 * size) + 8
    )


def draw_labels(canvas: Canvas, area: QRectF, labels: tuple[str, ...], size: int, wanted: Sequence[int]) -> None:
    """Under the columns of `area`. If not all fit, those first that are most `wanted`."""
    pitch, longest, top = (area.width() - 16) / len(labels), widest(labels, size), area.bottom() + 4
    if longest + 4 <= 2 * pitch:
        for position, label in enumerate(labels):
            y = top + size / 2 + 1 + (size + 2) * (position % 2 if longest + 2 > pitch else 0)
            half = text_width(label, size) / 2
            x = max(area.left() + half, column_x(area, len(labels), position))
            canvas.text(x, y, label, None, size, align="center")
        return
    fitting = [position for position in wanted[:80] if text_width(labels[position], size) <= 5 * size]
    for position in spaced(fitting, lambda position: (column_x(area, len(labels), position), size + 2)):
        x, label = column_x(area, len(labels), position), labels[position]
        if text_width(label, size) <= size + 1:  # a Chinese character is never turned
            canvas.text(x, top + size / 2 + 1, label, None, size, align="center")
        else:
            canvas.text(x, top, label, None, size, angle=90)
