"""A checkpoint's loss curve, with its snapshots marked on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ....model.checkpoint.network import NoWeightsError
from ....model.support.language import tr
from ...control.session import Session
from ...drawing.canvas import Canvas
from ...drawing.chart import Series, draw_chart
from ...state.readiness import NotReady
from ...state.scene import Scene
from ..view import Table, View


class TimelineView(View):
    feed: Session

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
        place = draw_chart(canvas, area, series, tr("training step"), x_end=end, root_x=True)
        for index, snapshot in enumerate(timeline.snapshots):
            point, on = place(snapshot.step, float(np.interp(snapshot.step, steps, losses))), index == timeline.current
            dot = QRectF(point.x() - 6, point.y() - 6, 12, 12)
            canvas.box(dot, colors.predict if on else colors.card, colors.predict if on else colors.muted, 6, 1.5)
            tip = tr("after {steps} training steps").format(steps=f"{snapshot.step:,}")
            canvas.spot(dot.adjusted(-6, -6, 6, 6), tip, click=partial(self.feed.set_snapshot, snapshot.name))

    def table(self, scene: Scene) -> Table:
        return [["step", "loss"], *map(list, scene.run.checkpoint.timeline.losses)]
