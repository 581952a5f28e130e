"""The cache, on and off: the work that it saves, and the matrices that it holds."""

from itertools import accumulate, pairwise

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import reach
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.chart import Axes, Series
from ...drawing.text import widest
from ...drawing.values import draw_sign_key, draw_values, label_rows
from ...state.scene import Scene
from ...state.selection import attention_shown
from ...style import wording
from ..charted import ChartView
from ..inside.forcing import ROUNDING
from ..view import View


class WorkView(ChartView):
    def title(self) -> str:
        return tr("The work, with and without")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        work, colors = self.feed.computed.work(scene), canvas.colors
        counts, text = work.multiplications, tr("In all: {off} multiplications without the cache, and {on} with it.")
        text += " " + (
            tr("The probabilities are the same.")
            if max(work.differences) <= ROUNDING
            else tr("The probabilities differ by up to {difference}.")
        )
        totals = {"off": wording.amount(sum(counts[False])), "on": wording.amount(sum(counts[True]))}
        text = text.format(**totals, difference=f"{max(work.differences):.2g}")
        used = canvas.paragraph(QRectF(area.left() + 2, area.top(), area.width() - 4, 44), text) + 6
        charts = [(tr("Multiplications in each step"), list), (tr("Multiplications in total"), accumulate)]
        charts = charts[:1] if canvas.look.presenting else charts
        height, steps = (area.height() - used) / len(charts), range(1, len(work.differences) + 1)
        for index, (name, summed) in enumerate(charts):
            cell = QRectF(area.left(), area.top() + used + index * height, area.width() - 10, height - 4)
            canvas.text(cell.left() + 2, cell.top() + 10, name, None, 13, bold=True, fit=cell.width())
            series = [
                Series(tr("no cache"), steps, list(summed(counts[False])), colors.what_if),
                Series(tr("cache"), steps, list(summed(counts[True])), colors.self_),
            ]
            chart = self.draw_chart(canvas, cell.adjusted(0, 20, 0, 0), series, Axes(tr("step")))
            chart.mark(canvas, scene.index + 1, colors.ink)

    def table(self, scene: Scene) -> Table:
        work = self.feed.computed.work(scene)
        rows = zip(*work.multiplications.values(), work.differences)
        names = ["step", "multiplications, cache", "multiplications, no cache", "difference"]
        return [names, *([step, *row] for step, row in enumerate(rows, 1))]


class CachedMatricesView(View):
    def title(self) -> str:
        return tr("Cached K and V")

    def subtitle(self, scene: Scene) -> str:
        head = attention_shown(scene)
        return f"{tr(wording.KINDS[head.kind])} · {wording.layer_name(head.layer)}" if not self.in_card else ""

    def matrices(self, scene: Scene) -> tuple[Floats, tuple[str, ...]]:
        """K and V, and the labels of the rows so far."""
        both, head, run = self.feed.computed.cached_matrices(scene), attention_shown(scene), scene.run
        return both, run.source.labels if scene.hypothesis.over_source(head.kind) else scene.hypothesis.labels[
            : scene.position + 1
        ]

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        (both, labels), colors = self.matrices(scene), canvas.colors
        growing = not scene.hypothesis.over_source(attention_shown(scene).kind)
        room = scene.hypothesis.capacity(scene.index, scene.concealed) if growing else len(labels)
        text = (
            tr("Each step adds one row. The rows above it never change.")
            if growing
            else tr("A row for each source token, computed once.")
        )
        if not scene.run.cached:
            text = tr("No cache is in use. This is what one would hold.")
        canvas.text(area.left() + 2, area.top() + 9, text, None, 14, fit=area.width() - 4)
        margin = min(90, widest(scene.hypothesis.labels if growing and not scene.concealed else labels, 13) + 12)
        height = (area.height() - 22) / 2
        for index, (name, values) in enumerate(zip("KV", both)):
            top, extent = area.top() + 22 + index * height, reach(values)
            frame = QRectF(area.left() + margin, top + 22, area.width() - margin - 2, min(height - 26, 34 * room))
            x = frame.left() + canvas.text(frame.left(), top + 11, name, None, 14, bold=True) + 8
            canvas.text(
                x, top + 12, f"({len(labels)}, {values.shape[1]})   ±{wording.number(extent)}", colors.muted, 12
            )
            canvas.box(frame.adjusted(-1, -1, 1, 1), None, colors.border, 0)
            pitch = frame.height() / room
            filled = QRectF(frame.left(), frame.top(), frame.width(), pitch * len(labels))
            draw_values(canvas, filled, values[: len(labels)], rows=labels, extent=extent)
            if growing and scene.run.drops_positions:
                kept = scene.run.kept_at(scene.position, attention_shown(scene).layer or 0)
                for last, first in pairwise([-1, *kept.tolist()]):
                    if first > last + 1:
                        canvas.hatch(
                            QRectF(
                                frame.left(),
                                frame.top() + (last + 1) * pitch,
                                frame.width(),
                                (first - last - 1) * pitch,
                            )
                        )
            label_rows(canvas, filled, labels, margin, len(labels) - 1 if growing else None)
            if growing:
                canvas.box(
                    QRectF(frame.left() - 1, filled.bottom() - pitch, frame.width() + 2, pitch + 1),
                    None,
                    colors.ink,
                    2,
                    1.5,
                )
        draw_sign_key(canvas, area.right() - 2, area.top() + 33)

    def table(self, scene: Scene) -> Table:
        both, labels = self.matrices(scene)
        rows = [[name, label, *row.tolist()] for name, values in zip("KV", both) for label, row in zip(labels, values)]
        return [["matrix", "token", *range(both.shape[2])], *rows]
