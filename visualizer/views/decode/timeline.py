"""A training's loss and validation curves, with its snapshots on them and the best one marked."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.checkpoint.network import NoWeightsError
from ....model.checkpoint.timeline import Curve, Timeline, Validation
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.chart import Axes, Chart, Series
from ...drawing.text import text_width
from ...state.intents import OpenSnapshot
from ...state.readiness import NotReady
from ...state.scene import Scene
from ...state.scoring import best_of, scoring_of, validation_of
from ...style.snapshots import UNITS, best_words, measure_name, score_text, snapshot_name, snapshot_words
from ..charted import ChartView

WIDEST_NAME = 110  # units, of a snapshot that stands beside the chart


class TimelineView(ChartView):
    def title(self) -> str:
        return tr("Training timeline")

    def subtitle(self, scene: Scene) -> str:
        timeline = scene.run.checkpoint.timeline
        own, validation = scoring_of(timeline, self.feed.scoring), validation_of(timeline, self.feed.scoring)
        if own and own.share is not None:
            return tr("Scoring…") + f" {own.share:.0%}"
        if own and not own.complete:
            return tr("{done} of {count} scored").format(done=own.scored, count=len(own.snapshots))
        best = best_of(timeline, own)
        return best_words(timeline, validation, best) if validation and best is not None else ""

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        timeline, colors = scene.run.checkpoint.timeline, canvas.colors
        if not scene.run.checkpoint.has_weights:
            raise NoWeightsError
        own, validation = scoring_of(timeline, self.feed.scoring), validation_of(timeline, self.feed.scoring)
        series = []
        if timeline.losses and (not validation or "loss" in validation.measure):  # no other shares its scale
            series.append(
                Series(tr("loss in training"), _axis(timeline.losses, 0), _axis(timeline.losses, 1), colors.ink)
            )
        if validation:
            name = measure_name(validation, own and own.file)
            series.append(Series(name, _axis(validation.curve, 0), _axis(validation.curve, 1), colors.self_))
        if not series:
            raise NotReady(
                tr("These files hold no curve. Score them on your own pairs, to see which to keep.")
                if timeline.snapshots
                else tr("This checkpoint has no loss curve.")
            )

        heights = _heights(timeline, validation)
        apart = [index for index, each in enumerate(timeline.snapshots) if not each.numbered and index in heights]
        names = [snapshot_name(timeline, timeline.snapshots[index]) for index in apart]
        room = min(
            max([0, *(text_width(name, 11) for name in names)]) + 14, WIDEST_NAME, area.width() / 2 / max(1, len(apart))
        )
        left = area.right() - room * len(apart)
        end = max([1, timeline.snapshots[-1].step, *(np.max(each.xs, initial=0) for each in series)])
        # A training from nothing does most in its first steps.
        axes = Axes(tr(UNITS[timeline.unit]), end, root_x=timeline.starts_untrained)
        values = [*heights.values(), *(y for each in series for y in np.asarray(each.ys) if math.isfinite(y))]
        if validation and values:  # late snapshots differ little, and the best's label needs room
            margin = max(0.2 * np.ptp(values), 0.02 * max(values), 1e-6)
            axes = replace(axes, y_start=max(0, min(values) - margin), y_end=max(values) + margin)
        chart = self.draw_chart(canvas, area.adjusted(0, 0, left - area.right(), 0), series, axes)

        points = {index: chart.place(timeline.snapshots[index].step, y) for index, y in heights.items()}
        for column, (index, name) in enumerate(zip(apart, names)):  # their steps are unknown
            x = left + room * (column + 0.5)
            canvas.line(x, chart.frame.top(), x, chart.frame.bottom(), colors.border)
            canvas.text(x, area.bottom() - 8, name, colors.muted, 11, align="center", fit=room - 6)
            points[index] = _level(chart, x, heights[index])
        best = best_of(timeline, own)
        radius = min(6, max(2.5, chart.frame.width() / len(timeline.snapshots) / 2.5))
        for index in sorted(points, key=lambda index: (index == timeline.current, index == best)):
            if (point := points[index]) is not None:
                value = validation and validation.values[index]
                size = 6 if index in (best, timeline.current) else radius
                self._draw_snapshot(canvas, timeline, index, point, size, value)
        if best is not None and (point := points.get(best)) is not None:
            _mark_best(canvas, point, chart.frame, area)

    def _draw_snapshot(
        self, canvas: Canvas, timeline: Timeline, index: int, point: QPointF, radius: float, value: float | None
    ) -> None:
        colors, on, snapshot = canvas.colors, index == timeline.current, timeline.snapshots[index]
        dot = QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius)
        canvas.box(dot, colors.predict if on else colors.card, colors.predict if on else colors.muted, radius, 1.5)
        lines = [snapshot_words(timeline, snapshot), snapshot.file, "" if value is None else score_text(value)]
        tip = "\n".join(filter(None, dict.fromkeys(lines)))
        canvas.spot(dot.adjusted(-radius, -6, radius, 6), tip, click=self.asks(OpenSnapshot(snapshot.name)))

    def table(self, scene: Scene) -> Table:
        timeline = scene.run.checkpoint.timeline
        if not (validation := validation_of(timeline, self.feed.scoring)):
            return [["step", "loss"], *map(list, timeline.losses)]
        losses, curve, best = dict(timeline.losses), dict(validation.curve), best_of(timeline, self.feed.scoring)
        saved: dict[float, int] = {each.step: index for index, each in enumerate(timeline.snapshots) if each.numbered}

        def marks(index: int | None) -> list[str]:
            return ["", ""] if index is None else [timeline.snapshots[index].file, "best" if index == best else ""]

        steps = sorted({*losses, *curve, *saved})
        rows: Table = [[step, losses.get(step), curve.get(step), *marks(saved.get(step))] for step in steps]
        others = [index for index, each in enumerate(timeline.snapshots) if not each.numbered]
        rows += [[None, None, validation.values[index], *marks(index)] for index in others]
        return [["step", "loss", f"validation {validation.measure}", "file", "best"], *rows]


def _axis(curve: Curve, index: int) -> list[float]:
    return [point[index] for point in curve]


def _heights(timeline: Timeline, validation: Validation | None) -> dict[int, float]:
    """For each snapshot that has one: its score, or else where the curve passes its step."""
    steps, values = (_axis(validation.curve if validation else timeline.losses, index) for index in (0, 1))
    heights = {}
    for index, snapshot in enumerate(timeline.snapshots):
        if validation and (value := validation.values[index]) is not None:
            heights[index] = value
        elif snapshot.numbered and steps and (not validation or steps[0] <= snapshot.step <= steps[-1]):
            heights[index] = float(np.interp(snapshot.step, steps, values))
    return {index: height for index, height in heights.items() if math.isfinite(height)}


def _level(chart: Chart, x: float, value: float) -> QPointF | None:
    """Beside the chart, at the height of `value` in it."""
    middle = chart.item.vb.viewRect().center().x() ** chart.across.power
    return None if (point := chart.place(middle, value)) is None else QPointF(x, point.y())


def _mark_best(canvas: Canvas, point: QPointF, frame: QRectF, area: QRectF) -> None:
    ink, half = canvas.colors.self_, text_width(tr("best"), 12) / 2 + 4
    canvas.box(QRectF(point.x() - 9.5, point.y() - 9.5, 19, 19), None, ink, 9.5, 2)
    x = min(max(point.x(), frame.left() + half), area.right() - half)
    y = point.y() + (-19 if point.y() - 24 > frame.top() else 19)
    canvas.text(x, y, tr("best"), ink, 12, align="center", bold=True)
