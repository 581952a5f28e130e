"""Line charts, as pyqtgraph plots. A view renders one into its own canvas, so screen and files get the same."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPicture, QTransform
from PySide6.QtWidgets import QWidget

from ...model.support.language import tr
from ..style import wording
from ..style.theme import font
from .canvas import Canvas
from .text import text_width, widest

TICK_SIZE, LEGEND_LINE, BELOW = 11, 18, 19  # units
MOST_POINTS = 600  # a longer curve has more of them than pixels
Limits = tuple[tuple[float, float], tuple[float, float]]  # of x and of y, as plotted


@dataclass(frozen=True)
class Series:
    name: str
    xs: ArrayLike
    ys: ArrayLike
    ink: str
    note: str = ""  # after its name in the legend


@dataclass(frozen=True)
class Axes:
    """By default both start at 0, and end with the data."""

    x_name: str
    x_end: float = 0
    y_end: float = 0
    y_text: Callable[[float], str] = wording.amount
    root_x: bool = False  # spreads out the early part
    y_start: float = 0


class _TickedAxis(pg.AxisItem):
    """Hands its labels over, to be written as all other text is."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.text: Callable[[float], str] = wording.amount
        self.unit, self.power = 1.0, 1  # a value is (its place × the unit) to this power
        self.specs: Any = None
        self.setStyle(tickFont=font(TICK_SIZE), maxTickLevel=0, hideOverlappingLabels=False, tickAlpha=255)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        if self.orientation == "left":
            values = self.round_values(minVal, maxVal, size)
            return [(1, values[:: math.ceil(16 * len(values) / max(16, size)) or 1])]
        low, high = minVal**self.power, maxVal**self.power
        values = super().tickValues(low, high, size)[0][1]
        if self.power != 1 and high > 30 * low:
            values = [0, *(m * 10**p for p in range(9) for m in (1, 3) if m * 10**p <= high)]
        elif high - low < len(values):  # steps are whole
            values = range(math.ceil(low), int(high) + 1)
        places: list[float] = []
        for place in (value ** (1 / self.power) for value in values if value == int(value) and value >= 0):
            if not places or (place - places[-1]) * size > 38 * (maxVal - minVal):
                places.append(place)
        return [(1, places)]

    def round_values(self, low: float, high: float, size: float) -> list[float]:
        """Of the upright axis, before they are thinned to fit."""
        return super().tickValues(low, high, max(size * 1.6, 110))[0][1]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self.text(abs(round(each * self.unit, 9)) ** self.power) for each in values]

    def boundingRect(self) -> QRectF:
        return super().boundingRect().adjusted(-20, -10, 20, 10)  # or the labels at its ends are dropped

    def paint(self, p: QPainter, opt: Any, widget: Any) -> None:
        if self.picture is None:  # pyqtgraph's sign that the axis has changed. A real picture would be scaled by dpi
            self.specs, self.picture = self.generateDrawSpecs(p), QPicture()
        if self.specs:
            self.drawPicture(p, self.specs[0], self.specs[1], [])

    def labels(self) -> list[tuple[QRectF, str]]:
        return [(self.mapRectToScene(rect), text) for rect, _, text in (self.specs[2] if self.specs else ())]


class _Curve(pg.PlotCurveItem):
    def paint(self, p: QPainter, opt: Any, widget: Any) -> None:
        """Stroked after it is mapped: many SVG viewers would stretch the pen along with the data."""
        if self.xData is not None and len(self.xData) > 1:
            path = p.worldTransform().map(self.getPath())
            p.setWorldTransform(QTransform())
            p.setRenderHint(QPainter.RenderHint.Antialiasing)
            p.strokePath(path, self.opts["pen"])


