"""Which heads do what: a map of one measure, a table of all of them, and the sentences that show a head best."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head, reach
from ....model.analysis.inspection.survey import LABELS, MEASURES, HeadReport, Survey
from ....model.checkpoint.network import Kind
from ....model.decoding.run import Floats
from ....model.support.language import tr
from ...control.inspection import Inspection
from ...drawing.canvas import Canvas, Spot
from ...drawing.values import draw_values, label_columns, label_rows
from ...state.scene import Scene
from ...style import wording
from ..decode.overview import head_menu
from ..table import Cell, Column, Row, TableView
from ..view import Table, View


class InspectionView(View):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection.session)
        self.inspection = inspection


class HeadMapView(InspectionView):
    measure = "sharpness"
    choices = ("measure",)

    def title(self) -> str:
        return tr("Layers and heads")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        survey: Survey = self.inspection.result("survey")
        grids: dict[Kind, Floats] = {
            kind: each[self.measure] for kind, each in survey.grids.items() if self.measure in each
        }
        signed, colors, chosen = self.measure == "importance", canvas.colors, self.inspection.report_of_selected()
        extent = max((reach(grid) for grid in grids.values()), default=0)
        text = tr(MEASURES[self.measure].definition)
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
            canvas.lazy_spots.append(map(partial(self._spot, cell, kind, grid), np.ndindex(grid.shape)))

    def _spot(self, first: QRectF, kind: Kind, grid: Floats, place: tuple[int, ...]) -> Spot:
        head = Head(kind, *place)
        rect, tip = (
            first.translated(place[1] * first.width(), place[0] * first.height()),
            f"{wording.place(head)}: {grid[place]:.4g}",
        )
        return Spot(
            rect,
            tip,
            click=partial(self.inspection.select, head),
            menu=partial(head_menu, self.inspection.session, head),
        )

    def table(self, scene: Scene) -> Table:
        return self.inspection.result("survey").rows()


class HeadTableView(InspectionView, TableView):
    row_heights = 25, 32
    order, descending = "importance", True
    choices = *View.choices, "order", "descending"

    def title(self) -> str:
        return tr("Every head")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a column to sort by it")

    def sort_by(self, order: str) -> None:
        self.order, self.descending = order, not self.descending if order == self.order else order in MEASURES
        self.update()

    def reports(self) -> list[HeadReport]:
        survey: Survey = self.inspection.result("survey")
        if self.order not in MEASURES:
            by_label = sorted(survey.heads, key=lambda each: (not each.label, each.label))
            return (by_label if self.order == "label" else list(survey.heads))[:: -1 if self.descending else 1]
        values = np.array([each.measures[self.order] for each in survey.heads])
        return [survey.heads[index] for index in np.argsort(-values if self.descending else values)]  # NaN comes last

    def columns(self, scene: Scene) -> list[Column]:
        def column(key: str, name: str, width: float, tip: str = "") -> Column:
            arrow = (" ↓" if self.descending else " ↑") * (key == self.order)
            return Column(name + arrow, width, "right" if key in MEASURES else "left", tip, partial(self.sort_by, key))

        measures = [column(key, tr(each.title), 112, tr(each.definition)) for key, each in MEASURES.items()]
        definitions = "\n".join(f"{tr(each.name)}: {each.definition}" for each in LABELS)
        return [column("head", tr("head"), 230), column("label", tr("label"), 0, definitions), *measures]

    def count(self, scene: Scene) -> int:
        self._listed = self.reports()
        return len(self._listed)

    def followed(self, scene: Scene) -> int | None:
        return self.inspection.selected and self._listed.index(self.inspection.report_of_selected())

    def row(self, scene: Scene, index: int) -> Row:
        report = self._listed[index]
        head = Head(report.kind, report.layer, report.head)
        name = Cell(tr(wording.KINDS[report.kind]), report.kind, note=f"L{report.layer} H{report.head}")
        cells = [
            name,
            ", ".join(map(tr, report.labels)),
            *(None if math.isnan(value) else value for value in report.measures.values()),
        ]
        selected = report is self.inspection.report_of_selected()
        return Row(
            cells, selected, partial(self.inspection.select, head), partial(head_menu, self.inspection.session, head)
        )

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
        return [Column(tr("sentence"), 0), Column(tr(MEASURES[best[0].measure].title) if best else "", 104, "right")]

    def count(self, scene: Scene) -> int:
        return len(self.inspection.report_of_selected().best)

    def row(self, scene: Scene, index: int) -> Row:
        best = self.inspection.report_of_selected().best[index]
        return Row(
            [best.link.source, float(best.value)],
            click=self.inspection.opener(best.link, self.inspection.result("survey").settings),
        )

    def table(self, scene: Scene) -> Table:
        best = self.inspection.report_of_selected().best
        rows = [[each.link.source, each.link.step, each.measure, each.value] for each in best]
        return [["sentence", "step", "measure", "value"], *rows]

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        report, colors = self.inspection.report_of_selected(), canvas.colors
        name = f"{tr(wording.KINDS[report.kind])} · {wording.place(Head(report.kind, report.layer, report.head))}"
        canvas.text(area.left() + 8, area.top() + 10, name, colors.of(report.kind), 14, bold=True, fit=area.width() - 8)
        said = " ".join(
            f"{tr(each.name).capitalize()}: {each.definition}" for each in LABELS if each.name in report.labels
        )
        used = canvas.paragraph(
            QRectF(area.left() + 8, area.top() + 22, area.width() - 12, 54),
            said or tr("No label fits this head."),
            colors.muted,
            13,
        )
        super().draw(canvas, area.adjusted(0, used + 24, 0, 0), scene)
