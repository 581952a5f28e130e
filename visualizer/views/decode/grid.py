"""Several attention maps side by side, each with all its labels."""

import math

from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.maps import Head
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.labelled_map import Placed, draw_map
from ...drawing.map_legend import LEGEND_HEIGHT, draw_legend, full_colour
from ...drawing.text import widest
from ...state.readiness import require_kind
from ...state.scene import Scene
from ...state.selection import grid_head
from ...style import wording
from ..map_tables import maps_table
from ..view import View

ARRANGEMENTS = {
    "heads": mark("one layer's heads"),
    "layers": mark("one head through the layers"),
    "encoder": mark("encoder above cross"),
    "pinned": mark("the maps that I pinned"),
}
LEAST = 300, 210  # units for one map; more maps than fit scroll


class GridView(View):
    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.placed: list[Placed] = []

    def title(self) -> str:
        return tr("Grid of maps")

    def subtitle(self, scene: Scene) -> str:
        return tr(ARRANGEMENTS[scene.display.grid]) if not self.in_card else ""

    def least_room(self, scene: Scene) -> tuple[float, float]:
        across = math.ceil(math.sqrt(count := len(self.heads(scene))))
        return 30 + 440 * across, 90 + 300 * math.ceil(count / across)

    def heads(self, scene: Scene) -> list[Head]:
        base, sizes = grid_head(scene), scene.run.checkpoint.traits.heads
        layers, heads = sizes[base.kind]
        if scene.display.grid == "layers":
            return [Head(base.kind, layer, base.head) for layer in range(layers)]
        if scene.display.grid == "encoder":
            require_kind(scene, "encoder")
            require_kind(scene, "cross")
            return [scene.heads["encoder"], scene.heads["cross"]]
        if scene.display.grid == "pinned":
            return [head for head in scene.display.pinned if head.fits(sizes)] or [base]
        return [Head(base.kind, base.layer, head) for head in range(heads)]

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        heads, self.placed = self.heads(scene), []
        body = area.adjusted(0, 0, 0, -LEGEND_HEIGHT)
        most = max(1, int(body.width() / LEAST[0]))
        # The arrangement whose maps come closest to twice as wide as high, labels included.
        across = min(
            range(1, most + 1), key=lambda n: -min(body.width() / n / 1.7, body.height() / math.ceil(len(heads) / n))
        )
        across = 1 if scene.display.grid == "encoder" else across
        down = math.ceil(len(heads) / across)
        in_sight = min(down, max(1 + (scene.display.grid == "encoder"), int(body.height() / LEAST[1])))
        width, height = body.width() / across, body.height() / in_sight
        first = round(self.scroll_within(body, 0, down * height).y() / height)
        maps = [self.feed.computed.heatmap(scene, head) for head in heads[first * across : (first + in_sight) * across]]
        top = full_colour(scene, *maps)
        for index, shown in enumerate(maps):
            cell = QRectF(
                body.left() + index % across * width, body.top() + index // across * height, width - 14, height - 6
            )
            name = f"{tr(wording.KINDS[shown.head.kind])} · {wording.place(shown.head)}"
            canvas.text(
                cell.left() + 2,
                cell.top() + 9,
                name,
                canvas.colors.of(shown.head.kind),
                13,
                bold=True,
                fit=cell.width(),
            )
            margin = (
                max(cell.width() * 0.2, 2 * widest(maps[-1].all_labels, 13) + 36)
                if scene.display.grid == "encoder"
                else None
            )  # so that their columns line up
            self.placed.append(draw_map(canvas, cell.adjusted(0, 18, 0, 0), shown, self.feed.hover, top, margin=margin))
        self.draw_scroll_marks(canvas, body, 0, down * height)
        note = "" if in_sight >= down else tr("scroll for more") if self.interactive else tr("the first maps")
        draw_legend(
            canvas,
            QRectF(area.left() + 2, body.bottom(), area.width(), LEGEND_HEIGHT),
            scene,
            self.placed[-1],
            top,
            note,
        )

    def pan(self, by: QPointF) -> None:
        super().pan(by * 2)

    def spot_at(self, point: QPointF) -> Spot | None:
        return next(filter(None, (placed.spot_at(point, self.feed.scene, self.go_to) for placed in self.placed)), None)

    def table(self, scene: Scene) -> Table:
        maps = [
            ([each.kind, each.layer, each.head], self.feed.computed.heatmap(scene, each)) for each in self.heads(scene)
        ]
        return maps_table(["kind", "layer", "head"], maps)
