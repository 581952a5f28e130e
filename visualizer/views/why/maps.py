"""The evidence for every step so far, beside an attention head, so that their disagreement shows."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.why.evidence import Evidence
from ....model.analysis.why.shown import input_labels
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.labelled_map import Viewport, draw_map
from ...drawing.map_legend import LEGEND_HEIGHT, SCALE_WIDTH, draw_scale
from ...drawing.text import first_that_fits, text_width
from ...drawing.values import draw_sign_key
from ...state.scene import Scene
from ...state.selection import versus_label
from ...style import reasons, wording
from ..view import View


class EvidenceMaps:
    """Both show the same part of a long sentence."""

    def __init__(self) -> None:
        self._viewport = Viewport(legible=True)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene, feed: SceneFeed, whole: bool) -> None:
        (evidence, top, attention), colors = feed.computed.evidence_maps(scene), canvas.colors
        method, kind, width = scene.display.method, attention.head.kind, area.width() / 2 - 6
        viewport = Viewport() if whole else self._viewport
        against = (
            tr("shares; last row against “{other}”").format(other=versus) if (versus := versus_label(scene)) else ""
        )
        headings = [
            (tr("Evidence"), colors.positive, [against or tr("each row's shares"), tr("shares"), ""]),
            (tr(wording.KINDS[kind]), colors.of(kind), [wording.place(attention.head), ""]),
        ]
        for index, (shown, (title, tone, notes)) in enumerate(zip((evidence, attention), headings)):
            cell = QRectF(area.left() + index * (width + 12), area.top(), width, area.height() - LEGEND_HEIGHT)
            x = cell.left() + 10 + canvas.text(cell.left() + 2, cell.top() + 10, title, tone, 14, bold=True)
            canvas.text(x, cell.top() + 11, first_that_fits(notes, 12, cell.right() - x), colors.muted, 12)
            canvas.part("row", QRectF(cell.left(), cell.top() + 2, cell.width(), 18))
            canvas.part(("evidence", "attention")[index], cell.adjusted(0, 0, 0, LEGEND_HEIGHT - 4))
            placed = draw_map(
                canvas,
                cell.adjusted(0, 22, 0, 0),
                shown,
                feed.hover,
                1 if index else top,
                viewport,
                signed=not index,
                follows=not index,
            )
            left, y = min(placed.frame.left(), cell.right() - 150), placed.frame.bottom() + 15
            if index and placed.cropped:
                left = cell.left() + 2
                hint = first_that_fits([tr("part of the map"), ""], 11, width - SCALE_WIDTH)
                canvas.text(cell.right(), y, hint, colors.muted, 11, align="right")
            if index or method == "flow":
                draw_scale(canvas, left, y, kind if index else "positive", 1 if index else top)
            else:
                extent = wording.number(top)
                draw_sign_key(canvas, left + 70 + 2 * text_width("+" + extent, 12), y, extent)

    def spot_at(self, point: QPointF, view: View) -> Spot | None:
        for placed in view.drawn_maps:
            if spot := placed.spot_at(point, view.feed.scene, view.go_to):
                if placed.signed and not placed.map.masked[cell := placed.cell_at(point)]:
                    text = tr("“{column}” has {share} of the evidence for “{row}”")
                    values = {"column": placed.map.columns.labels[cell[1]], "row": placed.map.rows.labels[cell[0]]}
                    return replace(spot, tip=text.format(share=f"{placed.map.values[cell]:+.1%}", **values))
                return spot
        return None

    def pan(self, by: QPointF, point: QPointF | None, view: View) -> bool:
        """Unless the point lies above the maps."""
        if not view.drawn_maps or (point is not None and point.y() < view.drawn_maps[0].frame.top()):
            return False
        self._viewport.column += by.x() / view.drawn_maps[0].cell[0]
        self._viewport.row += by.y() / view.drawn_maps[0].cell[1]
        return True


def maps_rows(scene: Scene, feed: SceneFeed) -> Table:
    """A row for each step so far and each token that it had read; and the selected step again, if it has a `versus`."""
    hypothesis, steps = scene.hypothesis, feed.computed.all_evidence(scene)[: scene.index + 1]
    found: list[tuple[int, str | None, Evidence]] = [(index, None, each) for index, each in enumerate(steps)]
    if (versus := versus_label(scene)) is not None:
        found.append((scene.index, versus, feed.computed.evidence(scene)))
    rows: Table = [["step", "token", "versus", "value", "side", "position", "input", scene.display.method, "share"]]
    for index, versus, evidence in found:
        start = [index + 1, hypothesis.labels[hypothesis.prompt + index + 1], versus, evidence.value]
        inputs = [
            (side, *each)
            for side, labels in zip(("source", "output"), input_labels(hypothesis, evidence))
            for each in enumerate(labels)
        ]
        numbers = zip(inputs, evidence.scores.tolist(), evidence.shares.tolist())
        rows += [[*start, *place, score, share] for place, score, share in numbers]
    return rows


class WhyMapView(View):
    parts = "evidence", "attention", "row"
    choices = ("_maps",)

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._maps = EvidenceMaps()

    def title(self) -> str:
        return tr("Evidence beside attention")

    def subtitle(self, scene: Scene) -> str:
        return tr(reasons.METHODS[scene.display.method])

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 960, 480

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        self._maps.draw(canvas, area, scene, self.feed, self.exporting)

    def spot_at(self, point: QPointF) -> Spot | None:
        return self._maps.spot_at(point, self) or super().spot_at(point)

    def pan(self, by: QPointF) -> None:
        self._maps.pan(by, None, self)
        self.update()

    def table(self, scene: Scene) -> Table:
        return maps_rows(scene, self.feed)
