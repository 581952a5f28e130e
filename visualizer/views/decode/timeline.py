"""A checkpoint's loss curve, with its snapshots marked on it."""

import numpy as np
from PySide6.QtCore import QRectF

from ....model.checkpoint.network import NoWeightsError
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.chart import Axes, Series
from ...state.intents import OpenSnapshot
from ...state.readiness import NotReady
from ...state.scene import Scene
from ..charted import ChartView


class TimelineView(ChartView):
    def title(self) -> str:
        return tr("Training timeline")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        timeline, colors = scene.run.checkpoint.timeline, canvas.colors
        if not scene.run.checkpoint.has_weights:
            raise NoWeightsError
        if not timeline.losses:
            raise NotReady(tr("This checkpoint has no loss curve."))
        steps, losses = np.array(timeline.losses).T
        series = [Series(tr("loss in training"), steps, losses, colors.ink)]
        end = max(steps[-1], timeline.snapshots[-1].step)
        chart = self.draw_chart(canvas, area, series, Axes(tr("training step"), end, root_x=True))
        for index, snapshot in enumerate(timeline.snapshots):
            on = index == timeline.current
            if (point := chart.place(snapshot.step, float(np.interp(snapshot.step, steps, losses)))) is None:
                continue
            dot = QRectF(point.x() - 6, point.y() - 6, 12, 12)
            canvas.box(dot, colors.predict if on else colors.card, colors.predict if on else colors.muted, 6, 1.5)
            tip = tr("after {steps} training steps").format(steps=f"{snapshot.step:,}")
            canvas.spot(dot.adjusted(-6, -6, 6, 6), tip, click=self.asks(OpenSnapshot(snapshot.name)))

    def table(self, scene: Scene) -> Table:
        return [["step", "loss"], *map(list, scene.run.checkpoint.timeline.losses)]
