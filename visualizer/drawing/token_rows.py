"""Rows of tokens with their probabilities, one above another, for comparing outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF

from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ..state.scene import Scene
from ..style import wording
from .canvas import Canvas
from .glosses import GLOSS_LINE, Glosses, draw_under, glosser, widened
from .text import text_width

ROW_HEIGHT, MARGIN, SIZE = 54, 110, 15


@dataclass(frozen=True)
class TokenRow:
    name: str
    labels: Sequence[str]
    probabilities: Sequence[float]
    marked: int | None = None  # where it leaves the other rows
    glosses: Glosses = ()

    @classmethod
    def of(cls, name: str, hypothesis: Hypothesis, scene: Scene, marked: int | None = None) -> TokenRow:
        labels, of_output = hypothesis.labels[hypothesis.prompt + 1 :], glosser(scene, run=hypothesis.run)
        probabilities = [choice.probability for choice in hypothesis.path]
        return cls(name, labels, probabilities, marked, of_output.along(labels) if of_output else ())


def largest_size(area: QRectF, rows: Sequence[TokenRow], lines: int) -> int:
    """Of type, such that the rows don't wrap, and that so many lines of them fit."""
    for size in (26, 22, 18):
        wide, high = (
            sum(_widths(rows, size)) + 5 * len(_widths(rows, size)),
            ROW_HEIGHT + GLOSS_LINE + 2 * (size - SIZE),
        )
        if wide <= area.width() - MARGIN - 16 and lines * high <= area.height():
            return size
    return SIZE


def _widths(rows: Sequence[TokenRow], size: int) -> list[float]:
    widths = [
        min(
            10.0 * size, max(44, *(text_width(row.labels[index], size) + 16 for row in rows if index < len(row.labels)))
        )
        for index in range(max(len(row.labels) for row in rows))
    ]
    for row in rows:
        widths = widened(widths, row.glosses, 5)
    return widths


def draw_token_rows(
    canvas: Canvas,
    area: QRectF,
    rows: Sequence[TokenRow],
    *,
    selected: int | None = None,
    click: Callable[[int], object] | None = None,
    margin: float = MARGIN,
    size: int = SIZE,
) -> float:
    """Columns line up by step, and wrap. The selected step, or else the divergence, is in sight. Returns the height."""
    colors, widths, taller = canvas.colors, _widths(rows, size), 2 * (size - SIZE)
    count, glossed = len(widths), GLOSS_LINE if any(row.glosses for row in rows) else 0
    pitch = ROW_HEIGHT + taller + glossed
    room, wanted = area.width() - margin - 16, min(count - 1, (rows[0].marked or 0) if selected is None else selected)
    band = len(rows) * pitch + 8
    bands: list[list[int]] = [[]]  # the columns of each hypothesis
    for index in range(count):
        if bands[-1] and sum(widths[each] + 5 for each in [*bands[-1], index]) > room:
            bands.append([])
        bands[-1].append(index)
    in_sight = max(1, int((area.height() + 8) / band))
    first = max(0, next(number for number, each in enumerate(bands) if wanted in each) - in_sight + 1)
    for place, columns in enumerate(bands[first : first + in_sight]):
        for number, row in enumerate(rows):
            x, y = area.left() + margin, area.top() + place * band + number * pitch
            places = {}
            canvas.paragraph(
                QRectF(area.left() + 2, y, margin - 22, 46 + taller), row.name, colors.muted, 12, middle=True
            )
            canvas.text(x - 15, y + 15, ("…" if columns[0] > 0 else ""), colors.muted, 14)
            for index in columns[: max(0, len(row.labels) - columns[0])]:
                rect, p = QRectF(x, y + 1, widths[index], 29 + taller), row.probabilities[index]
                places[index] = rect
                stroke = colors.what_if if index == row.marked else colors.ink if index == selected else colors.border
                fill = canvas.tint(colors.predict, 0.3 * p)
                canvas.chip(rect, row.labels[index], fill, stroke, size, width=1 + (stroke != colors.border))
                if (under := y + 40 + taller + glossed) + 4 <= area.bottom():  # or else the tip alone has it
                    canvas.text(rect.center().x(), under, wording.probability(p, 2), colors.muted, 11, align="center")
                canvas.spot(rect, f"{row.labels[index]}: {p:.4g}", click=click and partial(click, index))
                x = rect.right() + 5
            draw_under(canvas, row.glosses, places)
            canvas.text(x, y + 15, ("…" if columns[-1] + 1 < len(row.labels) else ""), colors.muted, 14)
    return min(in_sight, len(bands)) * band - 8
