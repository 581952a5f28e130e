"""Two runs: their outputs and, forced along one target, their distributions and heatmaps."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...model.analysis.compare import Side, forced_heatmap
from ...model.analysis.hypothesis.heatmaps import Heatmap
from ...model.export.tables import Table
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas, Spot
from ..drawing.chart import Axes, Series
from ..drawing.glosses import GLOSS_LINE
from ..drawing.labelled_map import Placed, draw_map
from ..drawing.map_legend import LEGEND_HEIGHT, draw_scale
from ..drawing.text import first_that_fits, fitting_size, text_width
from ..drawing.token_rows import ROW_HEIGHT, TokenRow, draw_token_rows
from ..drawing.values import draw_sign_key
from ..state.comparison import Compared
from ..state.readiness import NotReady
from ..state.scene import Scene
from ..state.selection import compared_head
from ..style import wording
from ..style.models import STRATEGIES, distinct_names
from ..style.remarks import worded
from ..style.theme import mix
from .charted import ChartView
from .map_tables import maps_table
from .view import View


class _CompareView(View):
    def __init__(self, feed: SceneFeed, compared: Callable[[Scene], Compared]) -> None:
        super().__init__(feed)
        self.compared = compared


class OutputsView(_CompareView):
    fixed_height = 2 * ROW_HEIGHT - 4

    def title(self) -> str:
        return tr("Both outputs")

    def extra_height(self, scene: Scene) -> float:
        return 2 * GLOSS_LINE if scene.display.glosses else 0

    def subtitle(self, scene: Scene) -> str:
        try:
            step = self.compared(scene).comparison.first.diverges_at
        except AttnscopeError:
            return ""
        return (
            tr("Both outputs are the same.")
            if step is None
            else tr("The outputs part at step {step}.").format(step=step)
        )

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        compared = self.compared(scene)
        sides = compared.comparison.first, compared.comparison.second
        names = distinct_names([hypothesis.run.checkpoint for hypothesis in compared.hypotheses])
        rows = [
            TokenRow.of(
                f"{letter}: {name}, {tr(STRATEGIES[hypothesis.run.settings.strategy])}",
                hypothesis,
                scene,
                side.diverges_at and side.diverges_at - 1,
            )
            for letter, name, side, hypothesis in zip("AB", names, sides, compared.hypotheses)
        ]
        margin = min(area.width() * 0.3, max(150, *(text_width(f"A: {name},", 12) + 26 for name in names)))
        draw_token_rows(canvas, area, rows, selected=scene.index, click=self.go_to, margin=margin)


class DistributionsView(_CompareView, ChartView):
    def title(self) -> str:
        return tr("Both distributions")

    def subtitle(self, scene: Scene) -> str:
        return tr("step {n}").format(n=scene.step.number)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        comparison = self.compared(scene).comparison
        lists = QRectF(area.left(), area.top(), area.width() / 2 - 8, area.height() * 0.55)
        for index, side in enumerate((comparison.first, comparison.second)):
            self._draw_list(canvas, lists.translated(index * (lists.width() + 16), 0), "AB"[index], side, scene.index)
        chart = area.adjusted(0, lists.height() + 4, 0, 0)
        if comparison.divergence is None:
            reason = worded(comparison.no_divergence) if comparison.no_divergence else ""
            canvas.paragraph(chart, reason, canvas.colors.muted, 13, align="center", middle=True)
        else:
            steps = np.arange(1, len(comparison.divergence) + 1)
            here = wording.number(float(comparison.divergence[min(scene.index, len(steps) - 1)]), 3)
            note, names = tr(": {bits} bits").format(bits=here), [tr("Jensen–Shannon divergence"), tr("divergence")]
            name = first_that_fits(names, 12, area.width() - 24 - text_width(note, 12))
            series = Series(name, steps, comparison.divergence, canvas.colors.what_if, note)
            plot = self.draw_chart(canvas, chart, [series], Axes(tr("step"), y_end=1))
            plot.mark(canvas, min(scene.index + 1, len(steps)), canvas.colors.ink)

    def _draw_list(self, canvas: Canvas, area: QRectF, letter: str, side: Side, index: int) -> None:
        colors, index = canvas.colors, min(index, len(side.target_labels) - 1)
        canvas.text(area.left() + 2, area.top() + 9, letter, None, 14, bold=True)
        count = max(1, min(len(side.top_labels[index]), int((area.height() - 20) / 24)))
        height, narrow = (area.height() - 20) / count, area.width() < 130
        for rank, (token, p) in enumerate(zip(side.top_labels[index][:count], side.top_probabilities[index].tolist())):
            rect, target = (
                QRectF(area.left(), area.top() + 20 + rank * height, area.width(), height - 3),
                token == side.target_labels[index],
            )
            canvas.bar(rect, p, mix(colors.card, colors.predict, 0.4 if target else 0.22))
            right = (
                rect.right()
                - 12
                - canvas.text(
                    rect.right() - 6,
                    rect.center().y(),
                    wording.probability(p, 2 if narrow else 3),
                    None,
                    12,
                    align="right",
                )
            )
            room = right - rect.left() - 6
            size = fitting_size(token, 14, room * 0.94)
            canvas.text(rect.left() + 6, rect.center().y(), token, None, size, bold=target, fit=room + 5)

    def table(self, scene: Scene) -> Table:
        comparison = self.compared(scene).comparison
        first, second = comparison.first, comparison.second
        if comparison.divergence is None:
            raise NotReady(worded(comparison.no_divergence) if comparison.no_divergence else "")
        rows = zip(
            first.target_labels,
            first.target_probabilities.tolist(),
            second.target_probabilities.tolist(),
            comparison.divergence.tolist(),
        )
        return [["target", "A", "B", "divergence"], *map(list, rows)]


class MapsView(_CompareView):
    def __init__(self, feed: SceneFeed, compared: Callable[[Scene], Compared]) -> None:
        super().__init__(feed, compared)
        self.placed: list[Placed] = []

    def title(self) -> str:
        return tr("Both heatmaps")

    def subtitle(self, scene: Scene) -> str:
        return tr("forced along the given target") if scene.run.settings.target else tr("both forced along A's output")

    def maps(self, scene: Scene) -> list[tuple[str, Heatmap | str]]:
        """A, B and their difference; or why one can't be drawn."""
        compared, head = self.compared(scene), compared_head(scene)
        comparison, found = compared.comparison, []
        for letter, side, hypothesis in zip("AB", (comparison.first, comparison.second), compared.hypotheses):
            if head.fits(hypothesis.run.checkpoint.traits.heads):
                found.append(
                    (letter, forced_heatmap(hypothesis, side, scene.index, head, head.pick(side.attention[head.kind])))
                )
            else:
                found.append((letter, tr("This model has no such head.")))
        if head.kind not in comparison.differences:
            return [*found, ("B − A", worded(comparison.no_difference[head.kind]))]
        difference = head.pick(comparison.differences[head.kind])
        return [
            *found,
            ("B − A", forced_heatmap(compared.hypotheses[0], comparison.first, scene.index, head, difference)),
        ]

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        maps = self.maps(scene)[: 2 if canvas.look.presenting else 3]  # a room has no space for the difference
        self.placed, colors, width = [], canvas.colors, area.width() / len(maps)
        for index, (name, shown) in enumerate(maps):
            cell = QRectF(area.left() + index * width, area.top(), width - 10, area.height() - LEGEND_HEIGHT)
            canvas.text(cell.left() + 2, cell.top() + 9, name, None, 14, bold=True)
            if isinstance(shown, str):
                canvas.paragraph(cell.adjusted(12, 0, -12, 0), shown, colors.muted, 13, align="center", middle=True)
                continue
            self.placed.append(
                placed := draw_map(canvas, cell.adjusted(0, 16, 0, 0), shown, self.feed.hover, 1, signed=index == 2)
            )
            if index == 2:
                draw_sign_key(canvas, placed.frame.left() + 84, placed.frame.bottom() + 16, "1")
            else:
                draw_scale(canvas, placed.frame.left(), placed.frame.bottom() + 16, shown.head.kind, 1)

    def spot_at(self, point: QPointF) -> Spot | None:
        return next(filter(None, (placed.spot_at(point, self.feed.scene, self.go_to) for placed in self.placed)), None)

    def table(self, scene: Scene) -> Table:
        return maps_table(["run"], [([name], shown) for name, shown in self.maps(scene) if not isinstance(shown, str)])
