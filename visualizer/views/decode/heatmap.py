"""The view of one attention map."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent

from ....model.analysis.hypothesis.heatmaps import Heatmap
from ....model.export.tables import Table
from ....model.support.language import tr
from ....model.transformer.tap import Kind
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.glosses import GLOSS_SIZE, Glosses, draw_beside_rows, draw_under_columns, glosser
from ...drawing.labelled_map import MIN_LABEL, Placed, Viewport, draw_map
from ...drawing.map_legend import LEGEND_HEIGHT, draw_legend, full_colour
from ...drawing.text import widest
from ...state.readiness import require_kind
from ...state.scene import Scene
from ...style import wording
from ..map_tables import map_table
from ..view import View


def _glosses(scene: Scene, shown: Heatmap) -> tuple[Glosses, Glosses, float]:
    """Those of the rows and of a source's columns, and the width that the rows' will ever need."""
    of_rows, of_source = glosser(scene, source=shown.rows.over_source), glosser(scene, source=True)
    crosses = shown.columns.over_source and not shown.rows.over_source
    columns = of_source.along(shown.columns.labels) if of_source and crosses else ()
    if not of_rows:
        return (), columns, 0
    following = () if shown.rows.over_source or scene.concealed else scene.hypothesis.labels[scene.position + 2 :]
    rows = tuple(each for each in of_rows.along(shown.rows.labels, following) if each.start >= shown.prompt_rows)
    return rows, columns, widest(tuple(each.label for each in of_rows.along(shown.all_labels)), GLOSS_SIZE) + 6


class HeatmapView(View):
    """The wheel or + and − zoom, dragging pans, and a double click goes between all of it and a legible part."""

    starts_whole = hollow = False
    parts = ("row",)
    choices = "_viewport", "_run_id"

    def __init__(self, feed: SceneFeed, kind: Kind) -> None:
        super().__init__(feed)
        self.kind: Kind = kind
        self.placed: Placed | None = None
        self._viewport, self._run_id = Viewport(), 0

    def title(self) -> str:
        return tr(wording.KINDS[self.kind])

    def tone(self) -> str:
        return self.kind

    def subtitle(self, scene: Scene) -> str:
        return wording.place(scene.heads[self.kind]) if self.kind in scene.heads else ""

    def shown(self, scene: Scene) -> Heatmap:
        require_kind(scene, self.kind)
        return self.feed.computed.heatmap(scene, scene.heads[self.kind])

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        self.placed = None
        if self._run_id != id(scene.run.source):  # which an export's copy of the run shares
            self._viewport, self._run_id = Viewport(not self.starts_whole), id(scene.run.source)
        shown = self.shown(scene)
        top = full_colour(scene, shown)
        rows, columns, beside = _glosses(scene, shown)
        beside, under = min(beside, area.width() / 4), 2 * GLOSS_SIZE + 6 if columns else 0
        self.placed = placed = draw_map(
            canvas,
            area.adjusted(0, 0, -beside, -LEGEND_HEIGHT - under),
            shown,
            self.feed.hover,
            top,
            Viewport() if self.exporting else self._viewport,
            hollow=self.hollow,
        )
        draw_beside_rows(canvas, rows, placed, area.right() - placed.frame.right() - 7)
        draw_under_columns(canvas, columns, placed, area)
        note = hint = ""
        if placed.cropped and shown.reads and placed.out_of_sight > 0.1:
            note = tr("{share} of this row is out of sight").format(share=wording.percent(placed.out_of_sight))
        elif placed.cropped:
            hint = tr("part of the map") if canvas.look.presenting else tr("double-click for all")
        elif min(placed.cell) < MIN_LABEL and self.interactive:
            hint = tr("scroll to zoom")
        left = placed.frame.left() if area.right() - placed.frame.left() > 480 else area.left() + 2
        legend = QRectF(left, placed.frame.bottom() + 3 + under, area.right() - left, LEGEND_HEIGHT)
        draw_legend(canvas, legend, scene, placed, top, note, hint)

    def table(self, scene: Scene) -> Table:
        return map_table(self.shown(scene))

    def spot_at(self, point: QPointF) -> Spot | None:
        return self.placed and self.placed.spot_at(point, self.feed.scene, self.go_to)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        if not (placed := self.placed):
            return
        viewport, frame, rows, columns = self._viewport, placed.frame, placed.map.rows.room, placed.map.columns.room
        if viewport.legible:
            viewport.legible, viewport.zoom = False, max(rows / len(placed.rows), columns / len(placed.columns))
        zoom = max(1.0, min(viewport.zoom * factor, max(rows, columns) / 4))
        around = frame.center() if around is None else around
        lost = 1 / viewport.zoom - 1 / zoom  # the share of the map that leaves the frame
        viewport.row += rows * lost * (around.y() - frame.top()) / frame.height()
        viewport.column += columns * lost * (around.x() - frame.left()) / frame.width()
        viewport.zoom = zoom
        self.update()

    def pan(self, by: QPointF) -> None:
        if self.placed:
            self._viewport.column += by.x() / self.placed.cell[0]
            self._viewport.row += by.y() / self.placed.cell[1]
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._viewport = Viewport(legible=not (self.placed and self.placed.cropped))
        self.update()
