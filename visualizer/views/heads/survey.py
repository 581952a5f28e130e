"""Which heads do what: a map of one measure, a table of all of them, and the sentences that show a head best."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head, reach
from ....model.analysis.inspection.survey import LABELS, MEASURES, HeadReport, Survey
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ....model.transformer.tap import Kind
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.values import draw_values, label_columns, label_rows
from ...state.intents import FollowLink, InspectHead
from ...state.scene import Scene
from ...style import wording
from ...style.reports import label_definition, measure_definition, measure_title
from ...widgets.cells import Cell, Column, Row
from ..decode.overview import head_menu
from ..table import Foreword, TableView
from ..view import View


class Reports(Protocol):
    """What these views read of an inspection. Each raises NotReady until it is there."""

    selected: Head | None

    def result(self, job: str) -> Any: ...

    def report_of_selected(self) -> HeadReport: ...


class InspectionView(View):
    def __init__(self, feed: SceneFeed, inspection: Reports) -> None:
        super().__init__(feed)
        self.inspection = inspection


class HeadMapView(InspectionView):
    def title(self) -> str:
        return tr("Layers and heads")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        survey: Survey = self.inspection.result("survey")
        measure = scene.display.measure
        grids: dict[Kind, Floats] = {kind: each[measure] for kind, each in survey.grids.items() if measure in each}
        signed, colors, chosen = measure == "importance", canvas.colors, self.inspection.report_of_selected()
        extent = max((reach(grid) for grid in grids.values()), default=0)
        text = measure_definition(measure)
        if signed:
            text += " " + tr("Colours reach ±{extent}. Sampled sentences: {count}.").format(
                extent=f"{extent:.2g}", count=survey.importance_sentences
            )
        used = canvas.paragraph(QRectF(area.left() + 2, area.top(), area.width() - 4, 40), text, colors.muted, 13) + 4
        width = area.width() / max(1, len(grids))
        for index, (kind, grid) in enumerate(grids.items()):
            left, (layers, heads) = area.left() + index * width, grid.shape
            canvas.text(
                left + 30,
                area.top() + used + 10,
                tr(wording.KINDS[kind]),
                colors.of(kind),
                13,
                bold=True,
                fit=width - 36,
            )
            rect = QRectF(left + 30, area.top() + used + 40, width - 40, area.height() - used - 43)
            draw_values(canvas, rect, grid, None if signed else kind, extent=extent)
            label_rows(canvas, rect, [f"L{layer}" for layer in range(layers)], 32)
            label_columns(canvas, rect, tuple(f"H{head}" for head in range(heads)), 17)
            cell = QRectF(rect.left(), rect.top(), rect.width() / heads, rect.height() / layers)
            if chosen.kind == kind:
                canvas.box(
                    cell.translated(chosen.head * cell.width(), chosen.layer * cell.height()), None, colors.ink, 2, 2
                )
            canvas.lazy_spots.append(map(partial(self._spot, scene, cell, kind, grid), np.ndindex(grid.shape)))

    def _spot(self, scene: Scene, first: QRectF, kind: Kind, grid: Floats, place: tuple[int, ...]) -> Spot:
        head = Head(kind, *place)
        rect, tip = (
            first.translated(place[1] * first.width(), place[0] * first.height()),
            f"{wording.place(head)}: {grid[place]:.4g}",
        )
        return Spot(rect, tip, click=self.asks(InspectHead(head)), menu=partial(head_menu, self, scene, head))

    def table(self, scene: Scene) -> Table:
        return self.inspection.result("survey").rows()


class HeadTableView(InspectionView, TableView):
    row_heights = 25, 32

    def __init__(self, feed: SceneFeed, inspection: Reports) -> None:
        super().__init__(feed, inspection)
        self.sorting = 2 + MEASURES.index("importance"), True

    def title(self) -> str:
        return tr("Every head")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a column to sort by it")

    def reports(self) -> Sequence[HeadReport]:
        return self.inspection.result("survey").heads

    def columns(self, scene: Scene) -> list[Column]:
        measures = [Column(measure_title(each), 116, "right", measure_definition(each)) for each in MEASURES]
        definitions = "\n".join(f"{tr(each.name)}: {label_definition(each)}" for each in LABELS)
        return [Column(tr("head"), 230), Column(tr("label"), 0, tip=definitions), *measures]

    def count(self, scene: Scene) -> int:
        return len(self.reports())

    def followed(self, scene: Scene) -> int | None:
        return self.reports().index(self.inspection.report_of_selected()) if self.inspection.selected else None

    def row(self, scene: Scene, index: int) -> Row:
        report = self.reports()[index]
        head = Head(report.kind, report.layer, report.head)
        cells = [
            Cell(tr(wording.KINDS[head.kind]), head.kind, note=f"L{head.layer} H{head.head}", value=index),
            ", ".join(map(tr, report.labels)),
            *(None if math.isnan(value) else value for value in report.measures.values()),
        ]
        current = report is self.inspection.report_of_selected()
        return Row(cells, current, self.asks(InspectHead(head)), partial(head_menu, self, scene, head))

    def table(self, scene: Scene) -> Table:
        return self.inspection.result("survey").rows()


class ShowcaseView(InspectionView, TableView):
    row_heights = 25, 34

    def title(self) -> str:
        return tr("Where it shows best")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a sentence to open it")

    def columns(self, scene: Scene) -> list[Column]:
        best = self.inspection.report_of_selected().best
        return [Column(tr("sentence"), 0), Column(measure_title(best[0].measure) if best else "", 104, "right")]

    def count(self, scene: Scene) -> int:
        return len(self.inspection.report_of_selected().best)

    def row(self, scene: Scene, index: int) -> Row:
        best = self.inspection.report_of_selected().best[index]
        return Row(
            [Cell(best.link.source, prose=True), float(best.value)],
            click=self.asks(FollowLink(best.link, self.inspection.result("survey").settings)),
        )

    def table(self, scene: Scene) -> Table:
        best = self.inspection.report_of_selected().best
        rows = [[each.link.source, each.link.step, each.measure, each.value] for each in best]
        return [["sentence", "step", "measure", "value"], *rows]

    def foreword(self, scene: Scene) -> Foreword:
        report = self.inspection.report_of_selected()
        name = f"{tr(wording.KINDS[report.kind])} · {wording.place(Head(report.kind, report.layer, report.head))}"
        said = " ".join(
            f"{tr(each.name).capitalize()}: {label_definition(each)}" for each in LABELS if each.name in report.labels
        )
        return Foreword(said or tr("No label fits this head."), name, report.kind)
