"""The base of the views that hold charts. The wheel or + and − zoom, dragging pans, and a double click shows all."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize
from PySide6.QtGui import QMouseEvent, QPainter

from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas, Spot
from ..drawing.chart import Axes, Chart, Limits, Series
from ..style.theme import Look
from .view import View


class ChartView(View):
    choices = ("zooms",)

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.zooms: dict[int, Limits] = {}
        self.charts: list[Chart] = []  # those of the last painting
        self._made: list[Chart] = []
        self._pointer: QPointF | None = None
        self._zoomed_on = 0

    def paint(self, painter: QPainter, size: QSize, look: Look) -> Canvas:
        self.charts = []
        return super().paint(painter, size, look)

    def draw_chart(self, canvas: Canvas, area: QRectF, series: Sequence[Series], axes: Axes) -> Chart:
        if (index := len(self.charts)) == len(self._made):
            self._made.append(Chart(self))
        if self.needs_scene and self.feed.scene and self._zoomed_on not in (0, id(self.feed.scene.run.source)):
            self.zooms, self._zoomed_on = {}, 0
        self.charts.append(chart := self._made[index])
        whole = self.exporting or not canvas.clips
        chart.draw(canvas, area, series, axes, None if whole else self.zooms.get(index))
        if self._pointer and chart.frame.contains(self._pointer) and (found := chart.nearest(self._pointer)):
            chart.mark(canvas, found[0], canvas.colors.hatch)
        canvas.spot(chart.frame, closer=partial(_spot_in, chart))
        return chart

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """The chart at a point, or else all of them."""
        self._zoomed_on = id(self.feed.scene.run.source) if self.feed.scene else 0
        for index, chart in enumerate(self.charts):
            if around is None or chart.area.contains(around):
                self.zooms[index] = chart.zoomed(factor, chart.frame.center() if around is None else around)
        self.update()

    def pan(self, by: QPointF) -> None:
        for index, chart in enumerate(self.charts):
            if index in self.zooms and (self._pressed is None or chart.area.contains(self._pressed)):
                self.zooms[index] = chart.panned(by)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zooms = {}
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position() / self.look.scale
        super().mouseMoveEvent(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        super().leaveEvent(event)
        self.update()


def _spot_in(chart: Chart, point: QPointF) -> Spot:
    found = chart.nearest(point)
    return Spot(chart.frame, found[1] if found else "")