class Chart(pg.PlotWidget):
    """Never shown itself. Its pixels are the view's units."""

    def __init__(self, parent: QWidget) -> None:
        self.across, self.up = _TickedAxis("bottom"), _TickedAxis("left")
        super().__init__(
            parent, background="#00000000", enableMenu=False, axisItems={"bottom": self.across, "left": self.up}
        )
        self.hide()
        self.item: Any = self.getPlotItem()
        self.item.hideButtons()
        self.item.layout.setContentsMargins(0, 0, 0, 0)
        self.item.vb.disableAutoRange()
        self.across.setHeight(BELOW)
        self.up.setGrid(255)
        self.up.setZValue(self.item.vb.zValue() - 1)  # its grid goes under the curves
        self.area = QRectF()
        self._curves: list[pg.PlotCurveItem] = []
        self._series: list[tuple[Series, np.ndarray, np.ndarray]] = []
        self._axes, self._style = Axes(""), None

    def draw(self, canvas: Canvas, area: QRectF, series: Sequence[Series], axes: Axes, zoom: Limits | None) -> None:
        self._series = [(each, np.asarray(each.xs, float), np.asarray(each.ys, float)) for each in series]
        x_end = axes.x_end or max([1.0, *(xs.max() for _, xs, _ in self._series if len(xs))])
        y_end = axes.y_end or max([1e-9, *(ys[np.isfinite(ys)].max(initial=0) for *_, ys in self._series)])
        y_end += 0.05 * (y_end - axes.y_start)
        above = self._draw_legend(canvas, area) + 6
        self.area, self._axes = area.adjusted(0, above, -text_width(axes.x_name, TICK_SIZE) - 24, 0), axes
        self._dress(canvas, 1024 ** int(math.log(max(1, y_end), 1024)) if axes.y_text is wording.size else 1)
        self._set_curves(canvas)
        (right, top), low = self._plotted(x_end, y_end), axes.y_start / self.up.unit
        self.item.vb.setLimits(xMin=0, xMax=right, yMin=low, yMax=top, minXRange=right / 200, minYRange=top / 200)
        x_range, y_range = zoom or ((0, right), (low, top))
        self.item.vb.setRange(xRange=x_range, yRange=y_range, padding=0)
        self._render(canvas)

        colors, corner = canvas.colors, self.area.topLeft()
        for rect, text in self.up.labels():
            x, y = corner.x() + rect.right(), corner.y() + rect.center().y()
            canvas.text(x, y, text, colors.muted, TICK_SIZE, align="right")
        y = area.bottom() - 8
        for rect, text in self.across.labels():
            canvas.text(corner.x() + rect.center().x(), y, text, colors.muted, TICK_SIZE, align="center")
        canvas.text(area.right() - 1, y, axes.x_name, colors.muted, TICK_SIZE, align="right")
        if axes.root_x:
            note = QRectF(self.area.right() + 10, y - 58, area.right() - self.area.right() - 11, 46)
            canvas.paragraph(note, tr("early steps are stretched"), colors.muted, 11, align="right", middle=True)
        for each, xs, ys in self._series:
            if len(xs) == 1 and (point := self.place(xs[0], ys[0])):
                canvas.box(QRectF(point.x() - 3, point.y() - 3, 6, 6), each.ink, radius=3)

    @property
    def frame(self) -> QRectF:
        return self.item.vb.mapRectToScene(self.item.vb.rect()).translated(self.area.topLeft())

    def place(self, x: float, y: float) -> QPointF | None:
        """None if it is out of sight."""
        point = self.item.vb.mapViewToScene(QPointF(*self._plotted(x, y))) + self.area.topLeft()
        return point if math.isfinite(y) and self.frame.adjusted(-1, -1, 1, 1).contains(point) else None

    def mark(self, canvas: Canvas, x: float, ink: str) -> None:
        if point := self.place(x, self.up.unit * self.item.vb.viewRect().center().y()):
            canvas.line(point.x(), self.frame.top(), point.x(), self.frame.bottom(), ink)

    def nearest(self, point: QPointF) -> tuple[float, str] | None:
        """The x of the data that is nearest, and each curve's value there."""
        wanted = max(0, self._value_at(point).x()) ** self.across.power
        found = [(each, xs[at := np.abs(xs - wanted).argmin()], ys[at]) for each, xs, ys in self._series if len(xs)]
        if not found:
            return None
        lines = [f"{each.name}: {self._axes.y_text(y)}" for each, _, y in found]
        return found[0][1], "\n".join([f"{self._axes.x_name} {found[0][1]:,.0f}", *lines])

    def zoomed(self, factor: float, around: QPointF) -> Limits:
        self.item.vb.scaleBy((1 / factor, 1 / factor), self._value_at(around))
        return self._limits()

    def panned(self, by: QPointF) -> Limits:
        self.item.vb.translateBy(self._value_at(by) - self._value_at(QPointF()))
        return self._limits()

    def _limits(self) -> Limits:
        across, up = self.item.vb.viewRange()
        return tuple(across), tuple(up)

    def _value_at(self, point: QPointF) -> QPointF:
        return self.item.vb.mapSceneToView(point - self.area.topLeft())

    def _plotted(self, x: Any, y: Any) -> tuple[Any, Any]:
        return x ** (1 / self.across.power), y / self.up.unit

    def _dress(self, canvas: Canvas, unit: int) -> None:
        if (style := (canvas.colors, self._axes.y_text, self._axes.root_x, unit)) != self._style:
            self._style = style
            self.up.text, self.up.unit, self.across.power = self._axes.y_text, unit, 2 if self._axes.root_x else 1
            for axis in (self.across, self.up):
                axis.setPen(None)
                axis.setTickPen(canvas.colors.border)

    def _set_curves(self, canvas: Canvas) -> None:
        while len(self._curves) < len(self._series):
            self._curves.append(curve := _Curve())
            self.item.vb.addItem(curve, ignoreBounds=True)
        for curve in self._curves[len(self._series) :]:
            curve.clear()
        for curve, (each, xs, ys) in zip(self._curves, self._series):
            kept = np.unique(np.linspace(0, len(xs) - 1, min(len(xs), MOST_POINTS)).round().astype(int))
            pen = pg.mkPen(each.ink, width=2 * canvas.painter.worldTransform().m11(), cosmetic=False)
            curve.setData(*self._plotted(xs[kept], ys[kept]), pen=pen, connect="finite")

    def _render(self, canvas: Canvas) -> None:
        bottom, top = self.item.vb.viewRange()[1]
        ticks = self.up.round_values(bottom, top, self.area.height() - BELOW)
        width = 9 + int(widest(tuple(self.up.tickStrings(ticks, 1, 1)), TICK_SIZE))
        if width != self.up.fixedWidth:
            self.up.setWidth(width)
        size = self.area.size().toSize()
        if size != self.size():
            self.resize(size)
            self.resizeEvent(None)  # a hidden widget gets none
        self.item.layout.activate()
        self.scene().prepareForPaint()  # pyright: ignore[reportAttributeAccessIssue]
        source = QRectF(0, -2, size.width() + 2, size.height() + 2)  # with room for the width of a line
        with canvas.borrowed() as painter:
            self.scene().render(painter, source.translated(self.area.topLeft()), source)

    def _draw_legend(self, canvas: Canvas, area: QRectF) -> float:
        """Returns its height."""
        x, y = area.left() + 2, area.top() + LEGEND_LINE / 2
        for each, *_ in self._series:
            name = each.name + each.note
            if x > area.left() + 2 and x + 19 + text_width(name, 12) > area.right():
                x, y = area.left() + 2, y + LEGEND_LINE
            canvas.line(x, y, x + 14, y, each.ink, 2.5)
            x += 36 + canvas.text(x + 19, y, name, canvas.colors.muted, 12, fit=area.right() - x - 18)
        return y + LEGEND_LINE / 2 - area.top()
