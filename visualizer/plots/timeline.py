"""A checkpoint's loss curve, with its snapshots marked on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ...model.language import tr
from ...model.network import NoWeightsError
from ..readiness import NotReady
from ..session import Session
from ..state import Scene
from .canvas import Canvas
from .chart import Series, draw_chart
from .view import Table, View


class TimelineView(View):
    stage: Session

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
        end = max(steps[-1], timeline.stages[-1].step)
        place = draw_chart(canvas, area, series, tr("training step"), x_end=end, root_x=True)
        for index, stage in enumerate(timeline.stages):
            point, on = place(stage.step, float(np.interp(stage.step, steps, losses))), index == timeline.current
            dot = QRectF(point.x() - 6, point.y() - 6, 12, 12)
            canvas.box(dot, colors.predict if on else colors.card, colors.predict if on else colors.muted, 6, 1.5)
            tip = tr("after {steps} training steps").format(steps=f"{stage.step:,}")
            canvas.spot(dot.adjusted(-6, -6, 6, 6), tip, click=partial(self.stage.set_stage, stage.name))

    def table(self, scene: Scene) -> Table:
        return [["step", "loss"], *map(list, scene.run.checkpoint.timeline.losses)]
