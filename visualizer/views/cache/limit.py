"""A limited cache: which tokens it still has, and how its size levels off."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.cache_sizes import cache_sizes
from ....model.analysis.hypothesis.kept import kept_by_layer
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas
from ...drawing.chart import Axes, Series
from ...drawing.chip_lines import CHIP_HEIGHT, ChipLines, mark_the_rest, wrap_chips
from ...state.intents import ToggleEvicted
from ...state.scene import Hover, Scene
from ...style import wording
from ..charted import ChartView

PITCH = CHIP_HEIGHT + 6


def eviction_offer(scene: Scene, position: int) -> str:
    """Empty for a position that the model's own window has dropped: that is not the user's to change."""
    if (window := scene.run.checkpoint.traits.window) and position <= scene.position - window:
        return ""
    return tr("Put this position back") if position in scene.run.settings.evict else tr("Evict this position")


class LimitView(ChartView):
    parts = "tokens", "size"

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._lines = ChipLines()

    def title(self) -> str:
        return tr("What is kept")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a token to evict it") if self.in_card else tr("step {n}").format(n=scene.step.number)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, hypothesis, count = canvas.colors, scene.hypothesis, scene.position + 1
        labels = hypothesis.labels[: count if scene.concealed else -1]
        wrapped, kept = wrap_chips(labels, (), 15, area.width() - 32), kept_by_layer(scene.run, scene.position)
        lines = min(wrapped.lines, max(1, int(area.height() * 0.45 / PITCH)))
        chips = self._lines.place(
            area.topLeft() + QPointF(14, 4), PITCH, wrapped, count, count - 1, (id(scene.choice), lines), lines
        )
        for position, rect in chips.items():
            lit, holders, tip = position == self.feed.hover.key, int(kept[:, position].sum()), ""
            if 0 < holders < len(kept):
                tip = tr("{count} of the {layers} layers still have it").format(count=holders, layers=len(kept))
                canvas.chip(rect, labels[position], colors.card, colors.ink if lit else colors.self_, 15)
            elif holders:
                fill = colors.self_ if position == scene.position else canvas.tint(colors.self_, 0.28, under_text=False)
                canvas.chip(rect, labels[position], fill, colors.ink if lit else None, 15)
            else:
                canvas.box(rect, colors.well, colors.ink if lit else colors.hatch, 6)
                canvas.text(
                    rect.center().x(),
                    rect.center().y(),
                    labels[position],
                    colors.muted,
                    15,
                    align="center",
                    fit=rect.width() - 4,
                )
                canvas.line(rect.left() + 3, rect.bottom() - 3, rect.right() - 3, rect.top() + 3, colors.what_if, 1.5)
            if offer := eviction_offer(scene, position):
                tip, click = " · ".join(filter(None, [tip, offer])), self.asks(ToggleEvicted(position))
            else:
                tip, click = tr("The model's own sliding window has dropped it"), None
            canvas.spot(rect, tip, hover=Hover(key=position), click=click)
        mark_the_rest(canvas, chips, count)
        canvas.part("tokens", QRectF(area.left(), area.top(), area.width(), lines * PITCH))

        chart, sizes = area.adjusted(0, lines * PITCH + 8, 0, 0), cache_sizes(hypothesis, scene.index)
        steps, capacity = np.arange(1, scene.index + 2), hypothesis.capacity(scene.index, scene.concealed)
        whole = sizes.a_position * (hypothesis.prompt + steps)
        series = [Series(tr("all of it"), steps, whole, colors.self_, f": {wording.size(int(whole[-1]))}")]
        if scene.run.drops_positions:
            series.append(Series(tr("limited"), steps, sizes.own, colors.what_if, f": {wording.size(sizes.own[-1])}"))
        if chart.height() >= 70:
            self.draw_chart(
                canvas,
                chart,
                series,
                Axes(tr("step"), capacity - hypothesis.prompt, sizes.a_position * capacity, wording.size),
            )
            canvas.part("size", chart)

    def pan(self, by: QPointF) -> None:
        self._lines.first += by.y() / PITCH
        super().pan(by)

    def table(self, scene: Scene) -> Table:
        sizes, first = cache_sizes(scene.hypothesis, scene.index), scene.hypothesis.prompt
        rows = [[step, own, sizes.a_position * (first + step)] for step, own in enumerate(sizes.own.tolist(), 1)]
        return [["step", "self bytes kept", "self bytes with no limit"], *rows]
