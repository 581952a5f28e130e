"""A live training's loss and sample outputs."""

import numpy as np
from PySide6.QtCore import QRectF

from ...model.checkpoint.settings import MISTAKES
from ...model.support.language import tr
from ...model.training.preview import Preview
from ..control.live_training import LiveTraining
from ..drawing.canvas import Canvas
from ..drawing.chart import Series, draw_chart
from ..state.readiness import NotReady
from ..state.scene import Scene
from ..style import wording
from .decode.heatmap import HeatmapView
from .table import Cell, Column, Row, TableView
from .view import Table, View


def name_of(preview: Preview, twins: bool) -> str:
    return tr(MISTAKES[preview.mistake]) if preview.mistake else tr("the sound model") if twins else tr("the model")


def previews_of(live: LiveTraining, before: str) -> list[Preview]:
    if not live.previews:
        raise NotReady(tr("Preparing the pairs…") if live.running else tr("Paused.") if live.plan else before)
    return live.previews


class TrainingMapView(HeatmapView):
    needs_scene, starts_whole = False, True

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        if self.feed.scene is None:
            raise NotReady(tr("One sentence's attention is drawn here, as it goes from flat to sharp."))
        super().draw(canvas, area, scene)


class LossView(View):
    needs_scene = False

    def __init__(self, live: LiveTraining) -> None:
        super().__init__(live.feed)
        self._live = live

    def title(self) -> str:
        return tr("Loss")

    def subtitle(self, scene: Scene) -> str:
        return tr("how surprised the model is by the right token, in nats")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        previews = previews_of(self._live, tr("Pick a task and press Start. The loss is drawn here as it falls."))
        series = []
        for each in previews:
            steps, losses = np.array(each.curve).reshape(-1, 2).T
            name = name_of(each, len(previews) > 1) + (f": {wording.number(losses[-1], 3)}" if len(losses) else "")
            series.append(Series(name, steps, losses, canvas.colors.what_if if each.mistake else canvas.colors.ink))
        steps = self._live.plan.steps if self._live.plan else 0
        draw_chart(
            canvas, area, series, tr("training step"), x_end=steps, y_end=0 if previews[0].curve else 4, root_x=True
        )

    def table(self, scene: Scene) -> Table:
        return [
            ["mistake", "step", "loss"],
            *([each.mistake, *point] for each in self._live.previews for point in each.curve),
        ]


class SamplesView(TableView):
    needs_scene = False
    row_heights = 24, 36

    def __init__(self, live: LiveTraining) -> None:
        super().__init__(live.feed)
        self._live = live

    def title(self) -> str:
        return tr("Sample outputs")

    def subtitle(self, scene: Scene) -> str:
        return tr("for sources that it doesn't train on")

    def columns(self, scene: Scene) -> list[Column]:
        previews = self._live.previews
        return [
            Column(name, 0)
            for name in (tr("source"), tr("target"), *(name_of(each, len(previews) > 1) for each in previews))
        ]

    def count(self, scene: Scene) -> int:
        return len(previews_of(self._live, tr("The model's outputs appear here, beside the right ones."))[0].samples)

    def row(self, scene: Scene, index: int) -> Row:
        source, target = self._live.previews[0].samples[index]
        outputs = [each.outputs[index] for each in self._live.previews]
        return Row(
            [
                source,
                Cell(target, "muted"),
                *(Cell(text, "predict", note="✓") if text == target else text for text in outputs),
            ]
        )

    def table(self, scene: Scene) -> Table:
        rows = [
            [each.mistake, *pair, output]
            for each in self._live.previews
            for pair, output in zip(each.samples, each.outputs)
        ]
        return [["mistake", "source", "target", "output"], *rows]
