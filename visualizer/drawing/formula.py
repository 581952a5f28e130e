"""Formulas, with real subscripts."""

import re

from .canvas import Align, Canvas
from .text import text_width

# No token's label can hold these, so a formula may quote one safely.
_LOWERED = re.compile("\x0e(.*?)\x0f")


def sub(text: str) -> str:
    return f"\x0e{text}\x0f"


def formula_width(formula: str, size: int) -> float:
    return sum(text_width(text, small) for text, small, _ in _runs(formula, size))


def draw_formula(
    canvas: Canvas, x: float, y: float, formula: str, size: int, room: float, align: Align = "left"
) -> None:
    """In smaller type if it is wider than `room`."""
    while size > 11 and formula_width(formula, size) > room:
        size -= 1
    left = x - {"left": 0, "center": 0.5, "right": 1}[align] * formula_width(formula, size)
    right = left + room + 1
    for text, small, drop in _runs(formula, size):
        if left < right - 8:
            left += canvas.text(left, y + drop, text, None, small, fit=right - left)


def _runs(formula: str, size: int) -> list[tuple[str, int, float]]:
    styles = (size, 0.0), (max(9, round(size * 0.68)), size * 0.3)
    return [(text, *styles[index % 2]) for index, text in enumerate(_LOWERED.split(formula)) if text]
