"""Rows of tokens with their probabilities, one above another, for comparing outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF

from ...model.analysis.line import Line
from .. import wording
from .canvas import Canvas, text_width

ROW_HEIGHT = 54


@dataclass(frozen=True)
class TokenRow:
    name: str
    labels: Sequence[str]
    probabilities: Sequence[float]
    marked: int | None = None  # where it leaves the other rows

    @classmethod
    def of(cls, name: str, line: Line, marked: int | None = None) -> "TokenRow":
        return cls(name, line.labels[line.prompt + 1 :], [choice.probability for choice in line.path], marked)


def draw_token_rows(
    canvas: Canvas,
    area: QRectF,
    rows: Sequence[TokenRow],
    *,
    selected: int | None = None,
    click: Callable[[int], object] | None = None,
    margin: float = 110,
) -> None:
    """Columns line up by step. It starts where the selected step, or else the divergence, is in sight."""
    colors, count = canvas.colors, max(len(row.labels) for row in rows)

    def width_of(index: int) -> float:
        return (
            min(150, max(44, *(text_width(row.labels[index], 15) + 16 for row in rows if index < len(row.labels)))) + 5
        )

    room, wanted = area.width() - margin - 16, min(count - 1, (rows[0].marked or 0) if selected is None else selected)
    first, used = wanted, width_of(wanted) + sum(width_of(index) for index in range(wanted + 1, min(count, wanted + 3)))
    while first > 0 and used + width_of(first - 1) <= room:
        first -= 1
        used += width_of(first)
    for number, row in enumerate(rows):
        x, y = area.left() + margin, area.top() + number * ROW_HEIGHT
        canvas.paragraph(QRectF(area.left() + 2, y, margin - 22, 46), row.name, colors.muted, 12, middle=True)
        canvas.text(x - 15, y + 15, "…" * (first > 0), colors.muted, 14)
        for index in range(first, len(row.labels)):
            rect = QRectF(x, y + 1, width_of(index) - 5, 29)
            if rect.right() > area.right() - 16:
                canvas.text(x, y + 15, "…", colors.muted, 14)
                break
            stroke = colors.what_if if index == row.marked else colors.ink if index == selected else colors.border
            p = row.probabilities[index]
            canvas.chip(
                rect,
                row.labels[index],
                canvas.tint(colors.predict, 0.3 * p),
                stroke,
                15,
                width=1 + (stroke != colors.border),
            )
            canvas.text(rect.center().x(), y + 40, wording.probability(p, 2), colors.muted, 11, align="center")
            canvas.spot(rect, f"{row.labels[index]}: {p:.4g}", click=click and partial(click, index))
            x = rect.right() + 5
