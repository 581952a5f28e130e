"""A sentence as chips, broken into lines."""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from .canvas import Canvas
from .glosses import Glosses, widened
from .text import text_width

CHIP_HEIGHT, GAP, MAX_CHIP, MOST_LINES = 31, 6, 190, 2


class Wrapped(NamedTuple):
    places: list[tuple[int, float, float]]  # of each chip: its line, where it begins, and its width
    glosses: Glosses

    @property
    def lines(self) -> int:
        return self.places[-1][0] + 1


@lru_cache(32)
def wrap_chips(labels: tuple[str, ...], glosses: Glosses, size: int, room: float, least: float = 0) -> Wrapped:
    widths = [min(MAX_CHIP, max(least, text_width(label, size, True) + size)) for label in labels]
    widths = widened(widths, glosses, GAP)
    words = {start: sum(widths[start:stop]) + GAP * (stop - start - 1) for start, stop, _ in glosses}
    places, line, x = [], 0, 0.0
    for index, width in enumerate(widths):
        if x and x + words.get(index, width) > room:
            line, x = line + 1, 0.0
        places.append((line, x, width))
        x += width + GAP
    return Wrapped(places, glosses)


class ChipLines:
    """A few lines of a sentence. A longer one scrolls by whole lines."""

    def __init__(self) -> None:
        self.first = 0.0
        self._followed: object = None

    def place(
        self,
        corner: QPointF,
        pitch: float,
        wrapped: Wrapped,
        count: int,
        follow: int,
        of: object,
        lines: int = MOST_LINES,
        height: float = CHIP_HEIGHT,
    ) -> dict[int, QRectF]:
        """Those of the first `count` chips that are in sight."""
        if of != self._followed:
            self._followed, line = of, wrapped.places[follow][0]
            self.first = min(max(self.first, line - lines + 1), line)
        self.first = max(0, min(self.first, wrapped.places[count - 1][0] - lines + 1))
        first = int(self.first)
        start, stop = (bisect_left(wrapped.places, (line,)) for line in (first, first + lines))
        return {
            index: QRectF(corner.x() + x, corner.y() + (line - first) * pitch, width, height)
            for index, (line, x, width) in enumerate(wrapped.places[start : min(stop, count)], start)
        }


def mark_the_rest(canvas: Canvas, placed: dict[int, QRectF], count: int) -> None:
    """Where chips lie out of sight."""
    first, last = placed[min(placed)], placed[max(placed)]
    if min(placed) > 0:
        canvas.text(first.left() - 13, first.center().y(), "…", canvas.colors.muted, 12)
    if max(placed) < count - 1:
        canvas.text(last.right() + 3, last.center().y(), "…", canvas.colors.muted, 12)
