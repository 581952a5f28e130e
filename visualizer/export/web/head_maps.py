"""Every head's map of one kind. The labels are drawn for each step, and the cells just once for each head."""

from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from ....model.analysis.hypothesis.heatmaps import Heatmap
from ....model.analysis.hypothesis.maps import Head
from ....model.support.language import tr
from ....model.transformer.tap import Kind
from ...control.feed import SceneFeed
from ...control.outbox import Delivery
from ...drawing.canvas import Canvas
from ...drawing.labelled_map import Placed, draw_weights
from ...drawing.map_legend import alarm_of
from ...state.scene import Scene
from ...style import wording
from ...style.theme import Look
from ...views.decode.heatmap import HeatmapView
from ...views.decode.overview import OverviewView
from .document import Document, Leaf
from .picture import Picture, Tip, box_of, drawn, inline_svg, stored_weights

CARD, LEAST_TYPE = QSize(420, 430), 8.5
CELL, ROOM, MARGINS = (16, 56), (480, 440), (230, 130)  # of the finished map: a cell, all cells, and the labels


class Filling(Struct):
    """One head's cells, for the hole in a map's picture."""

    svg: str
    weights: list[list[int]]
    alarm: str


class HeadMaps:
    def __init__(self, kind: Kind, feed: SceneFeed, scene: Scene, look: Look, document: Document) -> None:
        self.kind: Kind = kind
        self._feed, self._look, self._document = feed, look, document
        self._opening = scene.heads[kind]
        every = [Head(kind, *place) for place in np.ndindex(scene.run.checkpoint.traits.heads[kind])]
        self.heads = list(dict.fromkeys([*every, self._opening]))  # which may be a mean
        self.view = HeatmapView(feed, kind)
        self.view.starts_whole = self.view.hollow = True
        self.view.set_look(look)
        self._fillings: list[dict[str, str]] = [{} for _ in self.heads]  # by step, "" for any, or "whole"
        self._closer, self._least = "", 0  # packed; and the width under which the finished map scrolls

    def weights(self, scene: Scene) -> int:
        """How many the page must hold."""
        source, own = len(scene.run.source.ids), scene.hypothesis.prompt + len(scene.hypothesis)
        rows, columns = (
            source if self.kind == "encoder" else own,
            source if scene.hypothesis.over_source(self.kind) else own,
        )
        again = self.kind != "encoder" and scene.run.needs_pass(scene.step)
        return len(self.heads) * (max(rows * columns, 10_000) * len(scene.hypothesis) if again else rows * columns)

    def step(self, scene: Scene) -> Delivery[Picture]:
        """The map at the feed's step. Where later steps change earlier rows, each step has cells of its own."""
        picture, again = (yield from drawn(self.view, CARD)), scene.run.needs_pass(scene.step)
        if again or scene.index + 1 == len(scene.hypothesis):
            yield from self._fill(scene, str(scene.index) if again else "", CARD)
        return picture

    def finish(self, scene: Scene) -> Delivery[None]:
        """The finished map with room for every label, and all heads small. The feed is at the last step."""
        yield from drawn(self.view, CARD)
        if not (placed := self.view.placed):  # a saved run may lack the encoder's
            return
        counts = placed.map.columns.room, placed.map.rows.room
        sides = [
            margin + count * max(CELL[0], min(CELL[1], room // count))
            for count, room, margin in zip(counts, ROOM, MARGINS)
        ]
        whole = yield from drawn(self.view, size := QSize(*sides))
        self._least = round(size.width() * LEAST_TYPE / max(each.size for each in self.view.texts))
        yield from self._fill(scene, "whole", size)
        overview = OverviewView(self._feed, self.kind)
        overview.outlines = False
        overview.set_look(self._look)
        layers = scene.run.checkpoint.traits.heads[self.kind][0]
        small = yield from drawn(overview, QSize(400, min(620, 20 + 72 * layers)))
        small.tips = [
            Tip(box_of(spot.rect), wording.place(self.heads[at]), at) for at, spot in enumerate(overview.spots)
        ]
        self._closer = self._document.pack(Leaf({}, {f"{self.kind}-whole": [whole], f"{self.kind}-all": [small]}))

    def stored(self) -> dict[str, object] | None:
        chosen = self.heads.index(self._opening)
        return {"chosen": chosen, "fillings": self._fillings, "closer": self._closer} if self._closer else None

    def heading(self, button: str) -> str:
        options = "".join(f"<option>{escape(wording.place(head))}</option>" for head in self.heads)
        return (
            f'<div class="heading"><h2 class="{self.kind}">{escape(self.view.title())}</h2>'
            f'<select data-kind="{self.kind}" aria-label="{escape(tr("Head"))}">{options}</select>{button}'
            '<b class="alarm"></b></div>'
        )

    def dialog(self) -> str:
        close = f'<button class="close" aria-label="{escape(tr("Close"))}">✕</button>'
        note = escape(tr("The finished maps. Pick one to see it large."))
        return (
            f'<dialog id="{self.kind}-closer">{self.heading(close)}'
            f'<div class="closer"><div><p class="small">{note}</p>'
            f'<div class="picture" id="{self.kind}-all" data-picks="{self.kind}"></div></div><div class="scrolls">'
            f'<div class="picture" id="{self.kind}-whole" data-kind="{self.kind}" data-whole '
            f'style="--least:{self._least}px"></div>'
            "</div></div></dialog>"
        )

    def _fill(self, scene: Scene, key: str, size: QSize) -> Delivery[None]:
        if not (placed := self.view.placed):
            return
        for head, fillings in zip(self.heads, self._fillings):
            shown: Heatmap = self._feed.computed.heatmap(scene, head)
            svg = inline_svg(size, partial(self._draw, replace(placed, map=shown)))
            shared = key == "whole" and "" in fillings  # the card has the same numbers
            filling = Filling(
                svg[svg.index(">") + 1 : svg.rindex("</svg>")],
                [] if shared else stored_weights(shown),
                alarm_of(scene, shown),
            )
            fillings[key] = self._document.pack(filling)
            yield None

    def _draw(self, placed: Placed, painter: QPainter) -> None:
        draw_weights(Canvas(painter, self._look), placed, 1.0)
