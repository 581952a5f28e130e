"""Glosses: under or beside each foreign word, what it means."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF

from ...model.analysis.hypothesis.glosses import Glosser, glosser_for
from ...model.analysis.hypothesis.words import Word
from ...model.decoding.run import Run
from ..state.scene import Scene
from ..style.translation import current_language
from .canvas import Canvas
from .labelled_map import Placed
from .text import text_width

GLOSS_SIZE, GLOSS_LINE = 12, 16
Glosses = tuple[Word, ...]


def can_gloss(run: Run) -> bool:
    return any(_for_reader(run, source) for source in (True, False))


def glosser(scene: Scene | None, *, source: bool = False, run: Run | None = None) -> Glosser | None:
    """For the output or the source of the scene's run, or of one beside it. None while glosses are off."""
    return _for_reader(run or scene.run, source) if scene and scene.display.glosses else None


def _for_reader(run: Run, source: bool) -> Glosser | None:
    return glosser_for(run, current_language().partition("_")[0], source=source)


def widened(widths: Sequence[float], glosses: Glosses, gap: float) -> list[float]:
    """The tokens' widths, with each word at least as wide as its gloss."""
    wider = list(widths)
    for start, stop, text in glosses:
        lacking = text_width(text, GLOSS_SIZE) + 2 - sum(wider[start:stop]) - gap * (stop - start - 1)
        wider[start:stop] = [width + max(0, lacking) / (stop - start) for width in wider[start:stop]]
    return wider


def draw_under(canvas: Canvas, glosses: Glosses, places: Mapping[int, QRectF]) -> None:
    """For the words whose tokens all have a place."""
    for start, stop, text in glosses:
        if start in places and stop - 1 in places:
            span = places[start].united(places[stop - 1])
            y = span.bottom() + GLOSS_LINE / 2 + 1
            canvas.text(span.center().x(), y, text, canvas.colors.muted, GLOSS_SIZE, align="center")


def draw_beside_rows(canvas: Canvas, glosses: Glosses, placed: Placed, room: float) -> None:
    below = placed.frame.top() - 4
    for start, stop, text in glosses:
        if start in placed.rows and stop - 1 in placed.rows and text_width(text, GLOSS_SIZE) <= room:
            y = placed.rect(start, 0, stop - start).center().y()
            if y - GLOSS_SIZE / 2 >= below:
                canvas.text(placed.frame.right() + 7, y, text, canvas.colors.muted, GLOSS_SIZE)
                below = y + GLOSS_SIZE / 2


def draw_under_columns(canvas: Canvas, glosses: Glosses, placed: Placed, area: QRectF) -> None:
    """On two lines, since a gloss is often wider than its columns."""
    ends = [area.left()] * 2
    for start, stop, text in glosses:
        if start in placed.columns and stop - 1 in placed.columns:
            x, half = placed.rect(0, start, 1, stop - start).center().x(), text_width(text, GLOSS_SIZE) / 2
            line = next((line for line, end in enumerate(ends) if end <= x - half), None)
            if line is not None and x + half <= area.right():
                y = placed.frame.bottom() + 11 + line * (GLOSS_SIZE + 2)
                canvas.text(x, y, text, canvas.colors.muted, GLOSS_SIZE, align="center")
                ends[line] = x + half + 6
