"""A live training's loss and sample outputs."""

from typing import Any, Protocol

import numpy as np
from PySide6.QtCore import QRectF

from ...model.export.tables import Table
from ...model.support.language import tr
from ...model.training.preview import Preview
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas
from ..drawing.chart import Axes, Series
from ..state.readiness import NotReady
from ..state.scene import Scene
from ..style import wording
from ..style.models import MISTAKE_NAMES
from ..widgets.cells import Cell, Column, Row
from .charted import ChartView
from .decode.heatmap import HeatmapView
from .table import TableView


class Progress(Protocol):
    """What these views read of a live training."""

    previews: list[Preview]
    plan: Any

    @property
    def running(self) -> bool: ...


def name_of(preview: Preview, twins: bool) -> str:
    return (
        tr(MISTAKE_NAMES[preview.mistake]) if preview.mistake else tr("the sound model") if twins else tr("the model")
    )


def previews_of(live: Progress, before: str) -> list[Preview]:
    if not live.previews:
        raise NotReady(tr("Preparing the pairs…") if live.running else tr("Paused.") if live.plan else before)
    return live.previews


class TrainingMapView(HeatmapView):
    needs_scene, starts_whole = False, True

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        if self.feed.scene is None:
            raise NotReady(tr("One sentence's attention is drawn here, as it goes from flat to sharp."))
        super().draw(canvas, area, scene)


class LossView(ChartView):
    needs_scene = False

    def __init__(self, feed: SceneFeed, live: Progress) -> None:
        super().__init__(feed)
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
            latest = f": {wording.number(losses[-1], 3)}" if len(losses) else ""
            ink = canvas.colors.what_if if each.mistake else canvas.colors.ink
            series.append(Series(name_of(each, len(previews) > 1), steps, losses, ink, latest))
        steps = self._live.plan.steps if self._live.plan else 0
        axes = Axes(tr("training step"), steps, 0 if previews[0].curve else 4, root_x=True)
        self.draw_chart(canvas, area, series, axes)

    def table(self, scene: Scene) -> Table:
        return [
            ["mistake", "step", "loss"],
            *([each.mistake, *point] for each in self._live.previews for point in each.curve),
        ]


class SamplesView(TableView):
    needs_scene = False
    row_heights = 24, 36

    def __init__(self, feed: SceneFeed, live: Progress) -> None:
        super().__init__(feed)
        self._live = live

    def title(self) -> str:
        return tr("Sample outputs")

    def subtitle(self, scene: Scene) -> str:
        return tr("for sources that it doesn't train on")

    def columns(self, scene: Scene) -> list[Column]:
        previews = self._live.previews
        prompted = previews and previews[0].run.checkpoint.traits.decoder_only
        given = (tr("prompt"), tr("how it goes on")) if prompted else (tr("source"), tr("target"))
        return [Column(name, 0) for name in (*given, *(name_of(each, len(previews) > 1) for each in previews))]

    def count(self, scene: Scene) -> int:
        return len(previews_of(self._live, tr("The model's outputs appear here, beside the right ones."))[0].samples)

    def row(self, scene: Scene, index: int) -> Row:
        source, target = self._live.previews[0].samples[index]
        outputs = [each.outputs[index] for each in self._live.previews]
        return Row(
            [
                Cell(source, prose=True),
                Cell(target, "muted", prose=True),
                *(
                    Cell(text, "predict", note="✓", prose=True) if text == target else Cell(text, prose=True)
                    for text in outputs
                ),
            ]
        )

    def table(self, scene: Scene) -> Table:
        rows = [
            [each.mistake, *pair, output]
            for each in self._live.previews
            for pair, output in zip(each.samples, each.outputs)
        ]
        return [["mistake", "source", "target", "output"], *rows]
