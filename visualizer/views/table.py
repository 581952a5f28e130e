"""The base of the views that are tables."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent

from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas, MenuEntry
from ..drawing.text import wrap
from ..state.scene import Scene
from ..style.theme import Look
from ..widgets.cell_table import CellTable
from ..widgets.cells import Column, Row
from .view import View

MOST_EXPORTED_ROWS = 60


class Foreword(NamedTuple):
    """What stands above the rows."""

    text: str
    title: str = ""
    tone: str = "ink"  # of the title

    @property
    def size(self) -> int:
        return 13 if self.title else 14

    def text_in(self, area: QRectF) -> QRectF:
        rect = area.adjusted(8, 22 if self.title else 0, -4, 0)
        rect.setHeight(min(area.height() / 3, len(wrap(self.text, self.size, int(rect.width()))) * self.size * 1.35))
        return rect

    def draw(self, canvas: Canvas, area: QRectF) -> None:
        rect, colors = self.text_in(area), canvas.colors
        if self.title:
            canvas.text(rect.left(), area.top() + 10, self.title, colors.of(self.tone), 14, bold=True, fit=rect.width())
        canvas.paragraph(rect, self.text, colors.muted if self.title else None, self.size)


class TableView(View):
    """It draws what stands above the rows, and gives the room that is left to a CellTable."""

    row_heights = 28, 40  # least and most
    room = 1200.0  # the width that it was last drawn at, for a table that drops columns when narrow
    choices = "sorting", "first_row"

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.grid, self.first_row = CellTable(self), 0
        self.grid.hide()
        self.grid.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.setFocusProxy(self.grid)
        feed.changed.connect(self.refresh)
        feed.touched.connect(self.refresh)

    def columns(self, scene: Scene) -> list[Column]:
        raise NotImplementedError

    def count(self, scene: Scene) -> int:
        raise NotImplementedError

    def row(self, scene: Scene, index: int) -> Row:
        raise NotImplementedError

    def followed(self, scene: Scene) -> int | None:
        """The row to keep in sight."""
        return None

    def foreword(self, scene: Scene) -> Foreword | None:
        return None

    def when_empty(self) -> str:
        """What to say in place of a table with no rows."""
        return ""

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 1000, 110 + self.row_heights[0] * min(MOST_EXPORTED_ROWS, self.count(scene))

    @property
    def sorting(self) -> tuple[int, bool]:
        """The column, or −1, and whether it descends."""
        header = self.grid.horizontalHeader()
        return header.sortIndicatorSection(), header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder

    @sorting.setter
    def sorting(self, by: tuple[int, bool]) -> None:
        self.grid.sortByColumn(by[0], Qt.SortOrder.DescendingOrder if by[1] else Qt.SortOrder.AscendingOrder)

    def menu_at(self, position: QPoint) -> list[MenuEntry]:
        if self.grid.isHidden():
            return []
        place = self.grid.rowAt(self.grid.viewport().mapFrom(self, position).y())
        menu = self.grid.cells.row_at(place).menu if place >= 0 else None
        return [*(menu() if menu else ()), (tr("Copy the cells"), self.grid.copy)]

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        body = self._room_for_rows(area, scene)
        if foreword := self.foreword(scene):
            foreword.draw(canvas, area)
        if body is None:
            canvas.paragraph(area, self.when_empty(), canvas.colors.muted, align="center", middle=True)
        elif self.exporting:
            self._present(body, canvas.look, scene)
            canvas.embed(self.grid)

    def _room_for_rows(self, area: QRectF, scene: Scene) -> QRectF | None:
        """Raises if the rows aren't ready."""
        self.room, body = area.width(), QRectF(area)
        if not self.count(scene) and self.when_empty():
            return None
        if foreword := self.foreword(scene):
            body.setTop(foreword.text_in(area).bottom() + 4)
        return body

    def refresh(self) -> None:
        if self.exporting:  # rendering the rows sends the resize events that a hidden view has missed
            return
        body, area = None, self.lay_out(self.size(), self.look).picture
        scene = cast(Scene, self.feed.scene)  # a table that needs none is given None
        if self.isVisible() and self.can_draw(area):
            with suppress(Exception):  # painting meets it too, and reports it
                body = self._room_for_rows(area, scene)
        if body:
            self._present(body, self.look, scene)
        else:
            first = self.first_row
            self.grid.empty()  # the rows would keep an old model alive
            self.first_row = first
        self.grid.setVisible(body is not None)

    def _present(self, area: QRectF, look: Look, scene: Scene) -> None:
        first, followed = self.first_row, self.followed(scene)
        if not self.interactive:
            self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.present(
            area, look, self.columns(scene), self.count(scene), partial(self.row, scene), self.row_heights
        )
        self.grid.verticalScrollBar().setValue(first)
        if followed is not None and (followed, area.size()) != self._followed:
            self._followed = followed, area.size()
            self.grid.bring(followed)

    def _scrolled(self, first: int) -> None:
        self.first_row = first

    def set_look(self, look: Look) -> None:
        super().set_look(look)
        self.grid.setAccessibleName(self.title())
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
