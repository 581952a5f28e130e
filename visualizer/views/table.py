"""The base of the views that are tables. Only the rows in sight are ever made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRectF

from ..drawing.canvas import Align, Canvas
from ..drawing.text import elide
from ..state.scene import Scene
from ..style import wording
from ..style.theme import mix
from .view import View

HEADER = 24
MOST_EXPORTED_ROWS = 60


@dataclass(frozen=True)
class Column:
    name: str
    width: float  # 0 shares what the others leave
    align: Align = "left"
    tip: str = ""
    click: Callable[[], object] | None = None


@dataclass(frozen=True)
class Cell:
    """Text with more to it than a plain string or number."""

    text: str
    tone: str = "ink"  # a palette colour
    bar: float | None = None  # a share to draw behind it
    note: str = ""  # smaller, at the right
    bold: bool = False
    keep_end: bool = False  # shorten it at the front


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell | str | float | None]
    selected: bool = False
    click: Callable[[], object] | None = None
    menu: Callable[[], Any] | None = None


class TableView(View):
    row_heights = 28, 40  # least and most
    room = 1200.0  # the width that it was last drawn at, for a table that drops columns when narrow

    def columns(self, scene: Scene) -> list[Column]:
        raise NotImplementedError

    def count(self, scene: Scene) -> int:
        raise NotImplementedError

    def row(self, scene: Scene, index: int) -> Row:
        raise NotImplementedError

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 1000, 110 + self.row_heights[0] * min(MOST_EXPORTED_ROWS, self.count(scene))

    def followed(self, scene: Scene) -> int | None:
        """The row to keep in sight."""
        return None

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        self.room = area.width()
        count, columns, colors = self.count(scene), self.columns(scene), canvas.colors
        fixed, flexible = sum(each.width for each in columns), sum(not each.width for each in columns)
        squeeze = min(1.0, (area.width() - 10) / (fixed + 120 * flexible))
        share = (area.width() - 10 - fixed * squeeze) / max(1, flexible)
        widths = [each.width * squeeze or share for each in columns]
        lefts = [area.left() + sum(widths[:index]) for index in range(len(widths))]
        for column, left, width in zip(columns, lefts, widths):
            rect = QRectF(left, area.top(), width, HEADER)
            _draw_cell(canvas, rect, Cell(column.name, "muted"), column.align, 12)
            canvas.spot(rect, column.tip, click=column.click)

        body = area.adjusted(0, HEADER, 0, 0)
        in_sight = max(1, int(body.height() / self.row_heights[0]))
        height = min(self.row_heights[1], body.height() / max(1, min(count, in_sight)))
        followed = self.followed(scene)
        follow = None if followed is None else QRectF(0, followed * height, 0, height)
        offset = self.scroll_within(QRectF(0, 0, 1, in_sight * height), 0, count * height, follow, followed)
        first = round(offset.y() / height)
        for index in range(first, min(count, first + in_sight)):
            row = self.row(scene, index)
            rect = QRectF(body.left(), body.top() + (index - first) * height, body.width() - 8, height)
            canvas.fill(QRectF(rect.left(), rect.top(), rect.width(), 1 / canvas.density), colors.border)
            if row.selected:
                canvas.box(rect, None, colors.ink, 5, 1.5)
            for cell, column, left, width in zip(row.cells, columns, lefts, widths):
                _draw_cell(canvas, QRectF(left, rect.top(), width, height), _as_cell(cell), column.align, 14)
            canvas.spot(rect, click=row.click, menu=row.menu)
        self.draw_scroll_marks(canvas, body, 0, count * height - 1)


def _as_cell(value: Cell | str | float | None) -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell("" if value is None else wording.number(value, 3) if isinstance(value, float) else str(value))


def _draw_cell(canvas: Canvas, rect: QRectF, cell: Cell, align: Align, size: int) -> None:
    colors, y = canvas.colors, rect.center().y()
    tone = colors.of(cell.tone)
    if cell.bar is not None and cell.bar > 0.004:
        filled = QRectF(rect.left() + 3, rect.top() + 4, (rect.width() - 6) * min(1, cell.bar), rect.height() - 8)
        canvas.fill(filled, mix(colors.card, tone, 0.2))
    left, right = rect.left() + 8, rect.right() - 8
    if cell.note:
        ink = colors.ink if canvas.look.presenting else colors.muted
        right -= canvas.text(right, y, cell.note, ink, 12, align="right") + 6
    text = " ".join(cell.text[-400:].split() if cell.keep_end else cell.text[:400].split())
    text = elide(text, size, cell.bold, max(0, int(right - left)), cell.keep_end)
    x = right if align == "right" else left
    canvas.text(x, y, text, tone if cell.bar is None else colors.ink, size, bold=cell.bold, align=align)
