"""What views draw with. The same calls reach the screen, a projector, an image, SVG and PDF.

Coordinates are in units, which `Look.scale` turns into pixels.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from ...model.analysis.hypothesis.maps import shrink
from ..state.scene import Hover
from ..style.theme import Look, color, contrast, font, ink_on, mix, ramp
from .text import elide, laid_out, text_width, wrap

Align = Literal["left", "center", "right"]
Four = tuple[float, float, float, float]  # which PySide's stubs call an object
_SHIFT = {"left": 0.0, "center": 0.5, "right": 1.0}
SEAM = 0.6  # vector cells run this far under the next ones, or viewers show the background between them
DIMMING = 0.8
MAX_VECTOR_CELLS = 40_000  # beyond this, SVG and PDF get an image


class Written(NamedTuple):
    """A line of text as it was drawn. It begins at (x, y), which is half-way up."""

    text: str
    x: float
    y: float
    width: float
    size: int
    angle: float = 0
    shortened: bool = False


MenuEntry = tuple[str, Callable[[], object]]


@dataclass(slots=True)
class Spot:
    """A place that answers to the pointer."""

    rect: QRectF
    tip: str = ""
    hover: Hover | None = None
    click: Callable[[], object] | None = None
    closer: Callable[[QPointF], Spot] | None = None  # for a matrix: the spot of the cell at a point
    menu: Callable[[], Sequence[MenuEntry]] | None = None


class Canvas:
    def __init__(self, painter: QPainter, look: Look) -> None:
        self.painter, self.look, self.colors = painter, look, look.palette
        self.vector = painter.paintEngine().type() != painter.paintEngine().Type.Raster
        self.clips = painter.paintEngine().type() != painter.paintEngine().Type.SVG
        painter.scale(look.scale, look.scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.density = painter.deviceTransform().m11()  # device pixels a unit
        self.spots: list[Spot] = []
        self.lazy_spots: list[Iterable[Spot]] = []  # for many: made only if the pointer comes
        self.texts: list[Written] = []
        self.parts: dict[str, list[QRectF]] = {}  # what a lesson can put in the spotlight
        self.maps: list[Any] = []  # where each labelled map was placed
        self.zoomable = self.vector and look.medium != "browser"  # a browser can keep an image's cells sharp
        self._font: tuple[int, bool] | None = None
        self._pen: tuple[str | None, float] | None = None

    def label_size(self, usual: int) -> int:
        """Token labels never go below 14 units on a projector, where that is 1/36 of the screen."""
        return max(usual, 14) if self.look.presenting else usual

    def text(
        self,
        x: float,
        y: float,
        text: str,
        ink: str | None = None,
        size: int = 13,
        *,
        bold: bool = False,
        align: Align = "left",
        fit: float | None = None,
        angle: float = 0,
    ) -> float:
        """One line, centred on `y`, shortened with "…" to `fit`. Returns its width."""
        width = text_width(text, size, bold)
        shortened = fit is not None and width > fit
        if fit is not None and shortened:
            text = elide(text, size, bold, int(fit))
            width = text_width(text, size, bold)
        painter, left, baseline = self.painter, -width * _SHIFT[align], size * 0.36
        if self._font != (size, bold):
            self._font = size, bold
            painter.setFont(font(size, bold))
        self._set_pen(ink or self.colors.ink, 1)
        if angle:
            upright = painter.transform()
            painter.translate(x, y)
            painter.rotate(angle)
            self._draw_text(left, baseline, text, size, bold, angle)
            painter.setTransform(upright)
        else:
            self._draw_text(x + left, y + baseline, text, size, bold, 0)
        self.texts.append(Written(text, x + left, y, width, size, angle, shortened))
        return width

    def _draw_text(self, x: float, baseline: float, text: str, size: int, bold: bool, angle: float) -> None:
        if self.vector:  # XML can't hold control characters
            self.painter.drawText(QPointF(x, baseline), "".join(each if each.isprintable() else " " for each in text))
        else:
            static, ascent = laid_out(text, size, bold, angle, self.density)
            self.painter.drawStaticText(QPointF(x, baseline - ascent), static)

    def paragraph(
        self,
        area: QRectF,
        text: str,
        ink: str | None = None,
        size: int = 14,
        *,
        align: Align = "left",
        middle: bool = False,
    ) -> float:
        """Wrapped text, in smaller type if need be. Returns its height."""
        while len(lines := wrap(text, size, int(area.width()))) * size * 1.35 > area.height() + 4 and size > 11:
            size -= 1
        room = max(1, int((area.height() + 4) / (size * 1.35)))
        lines = (*lines[: room - 1], " ".join(lines[room - 1 :])) if len(lines) > room else lines
        height = len(lines) * size * 1.35
        top, x = (
            area.top() + ((area.height() - height) / 2 if middle else 0),
            area.left() + area.width() * _SHIFT[align],
        )
        for index, line in enumerate(lines):
            self.text(x, top + (index + 0.5) * size * 1.35, line, ink, size, align=align, fit=area.width() + 1)
        return height

    def fill(self, rect: QRectF, fill: str) -> None:
        self.painter.fillRect(self.snapped(rect), color(fill))

    def box(
        self, rect: QRectF, fill: str | None, stroke: str | None = None, radius: float = 5, width: float = 1
    ) -> None:
        painter = self.painter
        if stroke:
            width = max(1, round(width * self.density)) / self.density
        self._set_pen(stroke, width)
        painter.setBrush(_brush(fill))
        painter.drawRoundedRect(self.snapped(rect, width / 2 if stroke else 0), radius, radius)

    def chip(
        self,
        rect: QRectF,
        label: str,
        fill: str,
        stroke: str | None,
        size: int,
        *,
        bold: bool = False,
        width: float = 1,
    ) -> None:
        self.box(rect, fill, stroke, 6, width)
        ink = self.colors.ink if fill == self.colors.card else ink_on(fill)
        left, top, wide, high = cast(Four, rect.getRect())
        self.text(left + wide / 2, top + high / 2, label, ink, size, bold=bold, align="center", fit=wide - 4)

    def figures(
        self,
        rect: QRectF,
        fills: NDArray[np.uint32],
        texts: dict[tuple[int, int], str],
        size: int,
        tone: str | None = None,
    ) -> None:
        """Numbers in the cells of a matrix, which `heat` or `signed` gave these `fills`."""
        left, top, painter = rect.left(), rect.top(), self.painter
        width, height, argb = rect.width() / fills.shape[1], rect.height() / fills.shape[0], fills.tolist()
        plate = tone or self.colors.card  # a pale plate would make a heavy weight look like a light one
        painter.setFont(font(size))
        self._font = size, False
        for (row, column), text in texts.items():
            ink, legible = _ink_on_cell(argb[row][column], self.colors.well)
            x, y, wide = left + (column + 0.5) * width, top + (row + 0.5) * height, text_width(text, size)
            if self.look.presenting and not legible:
                self.box(QRectF(x - wide / 2 - 1.5, y - size * 0.55, wide + 3, size * 1.1), plate, radius=3)
                ink = ink_on(plate)
            self._set_pen(ink, 1)
            self._draw_text(x - wide / 2, y + size * 0.36, text, size, False, 0)
            self.texts.append(Written(text, x - wide / 2, y, wide, size))

    def tint(self, tone: str, share: float, under_text: bool = True) -> str:
        return mix(self.colors.card, tone, share * (self.depth if under_text else 1))

    @property
    def depth(self) -> float:
        """Of the darkest tint under text. A projector gets only pale ones, since no ink reaches 7:1 on a mid-tone."""
        return 0.33 if self.look.presenting else 1

    def bar(self, rect: QRectF, share: float, tone: str) -> None:
        radius = min(4.0, rect.height() / 3)
        self.box(rect, self.colors.well, radius=radius)
        if share > 0:
            filled = max(1.5, rect.width() * min(1.0, share))
            self.box(QRectF(rect.left(), rect.top(), filled, rect.height()), tone, radius=min(radius, filled / 2))

    def line(self, x1: float, y1: float, x2: float, y2: float, ink: str, width: float = 1) -> None:
        self._set_pen(ink, width)
        self.painter.drawLine(QLineF(x1, y1, x2, y2))

    def lines(self, lines: list[QLineF], ink: str) -> None:
        """Many hairlines, quickly."""
        self._set_pen(ink, 0.7 if self.vector else 0 if self.density < 2 else int(self.density) / self.density)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawLines(lines)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def link(self, start: QPointF, end: QPointF, ink: str, width: float, *, sideways: bool = False) -> None:
        """An S-shaped curve."""
        path, middle = QPainterPath(start), (start + end) / 2
        if sideways:
            path.cubicTo(QPointF(middle.x(), start.y()), QPointF(middle.x(), end.y()), end)
        else:
            path.cubicTo(QPointF(start.x(), middle.y()), QPointF(end.x(), middle.y()), end)
        self._stroke(path, ink, width)

    def dotted(self, corners: list[QPointF], ink: str) -> None:
        self._pen = None
        self.painter.setPen(QPen(color(ink), 2, Qt.PenStyle.DotLine))
        self.painter.drawPolyline(corners)

    def arrow(self, x1: float, y1: float, x2: float, y2: float, ink: str, width: float = 1.4) -> None:
        self.line(x1, y1, x2, y2, ink, width)
        for turn in (-28, 28):
            barb = QLineF.fromPolar(6, QLineF(x2, y2, x1, y1).angle() + turn).translated(x2, y2)
            self.painter.drawLine(barb)

    def hatch(self, rect: QRectF) -> None:
        """The mark of what is masked, as opposed to merely near zero."""
        self.fill(rect, self.colors.well)
        left, top, width, height = rect.left(), rect.top(), rect.width() - 1, rect.height() - 1
        gap = round(6 * self.density) / self.density
        diagonals = [
            QLineF(left + min(d, width), top + max(0, d - width), left + max(0, d - height), top + min(d, height))
            for d in np.arange(gap, width + height, gap).tolist()
        ]
        self.lines(diagonals, self.colors.hatch)

    def heat(
        self, rect: QRectF, levels: NDArray[Any], tone: str, clear: NDArray[np.bool_] | None = None
    ) -> NDArray[np.uint32]:
        """Cells for `levels` from 0 to 1, except where they are to be left `clear`."""
        codes = _codes(levels)
        if clear is not None:
            codes *= ~clear
        table = _table(self.colors.error, mix(self.colors.card, tone, 0.03), tone)
        return self._cells(rect, table.take(shrink(codes, *self.pixels_in(rect))))

    def mosaic(self, rect: QRectF, tiles: NDArray[Any], gaps: tuple[float, float], tone: str) -> None:
        """Tiles (down, across, height, width) of levels, as one image: an image for each would be far slower."""
        down, across, height, width = tiles.shape
        size = rect.width() / across, rect.height() / down
        if self.vector:
            for y, x in np.ndindex(down, across):
                corner = rect.topLeft() + QPointF(x * size[0], y * size[1])
                self.heat(QRectF(corner.x(), corner.y(), size[0] - gaps[0], size[1] - gaps[1]), tiles[y, x], tone)
            return
        rect = self.snapped(rect)
        joined = np.zeros((down * height + 1, across * width + 1), np.uint8)  # the last row and column are gap
        joined[:-1, :-1] = _codes(tiles).transpose(0, 2, 1, 3).reshape(down * height, -1)
        rows = _tile_indices(round(rect.height() * self.density), down, height, gaps[1] / size[1])
        columns = _tile_indices(round(rect.width() * self.density), across, width, gaps[0] / size[0])
        table = _table(self.colors.error, mix(self.colors.card, tone, 0.04), tone).copy()
        table[0] = color(self.colors.card).rgba()
        argb = table.take(joined.take(columns, axis=1)).take(rows, axis=0)
        self.painter.drawImage(rect, QImage(argb.data, len(columns), len(rows), QImage.Format.Format_RGB32))

    def signed(self, rect: QRectF, values: NDArray[Any], reach: float, tones: tuple[str, str]) -> NDArray[np.uint32]:
        """Cells from -reach to reach, with a colour for each sign. −∞ is left clear."""
        pixels = self.pixels_in(rect)
        if values.shape[0] > pixels[0] or values.shape[1] > pixels[1]:
            high, low = shrink(values, *pixels), -shrink(-values, *pixels)
            values = np.where((high >= -low) | np.isneginf(low), high, low)
        codes = _codes(values / (2 * reach or 1) + 0.5) * (values != -np.inf)
        return self._cells(rect, _table(self.colors.error, tones[0], self.colors.card, tones[1]).take(codes))

    def _cells(self, rect: QRectF, argb: NDArray[np.uint32]) -> NDArray[np.uint32]:
        rows, columns = argb.shape
        if not (self.zoomable and argb.size <= MAX_VECTOR_CELLS):
            argb = np.ascontiguousarray(argb)
            image = QImage(argb.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
            self.painter.drawImage(self.snapped(rect), image.copy() if self.vector else image)
            return argb
        # Viewers blur a scaled image, so vector files get a rectangle for each run of one colour.
        width, height = rect.width() / columns, rect.height() / rows
        for y, row in enumerate(argb):
            edges = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist(), columns]
            for start, stop in pairwise(edges):
                if row[start]:
                    cell = QRectF(rect.left() + start * width, rect.top() + y * height, (stop - start) * width, height)
                    cell.adjust(0, 0, (SEAM if stop < columns else 0), (SEAM if y + 1 < rows else 0))
                    self.painter.fillRect(cell, QColor.fromRgba(int(row[start])))
        return argb

    def grid(self, rect: QRectF, shape: tuple[int, ...]) -> None:
        """Lines between cells, where the cells are large enough to spare them."""
        rect, (rows, columns) = self.snapped(rect), shape
        left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
        width, height = rect.width() / columns, rect.height() / rows
        lines = [
            QLineF(left + i * width, top, left + i * width, bottom) for i in range(1, columns if width >= 7 else 0)
        ]
        lines += [QLineF(left, top + i * height, right, top + i * height) for i in range(1, rows if height >= 6 else 0)]
        self.lines(lines, self.colors.card)

    def pixels_in(self, rect: QRectF) -> tuple[int, int]:
        """(down, across). A vector file can be enlarged, so it holds more."""
        density = self.density * (4 if self.zoomable else 1)
        return max(1, int(rect.height() * density) - 1), max(1, int(rect.width() * density) - 1)

    def snapped(self, rect: QRectF, inset: float = 0) -> QRectF:
        """On whole pixels, so that edges are sharp."""
        (left, top, right, bottom), k = cast(Four, rect.getCoords()), self.density
        if not self.vector:
            left, top, right, bottom = (
                round(left * k) / k,
                round(top * k) / k,
                round(right * k) / k,
                round(bottom * k) / k,
            )
        return QRectF(left + inset, top + inset, right - left - 2 * inset, bottom - top - 2 * inset)

    @contextmanager
    def borrowed(self) -> Iterator[QPainter]:
        """The painter, for other code to use as it likes."""
        self.painter.save()
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        yield self.painter
        self.painter.restore()

    def embed(self, widget: QWidget) -> None:
        """A child of the view, where it lies in it."""
        with self.borrowed() as painter:
            painter.scale(1 / self.look.scale, 1 / self.look.scale)
            widget.render(painter, widget.pos(), renderFlags=QWidget.RenderFlag.DrawChildren)

    def spot(self, rect: QRectF, tip: str = "", **behaviour: Any) -> None:
        self.spots.append(Spot(rect, tip, **behaviour))

    def part(self, name: str, rect: QRectF) -> None:
        self.parts.setdefault(name, []).append(rect)

    def dim_all_but(self, area: QRectF, names: Sequence[str]) -> None:
        """Nothing happens if none of these parts was drawn."""
        lit, veil, shade = QPainterPath(), QPainterPath(), QColor(self.colors.card)
        lit.setFillRule(Qt.FillRule.WindingFill)
        for rect in (rect for name in names for rect in self.parts.get(name, ())):
            lit.addRect(self.snapped(rect.adjusted(-3, -3, 3, 3)))
        if not lit.isEmpty():
            veil.addRect(area)
            shade.setAlphaF(DIMMING)
            self.painter.fillPath(veil.subtracted(lit.simplified()), shade)

    def _stroke(self, path: QPainterPath, ink: str, width: float) -> None:
        hairline = not self.vector and width * self.density < 1.5  # Qt draws those several times faster
        self._set_pen(ink, 0 if hairline else width)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawPath(path)

    def _set_pen(self, ink: str | None, width: float) -> None:
        if self._pen != (ink, width):
            self._pen = ink, width
            self.painter.setPen(_pen(ink, width))


@lru_cache(16)
def _tile_indices(pixels: int, tiles: int, cells: int, gap: float) -> NDArray[np.intp]:
    """For each pixel along one side of a mosaic, the cell that it shows, or -1 in a gap."""
    tile, within = np.divmod((np.arange(pixels) + 0.5) * tiles / pixels, 1)
    return np.where(within < 1 - gap, tile * cells + np.floor(within / (1 - gap) * cells), -1).astype(np.intp)


def _codes(levels: NDArray[Any]) -> NDArray[np.uint8]:
    """Levels from 0 to 1 become 1 to 254, and NaN 255. That leaves 0 for a clear cell."""
    scaled = np.maximum(levels, 0)
    np.minimum(scaled, 1, out=scaled)
    scaled *= 253
    scaled += 1.5
    return np.fmin(scaled, 255, out=scaled).astype(np.uint8)


@lru_cache(64)
def _table(not_a_number: str, *stops: str) -> NDArray[np.uint32]:
    """The colour of each code."""
    levels = ramp(*stops)[np.linspace(0, 255, 254).round().astype(int)]
    return np.array([0, *levels, color(not_a_number).rgba()], np.uint32)


@lru_cache(4096)
def _ink_on_cell(argb: int, behind: str) -> tuple[str, bool]:
    """The ink, and whether it has a projector's contrast: on a mid-tone, none does."""
    fill = f"#{argb & 0xFFFFFF:06x}" if argb else behind
    return ink_on(fill), contrast(ink_on(fill), fill) >= 7


@lru_cache(1024)
def _pen(ink: str | None, width: float) -> QPen:
    return QPen(color(ink), width, c=Qt.PenCapStyle.FlatCap) if ink else QPen(Qt.PenStyle.NoPen)


@lru_cache(4096)
def _brush(fill: str | None) -> QBrush:
    return QBrush(color(fill)) if fill else QBrush()
