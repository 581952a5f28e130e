"""Every layer and head of one kind, as thumbnails."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.gazes import Gazes, gazes
from ....model.analysis.hypothesis.maps import Head
from ....model.analysis.hypothesis.thumbnails import Thumbnails
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ....model.transformer.tap import Kind
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, MenuEntry, Spot
from ...state.intents import ShowHead, ToggleHead
from ...state.scene import Scene
from ...style import wording
from ..view import View
from .gazes import Tile, draw_gazes

TITLES = {
    "self": mark("All self-attention heads"),
    "cross": mark("All cross-attention heads"),
    "encoder": mark("All encoder heads"),
}

MANY, LEAST_THUMBNAIL = 64, 24  # more heads than this, each in less room than that, are a blur


class OverviewView(View):
    parts = ("head",)
    outlines = True  # the chosen head, which on a web page the reader changes

    def __init__(self, feed: SceneFeed, kind: Kind) -> None:
        super().__init__(feed)
        self.kind: Kind = kind
        self._thumbnails = Thumbnails()

    def title(self) -> str:
        return tr(TITLES[self.kind])

    def tone(self) -> str:
        return self.kind

    def subtitle(self, scene: Scene) -> str:
        return "" if not self.in_card else tr("click one to enlarge it")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        rows, colors = self.feed.computed.rows(scene, self.kind), canvas.colors
        layers, heads = rows[-1].shape[:2]
        if min(area.height() / layers, area.width() / heads) < LEAST_THUMBNAIL and layers * heads > MANY:
            tile = draw_gazes(canvas, area, *self._gazes(scene, rows), colors.of(self.kind))
        else:
            tile = self._draw_thumbnails(canvas, area, scene, rows)
        for layer, head in np.ndindex(layers, heads) if scene.run.settings.ablate else ():
            if Head(self.kind, layer, head).is_among(*scene.run.settings.ablate):
                off = tile(layer, head)
                canvas.line(off.left(), off.bottom(), off.right(), off.top(), colors.what_if, 1.5)
                canvas.box(off, None, colors.what_if, 0, 1.5)
        chosen = scene.heads[self.kind]
        last = tile(
            layers - 1 if chosen.layer is None else chosen.layer, heads - 1 if chosen.head is None else chosen.head
        )
        outline = tile(chosen.layer or 0, chosen.head or 0).united(last).adjusted(-2, -2, 2, 2)
        if self.outlines:
            canvas.box(outline, None, colors.ink, 3, 1.5)
        canvas.part("head", outline)
        canvas.lazy_spots.append(
            self._spot(scene, tile(*place), Head(self.kind, *place)) for place in np.ndindex(layers, heads)
        )

    def _gazes(self, scene: Scene, rows: Sequence[Floats]) -> tuple[Gazes, Sequence[str]]:
        over_source = scene.hypothesis.over_source(self.kind)
        labels = scene.run.source.labels if over_source else scene.hypothesis.labels
        return gazes(rows if self.kind == "encoder" else rows[-1:], labels, not over_source), labels

    def _draw_thumbnails(self, canvas: Canvas, area: QRectF, scene: Scene, rows: Sequence[Floats]) -> Tile:
        colors, (layers, heads, keys) = canvas.colors, rows[-1].shape
        capacity = len(rows) if self.kind == "encoder" else scene.hypothesis.capacity(scene.index, scene.concealed)
        room = capacity, keys if scene.hypothesis.over_source(self.kind) else max(keys, capacity)
        frame = area.adjusted(28, 16, 0, 0)
        width, height = frame.width() / heads, frame.height() / layers
        gap_x, gap_y = min(5.0, width / 10), min(5.0, max(1.0, height / 10))

        def tile(layer: int, head: int) -> QRectF:
            return QRectF(frame.left() + head * width, frame.top() + layer * height, width - gap_x, height - gap_y)

        tiles = self._thumbnails.of(rows, room, canvas.pixels_in(tile(0, 0)))  # (L, H, height, width)
        if scene.display.stretch:
            tiles = tiles / np.maximum(tiles.max(axis=(2, 3), keepdims=True), 1e-9)
        canvas.mosaic(frame, tiles, (gap_x, gap_y), colors.of(self.kind))

        for head in range(0, heads, math.ceil(26 / width)):
            canvas.text(tile(0, head).center().x(), area.top() + 7, f"H{head}", colors.muted, 11, align="center")
        for layer in range(0, layers, math.ceil(12 / height)):
            canvas.text(area.left() + 1, tile(layer, 0).center().y(), f"L{layer}", colors.muted, 11)
        return tile

    def _spot(self, scene: Scene, rect: QRectF, head: Head) -> Spot:
        tip = wording.place(head) + "\n" + tr("Right-click to switch it off")
        return Spot(rect, tip, click=self.asks(ShowHead(head)), menu=partial(head_menu, self, scene, head))

    def table(self, scene: Scene) -> Table:
        row = self.feed.computed.rows(scene, self.kind)[-1]
        keys = (
            scene.run.source.labels
            if scene.hypothesis.over_source(self.kind)
            else scene.hypothesis.labels[: row.shape[-1]]
        )
        return [["layer", "head", *keys], *([*place, *row[place].tolist()] for place in np.ndindex(row.shape[:2]))]


def head_menu(view: View, scene: Scene, head: Head) -> list[MenuEntry]:
    off, layer = scene.run.settings.ablate, Head(head.kind, head.layer, None)
    one = tr("Switch this head on") if head.is_among(*off) else tr("Switch this head off")
    whole = tr("Switch this layer's heads on") if layer.is_among(*off) else tr("Switch this layer's heads off")
    return [(one, view.asks(ToggleHead(head))), (whole, view.asks(ToggleHead(layer)))]
