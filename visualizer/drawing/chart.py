"""Hypothesis charts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF

from ..style import wording
from .canvas import Canvas
from .text import text_width


@dataclass(frozen=True)
class Series:
    name: str
    xs: ArrayLike
    ys: ArrayLike
    ink: str


def ticks(top: float, most: int, unit: float = 1) -> list[float]:
    """Round values from 0 up to `top`, counted in `unit`s."""
    rough = top / unit / max(1, most)
    power = 10 ** math.floor(math.log10(rough))
    step = unit * next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return [index * step for index in range(int(top / step + 1e-9) + 1)]


def draw_chart(
    canvas: Canvas,
    area: QRectF,
    series: Sequence[Series],
    x_name: str,
    *,
    x_end: float = 0,
    y_end: float = 0,
    y_text: Callable[[float], str] = wording.amount,
    marker: float | None = None,
    root_x: bool = False,
) -> Callable[[float, float], QPointF]:
    """Both axes start at 0, and by default end with the data. `root_x` spreads out the early part.

    Returns the mapping from values to places.
    """
    colors = canvas.colors
    data = [(np.asarray(each.xs, float), np.asarray(each.ys, float)) for each in series]
    x_end = x_end or max([1.0, *(xs.max() for xs, _ in data if len(xs))])
    y_end = (y_end or max([1e-9, *(ys[np.isfinite(ys)].max(initial=0) for _, ys in data)])) * 1.05
    unit = 1024 ** int(math.log(max(1, y_end), 1024)) if y_text is wording.size else 1
    levels = ticks(y_end, max(3, int(area.height() / 42)), unit)
    margin = max(text_width(y_text(level), 11) for level in levels) + 9
    frame = area.adjusted(margin, 24, -text_width(x_name, 11) - 24, -19)
    bend = 0.5 if root_x else 1.0

    def across(x: ArrayLike) -> np.ndarray:
        return frame.left() + frame.width() * (np.asarray(x) / x_end) ** bend

    def up(y: ArrayLike) -> np.ndarray:
        return frame.bottom() - frame.height() * np.minimum(np.asarray(y) / y_end, 1)

    canvas.lines([QLineF(frame.left(), float(up(y)), frame.right(), float(up(y))) for y in levels], colors.border)
    for level in levels:
        canvas.text(frame.left() - 7, float(up(level)), y_text(level), colors.muted, 11, align="right")
    marks = ticks(x_end, min(int(x_end), max(2, int(frame.width() / 70))))
    if root_x:
        marks = [0, *(m * 10**p for p in range(9) for m in (1, 3) if m * 10**p <= x_end)]
    last = -math.inf
    for x in marks:
        if (place := float(across(x))) - last > 38:
            canvas.text(last := place, frame.bottom() + 11, wording.amount(x), colors.muted, 11, align="center")
    canvas.text(area.right() - 1, frame.bottom() + 11, x_name, colors.muted, 11, align="right")
    if marker is not None:
        canvas.line(float(across(marker)), frame.top(), float(across(marker)), frame.bottom(), colors.ink)

    x = frame.left()
    for each, (xs, ys) in zip(series, data):
        if len(xs) > 1:
            every = max(1, len(xs) // 300)  # a long curve has more points than pixels
            canvas.curve(across(np.r_[xs[:-1:every], xs[-1]]), up(np.r_[ys[:-1:every], ys[-1]]), each.ink)
        elif len(xs) and np.isfinite(ys[0]):
            canvas.box(QRectF(float(across(xs[0])) - 3, float(up(ys[0])) - 3, 6, 6), each.ink, radius=3)
        if x + 50 < area.right():
            canvas.line(x, area.top() + 9, x + 14, area.top() + 9, each.ink, 2.5)
            x += 36 + canvas.text(x + 19, area.top() + 9, each.name, colors.muted, 12, fit=area.right() - x - 19)
    return lambda x, y: QPointF(float(across(x)), float(up(y)))
