"""Drawing one attention map with all its labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from ...model.analysis.hypothesis.heatmaps import Heatmap
from ...model.decoding.run import Floats
from ...model.support.language import tr
from ..state.scene import Hover, Scene
from ..style import wording
from .canvas import Canvas, Spot
from .text import text_width, typical_width, widest

MAX_CELL = 120, 84  # a three-token sentence shouldn't fill a wall
HOLE = "#010203"  # fills a hollow map, where a web page puts the chosen head's cells
MIN_LABEL, MAX_LABEL = 11, 17
MOST_MARGIN = 0.53  # of a map's width, for its rows' labels
LONGEST_WORD = 7  # times the size of its type: a column's label gets this much room, however small the map


@dataclass
class Viewport:
    """The part of a map that is in sight."""

    legible: bool = False  # show only as much as can be labelled, and follow the newest row
    zoom: float = 1.0
    row: float = 0.0
    column: float = 0.0
    followed: object = None
    rows: int = 0  # of the map that it followed


@dataclass(frozen=True)
class Placed:
    """Where a map's cells were drawn."""

    map: Heatmap
    frame: QRectF
    rows: range
    columns: range
    signed: bool = False
    hollow: bool = False

    @property
    def cell(self) -> tuple[float, float]:
        return self.frame.width() / len(self.columns), self.frame.height() / len(self.rows)

    @property
    def cropped(self) -> bool:
        return (len(self.rows), len(self.columns)) != (self.map.rows.room, self.map.columns.room)

    @property
    def out_of_sight(self) -> float:
        """The newest row's weight on the columns that were cropped."""
        row = self.map.values[-1]
        return float(row.sum() - row[self.columns.start : self.columns.stop].sum())

    def rect(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        width, height = self.cell
        x, y = (column - self.columns.start) * width, (row - self.rows.start) * height
        return QRectF(self.frame.left() + x, self.frame.top() + y, columns * width, rows * height)

    def so_far(self) -> tuple[QRectF, Floats, NDArray[np.bool_]]:
        """The rows in sight that have been decoded: where they lie, their weights, and their mask."""
        part = np.s_[self.rows.start : self.rows.stop, self.columns.start : self.columns.stop]
        values = self.map.values[part]
        return self.rect(self.rows.start, self.columns.start, *values.shape), values, self.map.masked[part]

    def cell_at(self, point: QPointF) -> tuple[int, int]:
        """Its row and column, which lie outside the map if the point does."""
        (width, height), within = self.cell, point - self.frame.topLeft()
        return self.rows.start + math.floor(within.y() / height), self.columns.start + math.floor(within.x() / width)

    def pointed_at(self, point: QPointF) -> Hover | None:
        """A cell, or the label of a row or of a column."""
        shown, (row, column) = self.map, self.cell_at(point)
        if row >= min(self.rows.stop, len(shown.values)) or column >= min(self.columns.stop, len(shown.columns.labels)):
            return None
        query = shown.rows.stops[row] - 1 if row in self.rows else None
        key = shown.columns.starts[column] if column in self.columns and (shown.reads or query is None) else None
        hover = Hover(source=key, query=query) if shown.columns.over_source else Hover(key=key, query=query)
        return None if hover == Hover() else hover

    def spot_at(self, point: QPointF, scene: Scene | None, go_to: Callable[[int], object]) -> Spot | None:
        shown, (row, column) = self.map, self.cell_at(point)
        if row not in self.rows or column not in self.columns or row >= len(shown.values):
            return None
        known = column < len(shown.columns.labels)
        key = shown.columns.starts[column] if known else None
        query = shown.rows.stops[row] - 1
        hover = Hover(source=key) if shown.columns.over_source else Hover(key=key)
        who = shown.row_name(row)
        if shown.masked[row, column]:
            tip = tr("Masked: “{row}” can't look here, so the weight is exactly 0").format(row=who)
        elif known:
            values = {"row": who, "column": shown.columns.labels[column], "weight": f"{shown.values[row, column]:.4g}"}
            tip = tr("“{row}” puts {weight} on “{column}”").format(**values)
        else:
            return None
        if not (shown.reads and scene and query >= scene.hypothesis.prompt):
            return Spot(self.rect(row, column), tip, hover)
        index = query - scene.hypothesis.prompt
        return Spot(self.rect(row, column), tip, hover._replace(query=query), partial(go_to, index))


def draw_map(
    canvas: Canvas,
    area: QRectF,
    shown: Heatmap,
    hover: Hover,
    top: float,
    viewport: Viewport | None = None,
    *,
    signed: bool = False,
    hollow: bool = False,
    margin: float | None = None,
    follows: bool = True,
) -> Placed:
    """Labels and cells. `top` is the weight that gets the full colour. Of maps that share a viewport, one `follows`."""
    placed, size, angle = _place(canvas, area, shown, viewport or Viewport(), margin, follows, signed)
    canvas.maps.append(placed := replace(placed, signed=signed, hollow=hollow))
    _draw_cells(canvas, placed, top)
    lit_column = shown.columns.index(hover.source if shown.columns.over_source else hover.key)
    lit_row = shown.rows.index(hover.source if shown.rows.over_source else hover.query)
    if hover == Hover(query=hover.query):  # a lesson points at a row alone
        lit_row = shown.rows.index(hover.query)
    if hover.query is None and not shown.rows.over_source:
        lit_row = shown.rows.index(hover.key)
    _draw_row_labels(canvas, area, placed, size, lit_row)
    _draw_column_labels(canvas, area, placed, size, angle, lit_column)

    rows, columns, ink = placed.rows, placed.columns, canvas.colors.ink
    filled = min(rows.stop, len(shown.values)) - rows.start
    pointed = len(shown.values) - 1 if lit_row is None and shown.reads else lit_row
    if pointed is not None and pointed in rows:
        line = placed.rect(pointed, columns.start, 1, len(columns))
        canvas.part("row", line.adjusted(area.left() - line.left(), 1, area.width(), -1))  # with its gloss
        canvas.part(
            "row",
            QRectF(line.left() - 4, area.top(), area.right() - line.left() + 4, placed.frame.top() - area.top() - 4),
        )
    if lit_column in columns and filled > 0:
        canvas.box(placed.rect(rows.start, lit_column or 0, filled), None, canvas.colors.muted, 2)
    if lit_row in rows:
        canvas.box(placed.rect(lit_row or 0, columns.start, 1, len(columns)), None, canvas.colors.muted, 2)
    if shown.prompt_rows in rows[1:]:
        y = placed.rect(shown.prompt_rows, 0).top()
        canvas.line(
            area.left() if placed.cell[1] >= size else placed.frame.left(),
            y,
            placed.frame.right(),
            y,
            canvas.colors.muted,
        )
    if shown.reads and (newest := len(shown.values) - 1) in rows:
        canvas.box(
            placed.rect(newest, columns.start, 1, len(columns)).adjusted(-1.5, -1.5, 1.5, 1.5), None, ink, 3, 1.5
        )
    return placed


def _place(
    canvas: Canvas, area: QRectF, shown: Heatmap, viewport: Viewport, margin: float | None, follows: bool, signed: bool
) -> tuple[Placed, int, float]:
    """Lay the map out from the room that it will need, not from the rows so far, so that nothing moves."""
    legible, rows, columns = viewport.legible or canvas.look.presenting, shown.rows.room, shown.columns.room
    roomy = min(
        area.height() * 0.62 * viewport.zoom / rows, area.width() * 0.34 / (2.6 + widest(shown.all_labels, 10) / 5)
    )
    size = canvas.label_size(int(max(MIN_LABEL, min(MAX_LABEL, roomy))))
    keys = shown.columns.labels if shown.columns.over_source else shown.all_labels
    word, key_word = widest(shown.all_labels, size) + 3, widest(keys, size) + 2
    left = max(2 * word + size + 16, 92) if shown.reads else word + 8
    if left > area.width() * MOST_MARGIN:  # then the rows are named by what they predict alone
        left = min(word + size + 14, area.width() * MOST_MARGIN)
    left = margin or left
    width = min(area.width() - left - 3, columns * MAX_CELL[0])
    cell = max(width * viewport.zoom / columns, (size + 1 if legible else 0))
    if key_word + 2 < cell:
        angle, above = 0, size + 9
    else:  # single characters stay level, and then the few longer labels among them stand upright
        angle = -45 if cell > size * 1.4 and typical_width(keys, size) + 2 > cell else -90
        above = (key_word + size * 0.6) * 0.71 + 5 if angle == -45 else key_word + 5
        above = max(size + 9, min(max(area.height() * 0.24, LONGEST_WORD * size), area.height() - 2 * size, above))
        if angle == -45:  # the last labels lean out to the right, and in a part of the map any may be the last
            last = [key_word] if viewport.zoom > 1 else [text_width(key, size) for key in keys[:columns][-3:]]
            lean = max((wide + size * 0.6) * 0.71 - (back + 0.5) * cell * 0.8 for back, wide in enumerate(last[::-1]))
            width = min(width, area.width() - left - max(3, min(above, lean)))
    width, height = max(1, width), max(1, min(area.height() - above - 3, rows * MAX_CELL[1]))
    frame = QRectF(
        area.left() + left + ((area.width() - left - width) / 2 if width == columns * MAX_CELL[0] else 0),
        area.top() + above,
        width,
        height,
    )

    across, down = (max(1, math.ceil(count / viewport.zoom)) for count in (columns, rows))
    if legible:
        pitch = size * (1.1 if canvas.look.presenting else 1.45)
        across, down = (
            count if count * (size + 0.5) <= room else max(1, int(room / pitch))
            for count, room in [(across, width), (down, height)]
        )
    newest = len(shown.values) - 1
    if (
        follows
        and shown.reads
        and (viewport.followed != (newest, viewport.legible and (down, across)) or canvas.look.presenting)
    ):
        viewport.followed = newest, viewport.legible and (down, across)
        peak = (
            int(np.argmax(np.abs(shown.values[newest, : max(1, columns - 1)])))
            if shown.columns.over_source
            else shown.rows.stops[newest] - 1
        )
        if canvas.look.presenting or (signed and shown.columns.over_source):  # the caption speaks of this one
            peak = int(np.argmax(np.abs(shown.values[newest])))
        if viewport.rows != rows:  # another map, as after folding: the old place would leave half of it empty
            viewport.rows, viewport.row = rows, 0
        viewport.row = min(max(viewport.row, newest - down + 1), newest)
        viewport.column = min(max(viewport.column, peak - across + 3), max(0, peak - 2))
    viewport.row, viewport.column = (
        max(0, min(viewport.row, rows - down)),
        max(0, min(viewport.column, columns - across)),
    )
    row, column = round(viewport.row), round(viewport.column)
    return Placed(shown, frame, range(row, row + down), range(column, column + across)), size, angle


def _draw_cells(canvas: Canvas, placed: Placed, top: float) -> None:
    canvas.box(placed.frame.adjusted(-1, -1, 1, 1), None, canvas.colors.border, 0)
    filled, values, masked = placed.so_far()
    if not values.size:
        return
    if masked.any():
        canvas.hatch(filled)
    canvas.fill(filled, HOLE) if placed.hollow else draw_weights(canvas, placed, top)
    canvas.grid(filled, values.shape)


def draw_weights(canvas: Canvas, placed: Placed, top: float) -> None:
    """All of a map that differs from head to head: the colours, and the numbers where they fit."""
    (filled, values, masked), colors = placed.so_far(), canvas.colors
    rows, columns, signed, tone = placed.rows, placed.columns, placed.signed, colors.of(placed.map.head.kind)
    if signed:
        fills = canvas.signed(filled, np.where(masked, -np.inf, values), top, (colors.negative, colors.positive))
    else:
        fills = canvas.heat(filled, values if top == 1 else values / top, tone, masked)
    width, height = placed.cell
    size = int(min(15, max(height * 0.62, min(10, height - 2.5)), width / (2.4 if signed else 1.8)))
    if size < (12 if canvas.look.presenting else 9):
        return
    least = 0.005 if size >= 13 and len(rows) * len(columns) <= 100 else 0.1
    cells = np.argwhere(~(np.abs(values) < least * top)).tolist()
    canvas.figures(
        filled,
        fills,
        {(row, column): wording.weight(values.item(row, column)) for row, column in cells},
        size,
        None if signed else tone,
    )


def _labelled(shown: range, count: int, cell: float, size: int, musts: list[int | None]) -> list[int]:
    """The indices whose labels fit: those that must show, and every nth of the others."""
    every = math.ceil((size + 0.5) / cell)
    every = every if every <= 2 else math.ceil(2 * size / cell)  # a few out of many are only landmarks
    kept: list[int] = []
    for index in musts:
        if index is not None and index in shown and all(abs(index - other) >= every for other in kept):
            kept.append(index)
    first = -(-shown.start // every) * every
    others = range(first, min(shown.stop, count), every)
    return sorted(kept + [index for index in others if all(abs(index - other) >= every for other in kept)])


def _draw_row_labels(canvas: Canvas, area: QRectF, placed: Placed, size: int, lit: int | None) -> None:
    shown, colors, frame = placed.map, canvas.colors, placed.frame
    newest, right = len(shown.values) - 1, frame.left() - 7
    word, room = widest(shown.all_labels, size) + 3, right - area.left() - size - 7
    with_reads = 2 * word <= room + 1
    word = min(word, room)
    arrow = right - word - size / 2 - 4
    if shown.prompt_rows and with_reads:  # the word “prompt” stands there, and may be wider than any token
        arrow = max(min(arrow, right - text_width(tr("prompt"), MIN_LABEL) - 1), area.left() + word + size / 2 + 3)
    heading = tr("reads → predicts") if with_reads else tr("predicts")
    if shown.reads and right - area.left() >= text_width(heading, 11):
        canvas.text(right, frame.top() - 12, heading, colors.muted, 11, align="right")
    for row in _labelled(placed.rows, newest + 1, placed.cell[1], size, [lit, newest if shown.reads else None]):
        y, label = placed.rect(row, 0).center().y(), shown.rows.labels[row]
        if not shown.reads:
            canvas.text(right, y, label, None, size, bold=row == lit, align="right", fit=right - area.left())
            continue
        ink = colors.ink if row == lit else colors.muted
        if with_reads:
            canvas.text(arrow - size / 2 - 3, y, shown.reads[row], ink, size, align="right")
        elif row < shown.prompt_rows:
            canvas.text(right, y, shown.reads[row], ink, size, align="right", fit=right - area.left())
            continue
        if row >= shown.prompt_rows:  # a prompt's rows predict nothing that is used
            canvas.text(arrow, y, "→", None, size, align="center")
            ink = colors.predict if row == newest else colors.ink
            bold = row in (newest, lit) and text_width(label, size, True) <= word + 4
            canvas.text(arrow + size / 2 + 4, y, label, ink, size, bold=bold, fit=word + 4)
        elif row == placed.rows.start:
            canvas.text(arrow, y, tr("prompt"), colors.muted, MIN_LABEL, fit=right - arrow)


def _draw_column_labels(canvas: Canvas, area: QRectF, placed: Placed, size: int, angle: float, lit: int | None) -> None:
    labels, y = placed.map.columns.labels, placed.frame.top() - 5
    strongest = int(np.abs(placed.map.values[-1, : len(labels)]).argmax()) if placed.map.reads else None
    level = angle == 0 or typical_width(labels, size) + 2 <= placed.cell[0]
    for column in _labelled(placed.columns, len(labels), placed.cell[0], size, [lit, strongest]):
        x, label = placed.rect(0, column).center().x(), labels[column]
        if angle == -45 or (angle and not (level and text_width(label, size) < placed.cell[0])):
            reach = y - area.top()
            fit = 2 + (reach if angle == -90 else min(reach, area.right() - x + 4) / 0.71 - size * 0.4)
            bold = column == lit and text_width(label, size, True) <= fit
            canvas.text(x - (2 if angle == -45 else 0), y, label, None, size, bold=bold, angle=angle, fit=fit)
        else:
            bold = column == lit and text_width(label, size, True) <= placed.cell[0]
            canvas.text(x, y - size / 2 + 1, label, None, size, bold=bold, align="center", fit=placed.cell[0])
