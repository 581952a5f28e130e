"""Drawing a vector or a matrix of real values, with its numbers wherever they fit."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...model.analysis.hypothesis.maps import reach
from ...model.decoding.run import Floats
from ...model.export.tables import Table
from ..style import wording
from .canvas import Canvas, Spot
from .text import text_width, widest


def signed_tones(canvas: Canvas) -> tuple[str, str]:
    """For negative and positive. Neither is a colour that stands for attention or prediction."""
    return canvas.colors.negative, canvas.colors.positive


def draw_values(
    canvas: Canvas,
    rect: QRectF,
    values: Floats,
    tone: str | None = None,
    *,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    extent: float | None = None,
    click: Callable[[int, int], object] | None = None,
) -> None:
    """A matrix that fills `rect`. With a `tone`, its values run from 0 to 1; without, they are signed."""
    colors, (height, width) = canvas.colors, values.shape
    extent = extent or reach(values) or 1.0
    if tone:
        fills = canvas.heat(rect, values, colors.of(tone))
    else:
        if np.isneginf(values).any():
            canvas.hatch(rect)
        fills = canvas.signed(rect, values, extent, signed_tones(canvas))
    canvas.grid(rect, values.shape)
    canvas.box(rect.adjusted(-1, -1, 1, 1), None, colors.border, 0)

    cell_width, cell_height = rect.width() / width, rect.height() / height
    digits = 2 if (extent < 10 and cell_width > 32) or cell_width > 48 else 1 if extent < 100 else 0
    size = int(min(14, cell_height - 3, cell_width / (1.9 if tone else 1.1 + 0.6 * (digits + len(str(int(extent)))))))
    if size >= 9 and values.size <= 400:
        word = wording.weight if tone else partial(wording.number, digits=digits)
        cells = zip(product(range(height), range(width)), values.ravel().tolist())
        # In a large map of weights, a sea of ".00" hides the numbers that matter.
        least = 0.005 if tone and values.size > 100 else -math.inf
        canvas.figures(
            rect,
            fills,
            {cell: word(value) for cell, value in cells if not value < least},
            size,
            tone and colors.of(tone),
        )

    def describe(point: QPointF) -> Spot:
        row = min(height - 1, int((point.y() - rect.top()) / cell_height))
        column = min(width - 1, int((point.x() - rect.left()) / cell_width))
        where = ([rows[row] if rows else row] if height > 1 else []) + [columns[column] if columns else column]
        tip = f"[{', '.join(map(str, where))}] = {values[row, column]:.5g}"
        return Spot(rect, tip, click=click and partial(click, row, column))

    canvas.spot(rect, closer=describe)


def label_rows(canvas: Canvas, rect: QRectF, labels: Sequence[str], room: float, marked: int | None = None) -> None:
    """To the left of `rect`: as many as fit."""
    height = rect.height() / len(labels)
    size = canvas.label_size(max(10, min(13, int(height))))
    every = math.ceil(size / height)
    for row in range((marked or 0) % every, len(labels), every):
        y = rect.top() + (row + 0.5) * height
        canvas.text(rect.left() - 6, y, labels[row], None, size, bold=row == marked, align="right", fit=room - 7)


def label_columns(canvas: Canvas, rect: QRectF, labels: tuple[str, ...], room: float) -> None:
    """Above `rect`: level if they fit, and otherwise upright."""
    width = rect.width() / len(labels)
    size = canvas.label_size(max(10, min(13, int(width))))
    longest = widest(labels, size)
    level = longest < width - 2 or room < 24
    every = math.ceil((min(longest + 4, 3 * size) if level else size) / width)
    for column in range(0, len(labels), every):
        x = rect.left() + (column + 0.5) * width
        if level:
            canvas.text(x, rect.top() - 9, labels[column], None, size, align="center", fit=every * width - 1)
        else:
            canvas.text(x, rect.top() - 4, labels[column], None, size, angle=-90, fit=room - 4)


def label_entries(canvas: Canvas, rect: QRectF, labels: tuple[str, ...], values: Floats, lines: int) -> None:
    """Above a vector, on so many lines. The largest entries get theirs first."""
    label_tokens(canvas, rect, labels, np.argsort(-np.nan_to_num(values), kind="stable")[:80].tolist(), lines, rect)


def label_tokens(
    canvas: Canvas, rect: QRectF, labels: Sequence[str], wanted: Sequence[int], lines: int, within: QRectF
) -> None:
    """Above the columns of `rect`, on so many lines. The earlier in `wanted` get theirs first."""
    size, pitch = canvas.label_size(13), rect.width() / len(labels)
    waiting = list(dict.fromkeys(wanted))
    waiting = [*waiting[:3], *waiting[3 :: max(1, len(waiting) // 80)]]

    def place(entry: int) -> tuple[float, float]:
        half = text_width(labels[entry], size) / 2
        return max(
            within.left() + half - 4, min(rect.left() + (entry + 0.5) * pitch, within.right() - half)
        ), 2 * half + 7

    under: list[tuple[float, float]] = []
    for line in range(lines):
        placed = spaced(waiting, place)
        for entry in placed:
            canvas.text(place(entry)[0], rect.top() - 9 - 17 * line, labels[entry], None, size, align="center")
            x = rect.left() + (entry + 0.5) * pitch
            if line and all(abs(x - centre) >= width / 2 - 1 for centre, width in under):  # not through another label
                canvas.line(x, rect.top() - 17, x, rect.top() - 1, canvas.colors.border)
            waiting.remove(entry)
        under += map(place, placed)


def spaced(wanted: Sequence[int], place: Callable[[int], tuple[float, float]]) -> list[int]:
    """Those that fit on one line, the earlier in `wanted` first. `place` gives each one's centre and width."""
    kept: list[int] = []
    spans = [(-math.inf, -math.inf), (math.inf, math.inf)]  # from left to right
    for each in wanted:
        x, width = place(each)
        after = bisect(spans, span := (x - width / 2, x + width / 2))
        if spans[after - 1][1] <= span[0] and span[1] <= spans[after][0]:
            spans.insert(after, span)
            kept.append(each)
    return kept


def numbered_table(names: list[str], rows: Table) -> Table:
    """Rows that go on after `names` with vectors of any lengths, under a column for each entry."""
    width = max([len(names), *map(len, rows)])
    return [[*names, *range(width - len(names))], *(row + [None] * (width - len(row)) for row in rows)]


def scale_note(values: Floats) -> str:
    return f"±{wording.number(reach(values))}"


def draw_sign_key(canvas: Canvas, right: float, y: float, extent: str = "") -> None:
    colors = canvas.colors
    left = right - canvas.text(right, y, "+" + extent, colors.muted, 12, align="right") - 65
    canvas.signed(QRectF(left, y - 4, 60, 8), np.linspace(-1, 1, 41)[None], 1, signed_tones(canvas))
    canvas.text(left - 5, y, "−" + extent, colors.muted, 12, align="right")
