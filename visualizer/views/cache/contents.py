"""What is in the cache: a cell for each token in each layer, and any cell's own numbers."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.cache_sizes import cache_sizes
from ....model.analysis.hypothesis.kept import kept_by_layer
from ....model.analysis.hypothesis.maps import reach
from ....model.export.tables import Table
from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ....model.transformer.tap import Kind
from ...drawing.canvas import Canvas, Spot
from ...drawing.text import elide, first_that_fits, text_width, widest
from ...drawing.values import draw_sign_key, draw_values, label_rows, label_tokens
from ...state.intents import SetDisplay, ToggleEvicted
from ...state.readiness import NotReady
from ...state.scene import Hover, Scene
from ...state.selection import cell_shown
from ...style import captions, wording
from ...style.theme import ink_on
from ..view import View
from .limit import eviction_offer

LEFT, MOST_CELL, BRACKETS = 34, (116, 62), 44


class ContentsView(View):
    parts = ("new", "kept", "redone", "cross-cache", "cell")

    def title(self) -> str:
        return tr("What is in the cache")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a cell for its numbers") if self.in_card else tr("step {n}").format(n=scene.step.number)

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 1180, 560

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        presenting, crossed = canvas.look.presenting, "cross" in scene.heads and scene.hypothesis.over_source("cross")
        if not presenting:  # there the caption says it
            text = QRectF(area.left() + 2, area.top() + 2, area.width() - 4, 22 if area.width() > 1100 else 42)
            canvas.paragraph(text, captions.cache_step(scene), size=15, middle=True)
            area = area.adjusted(0, text.height() + 8, 0, 0)
        opened = scene.run.checkpoint.has_weights and (scene.display.cell is not None or not presenting)
        grids = area.adjusted(0, 0, -area.width() * (0.5 if presenting else 0.4) - 12, 0) if opened else area
        kinds: list[Kind] = ["self", "cross"] if crossed else ["self"]
        if presenting and opened:
            kinds = [cell_shown(scene)[0]]
        share = (grids.height() - BRACKETS * ("self" in kinds)) / len(kinds)
        for index, kind in enumerate(kinds):
            top, height = grids.top() + index * (share + BRACKETS), share + BRACKETS * (kind == "self")
            self._draw_grid(canvas, QRectF(grids.left(), top, grids.width(), height - 4), scene, kind, opened)
        if opened:
            inside = area.adjusted(grids.width() + 22, 0, -2, 0)
            canvas.fill(QRectF(inside.left() - 11, area.top(), 1, area.height()), canvas.colors.border)
            try:
                self._draw_cell(canvas, inside, scene)
            except AttnscopeError as reason:
                raise NotReady(str(reason), inside) from reason

    def _draw_grid(self, canvas: Canvas, area: QRectF, scene: Scene, kind: Kind, opened: bool) -> None:
        colors, own, run = canvas.colors, kind == "self", scene.run
        tone, layers, labels = colors.of(kind), run.checkpoint.traits.heads[kind][0], _labels(scene, kind)
        sizes, count = cache_sizes(scene.hypothesis, scene.index), len(labels)
        heading = tr("Self: {size}, growing") if own else tr("Cross: {size}, computed once")
        if own and (run.settings.cache_window or run.checkpoint.traits.window):
            heading = tr("Self: {size}, limited")
        canvas.text(
            area.left() + 2,
            area.top() + 9,
            heading.format(size=wording.size(sizes.own[-1] if own else sizes.cross)),
            tone,
            14,
            bold=True,
        )
        room = scene.hypothesis.capacity(scene.index, scene.concealed) if own else count
        width = min(MOST_CELL[0], (area.width() - LEFT) / room)
        size = canvas.label_size(max(11, min(13, int(width) - 2)))
        # Tokens that two lines can't hold stand upright in their columns.
        every_label = scene.hypothesis.labels[:-1] if own and not scene.concealed else labels
        upright = size - 1 <= width < (widest(every_label, canvas.label_size(13)) + 7) / 2
        top = area.top() + (22 if upright else 54)
        height = min(MOST_CELL[1] * layers, area.bottom() - top - BRACKETS * own)
        frame, pitch = QRectF(area.left() + LEFT, top, width * count, height), height / layers

        def columns(start: int, stop: int) -> QRectF:
            return QRectF(frame.left() + start * width, top, (stop - start) * width, height)

        kept = kept_by_layer(run, scene.position) if own else np.ones((layers, count), np.bool_)
        fresh = count if scene.index == 0 or (own and not run.cached) else int(own)
        levels = np.where(np.arange(count) >= count - fresh, 1.0, 0.28)
        if not kept.all():
            canvas.hatch(frame)
        canvas.heat(frame, np.broadcast_to(levels, kept.shape), tone, ~kept)
        canvas.grid(frame, (layers, count))
        label_rows(canvas, frame, [f"L{layer}" for layer in range(layers)], LEFT + 4)
        chosen, lit = cell_shown(scene), self.feed.hover.key if own else self.feed.hover.source
        wanted = [
            *([chosen[2]] if opened and chosen[0] == kind else []),
            *([lit] if lit is not None and lit < count else []),
        ]
        inks = [ink_on(tone) if level == 1 else colors.ink for level in levels.tolist()]
        if upright:
            for column, label in enumerate(labels):
                fill = canvas.tint(tone, levels[column], under_text=False) if kept[:, column].all() else None
                _draw_upright(canvas, columns(column, column + 1), label, fill, size, column in wanted)
        else:
            first = [*wanted, count - 1 if own else 0][0]
            in_turn = [first, *range(first % 2, count, 2), *range(count)]  # every other one fills the first line
            label_tokens(canvas, frame, labels, [*wanted, *in_turn], 1 + (width >= 14), area)
        if width >= 34 and pitch >= 17 and count * layers <= 120 and not upright:
            for layer, column in np.argwhere(kept).tolist():
                x, y = frame.left() + (column + 0.5) * width, top + (layer + 0.5) * pitch
                canvas.text(x, y, "K V", inks[column], 11, align="center")
        if opened and chosen[0] == kind:
            cell = QRectF(frame.left() + chosen[2] * width, top + chosen[1] * pitch, width, pitch)
            canvas.box(cell.adjusted(-2, -2, 2, 2), None, colors.ink, 3, 2.5)
            canvas.part("cell", cell)
        if own:
            self._draw_brackets(
                canvas,
                QRectF(area.left(), frame.bottom(), area.width(), BRACKETS),
                scene,
                columns(0, count - fresh),
                columns(count - fresh, count),
                np.asarray(kept.any(0))[: count - fresh],
            )
        else:
            canvas.part("cross-cache", QRectF(area.topLeft(), frame.bottomRight()))

        def describe(point: QPointF) -> Spot:
            position, layer = (
                min(count - 1, int((point.x() - frame.left()) / width)),
                min(layers - 1, int((point.y() - top) / pitch)),
            )
            tip = tr("“{token}”, layer {layer}") if kept[layer, position] else tr("“{token}”, layer {layer}: evicted")
            evict = eviction_offer(scene, position) if own else ""
            return Spot(
                frame,
                tip.format(token=labels[position], layer=layer),
                Hover(key=position) if own else Hover(source=position),
                self.asks(SetDisplay({"cell": (kind, layer, position)})),
                menu=([(evict, self.asks(ToggleEvicted(position)))] if evict else []).copy,
            )

        canvas.spot(frame, closer=describe)

    def _draw_brackets(
        self, canvas: Canvas, area: QRectF, scene: Scene, read: QRectF, fresh: QRectF, kept: NDArray[np.bool_]
    ) -> None:
        """Under the grid: what this step read, what it computed, and what it would have without a cache."""
        colors, y, size = canvas.colors, area.top() + 5, canvas.label_size(12)
        new = tr("computed now") if scene.run.cached else tr("all computed again")
        old = tr("read from the cache") if kept.any() else ""
        if old:
            canvas.heat(QRectF(read.left(), y - 1, read.width(), 2), kept[None] * 0.4, colors.self_, ~kept[None])
        canvas.fill(QRectF(fresh.left() + 1, y - 1, max(1, fresh.width() - 2), 2), colors.self_)
        x = read.left() + (text_width(old, size) + 12 if old else 0)
        x = min(max(x, fresh.left()), area.right() - text_width(new, size, True))
        for name, span, left, text, bold in [("kept", read, read.left(), old, False), ("new", fresh, x, new, True)]:
            if text and (bold or left + text_width(text, size) + 8 <= x):
                wide = canvas.text(left, y + 10, text, colors.self_, size, bold=bold)
                canvas.part(name, QRectF(left, y + 4, wide, 12))
            if span.width():
                canvas.part(name, span.adjusted(2, -32, -2, 6))
        if read.width():
            whole = read.united(fresh)
            canvas.fill(QRectF(whole.left() + 1, y + 21, whole.width() - 2, 2), colors.what_if)
            text = first_that_fits(
                [tr("with no cache, all of these would be computed again"), tr("with no cache: all again")],
                size,
                area.right() - whole.left(),
            )
            wide = canvas.text(whole.left(), y + 32, text, colors.what_if, size)
            canvas.part("redone", QRectF(whole.left(), y + 22, max(wide, whole.width()), 16))

    def _draw_cell(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        (kind, layer, position), colors = cell_shown(scene), canvas.colors
        both, heads = self.feed.computed.cache_cell(scene), scene.run.checkpoint.traits.heads[kind][1]
        groups, width = both.shape[1:]
        title = tr("“{token}”, layer {layer}").format(token=_labels(scene, kind)[position][:24], layer=layer)
        canvas.text(area.left(), area.top() + 9, title, colors.of(kind), 14, bold=True)
        canvas.part("cell", area)
        if kind == "self" and position not in scene.run.kept_at(scene.position, layer):
            self.draw_message(canvas, area, tr("These keys and values have been evicted."))
            return
        text = tr("Each of the {heads} heads has a key and a value of {width} numbers.")
        if groups < heads:
            text = tr("The {heads} heads share {groups} keys and values, of {width} numbers each.")
        stored = scene.run.checkpoint.traits.cache_bytes[layer:][:1] if kind == "self" else ()
        if stored and stored[0] < both.nbytes:
            text = tr("The cache holds {size} for this cell, and these are made from what it holds.").format(
                size=wording.size(stored[0])
            )
        used = 24 + canvas.paragraph(
            QRectF(area.left(), area.top() + 20, area.width(), 36),
            text.format(heads=heads, groups=groups, width=width),
            size=13,
        )
        height, extent = min(26 + 56 * heads, (area.height() - used - 20) / 2), reach(both) or 1.0
        for index, (name, values) in enumerate(zip((tr("Its keys"), tr("Its values")), both)):
            top = area.top() + used + index * height
            rows = QRectF(area.left(), top + 22, area.width(), height - 26)
            matrix = rows.adjusted(30 if groups == heads else 64, 0, 0, 0)
            canvas.text(matrix.left(), top + 11, name, None, 13, bold=True)
            _draw_readers(canvas, QRectF(rows.topLeft(), matrix.bottomLeft()), heads, groups, colors.of(kind))
            shown = min(width, int(matrix.width() * 0.55 / 46)) if matrix.height() / groups >= 14 else 0
            shown = shown if width * 46 > matrix.width() else 0
            if shown:  # the first few again, with room for their digits
                draw_values(
                    canvas,
                    QRectF(matrix.left(), matrix.top(), shown * 46, matrix.height()),
                    values[:, :shown],
                    extent=extent,
                )
            if shown < width:
                rest = matrix.adjusted(shown * 46 + 4 * bool(shown), 0, 0, 0)
                draw_values(canvas, rest, values[:, shown:], columns=list(map(str, range(shown, width))), extent=extent)
        draw_sign_key(canvas, area.right(), area.top() + used + 2 * height + 10, wording.number(extent))

    def table(self, scene: Scene) -> Table:
        (kind, layer, position), both = cell_shown(scene), self.feed.computed.cache_cell(scene)
        start = [kind, layer, position, _labels(scene, kind)[position]]
        rows = [
            [*start, name, head, *row.tolist()] for name, values in zip("KV", both) for head, row in enumerate(values)
        ]
        return [["kind", "layer", "position", "token", "matrix", "head", *range(both.shape[2])], *rows]


def _draw_upright(canvas: Canvas, column: QRectF, label: str, fill: str | None, size: int, bold: bool) -> None:
    """On a plate where there is no hatching to hide, since the lines between the layers would cross it."""
    text = elide(label, size, bold, int(column.height() - 8))
    plate = column.adjusted(1, max(0, column.height() - text_width(text, size, bold) - 8), 0, 0)
    if fill:
        canvas.fill(plate, fill)
    canvas.text(column.center().x(), column.bottom() - 4, text, fill and ink_on(fill), size, bold=bold, angle=-90)


def _labels(scene: Scene, kind: Kind) -> tuple[str, ...]:
    return scene.hypothesis.labels[: scene.position + 1] if kind == "self" else scene.run.source.labels


def _draw_readers(canvas: Canvas, area: QRectF, heads: int, groups: int, tone: str) -> None:
    """The query heads, each joined to the row that it reads."""
    names = [f"H{head}" for head in range(heads)]
    label_rows(canvas, QRectF(area.left() + 32, area.top(), 0, area.height()), names, 40)
    for head in range(heads if groups < heads else 0):
        start, end = (
            (index + 0.5) / count * area.height() + area.top()
            for index, count in [(head, heads), (head * groups // heads, groups)]
        )
        canvas.link(QPointF(area.left() + 29, start), QPointF(area.right() - 2, end), tone, 1.6, sideways=True)
