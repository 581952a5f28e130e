"""What a view drew, as SVG, with what the pointer can read off it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from ....model.analysis.hypothesis.heatmaps import Heatmap
from ...control.outbox import Delivery
from ...drawing.labelled_map import HOLE, Placed
from ...views.view import View
from ..painting import paint, svg_of

PARTS = 10_000  # a weight is stored as a whole number of these
MASKED, NOT_A_NUMBER, TINY = -1, -2, -3

Box = tuple[float, float, float, float]
_IDLE = re.compile(r"<g [^>]*>\s*</g>\s*")  # Qt opens a group at every change of pen, whether or not it then draws
_HOLE = re.compile(rf'<g fill="{HOLE}"[^>]*>\s*<rect x="(\S+)" y="(\S+)" width="(\S+)" height="([^"]+)"/>')


class Tip(Struct, array_like=True):
    box: Box
    text: str
    head: int | None = None  # the one that a click on it opens


class Cells(Struct):
    """The part of a map that is in a picture."""

    box: Box
    rows: Sequence[str]
    columns: Sequence[str | None]  # None for a position that is not read yet
    weights: list[list[int]] | None  # None where the map is hollow: they come with its head


class Picture(Struct):
    svg: str
    tips: list[Tip] = []
    maps: list[Cells] = []


def picture_of(subject: QWidget, size: QSize, draw: Callable[[QPainter], object]) -> Picture:
    """`draw` paints a view, or a widget that holds some, at a pixel for a unit."""
    svg, tips, maps = inline_svg(size, draw), [], []
    for view in [subject] if isinstance(subject, View) else filter(View.isVisible, subject.findChildren(View)):
        corner = QPointF(view.mapTo(subject, QPoint()))
        if view.tips_travel:
            tips += [Tip(box_of(spot.rect.translated(corner)), spot.tip) for spot in view.spots if spot.tip]
        maps += [_cells(placed, corner) for placed in view.drawn_maps if not placed.signed]
    return Picture(svg, tips, maps)


def inline_svg(size: QSize, draw: Callable[[QPainter], object]) -> str:
    text = svg_of(size, draw).decode()
    body = _IDLE.sub("", text[text.index("</defs>") + len("</defs>") :])
    # An inner picture shows only what lies within it, which is the rows so far.
    body = _HOLE.sub(r'<g><svg class="hole" x="\1" y="\2" width="\3" height="\4" viewBox="\1 \2 \3 \4"></svg>', body)
    return f'<svg viewBox="0 0 {size.width()} {size.height()}">{body}'


def stored_weights(shown: Heatmap, part: Any = np.s_[:]) -> list[list[int]]:
    values = shown.values[part]
    parts = np.rint(np.nan_to_num(values.astype(np.float64), posinf=0, neginf=0) * PARTS).astype(np.int64)
    cases = [shown.masked[part], ~np.isfinite(values), (parts <= 0) & (values != 0)]
    return np.select(cases, [MASKED, NOT_A_NUMBER, TINY], parts).tolist()


def box_of(rect: QRectF) -> Box:
    return round(rect.x(), 2), round(rect.y(), 2), round(rect.width(), 2), round(rect.height(), 2)


def _cells(placed: Placed, corner: QPointF) -> Cells:
    shown, columns = placed.map, placed.columns
    rows = range(placed.rows.start, min(placed.rows.stop, len(shown.values)))
    return Cells(
        box_of(placed.rect(rows.start, columns.start, len(rows), len(columns)).translated(corner)),
        [shown.row_name(row) for row in rows],
        [shown.columns.labels[column] if column < len(shown.columns.labels) else None for column in columns],
        None if placed.hollow else stored_weights(shown, np.s_[rows.start : rows.stop, columns.start : columns.stop]),
    )


def drawn(view: View, size: QSize, *, as_figure: bool = False) -> Delivery[Picture]:
    """A view's picture, once all that it needs has been computed."""
    draw = (
        (lambda painter: paint(view, painter, size))
        if as_figure
        else (lambda painter: view.paint(painter, size, view.look))
    )
    while (picture := picture_of(view, size, draw)) and view.feed.answers.busy:
        while view.feed.answers.busy:
            yield None
    return picture
