"""A table whose cells can be selected, copied and sorted, in the look of the views."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, product

from PySide6.QtCore import QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ...model.support.language import tr
from ..drawing.canvas import Align, Canvas, Written
from ..drawing.text import elide, text_width
from ..style.theme import Look, mix
from .cells import Cell, CellModel, Column, ItemIndex, Row

HEADER, SCROLL_BAR, LEAST_SHARED = 24, 10, 120  # units
ARROW_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class CellTable(QTableView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.look, self.cells = Look(), CellModel(self)
        self.written: dict[tuple[int, int], list[Written]] = {}  # by row and column; the header is row −1
        self._tabbed_into = False
        self.setHorizontalHeader(_Header(self))
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.verticalScrollBar().setAccessibleName(tr("Rows"))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)  # so that no row is ever cut
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTableView, QHeaderView { background: transparent; }")  # a figure has no window's style
        self.setSortingEnabled(True)
        self.clicked.connect(self._click)

    def present(
        self,
        area: QRectF,
        look: Look,
        columns: Sequence[Column],
        count: int,
        make: Callable[[int], Row],
        heights: tuple[int, int],
    ) -> None:
        """In `area` of the parent, with rows of the least to the most of `heights`. All are in units."""
        self.look, self.written = look, {}
        self.cells.fill(columns, count, make)
        fixed, flexible = sum(each.width for each in columns), sum(not each.width for each in columns)
        squeeze = min(1.0, (area.width() - SCROLL_BAR) / (fixed + LEAST_SHARED * flexible))
        share = (area.width() - SCROLL_BAR - fixed * squeeze) / max(1, flexible)
        widths = [each.width * squeeze or share for each in columns]
        for index, width in enumerate(widths):
            self.setColumnWidth(index, int(look.scale * width))

        wraps = any(text_width(each.name, 12) > width - 17 for each, width in zip(columns, widths))
        header = look.pixels(HEADER + 12 if wraps else HEADER)
        room = look.pixels(area.height()) - header
        in_sight = max(1, min(count, room // look.pixels(heights[0])))
        height = max(1, min(look.pixels(heights[1]), room // in_sight))
        self.horizontalHeader().setFixedHeight(header)
        self.verticalHeader().setDefaultSectionSize(height)
        left, top, width = map(look.pixels, (area.left(), area.top(), area.width()))
        self.setGeometry(left, top, width, header + in_sight * height)
        self.horizontalHeader().viewport().update()

    def bring(self, index: int) -> None:
        """A row into sight, by its index as given."""
        self.updateGeometries()
        self.scrollTo(self.cells.index(self.cells.order.index(index), 0))

    def copy(self) -> None:
        """The selected cells, or else all with their header, with tabs between them."""
        cells, lines = self.cells, []
        if not (chosen := sorted(self.selectedIndexes(), key=lambda each: (each.row(), each.column()))):
            lines = [[Cell(each.name).copied for each in cells.columns]]
            chosen = [cells.index(*place) for place in product(range(len(cells.order)), range(len(cells.columns)))]
        lines += [[cells.cell_at(each).copied for each in row] for _, row in groupby(chosen, QModelIndex.row)]
        QApplication.clipboard().setText("".join("\t".join(line) + "\n" for line in lines))

    @contextmanager
    def canvas_at(self, painter: QPainter, rect: QRect, place: tuple[int, int]) -> Iterator[tuple[Canvas, QRectF]]:
        painter.save()
        canvas, scale = Canvas(painter, self.look), self.look.scale
        yield canvas, QRectF(*(each / scale for each in (rect.x(), rect.y(), rect.width(), rect.height())))
        painter.restore()
        self.written[place] = canvas.texts

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        first = max(0, self.rowAt(0))
        for place in range(first, min(len(self.cells.order), self.rowAt(self.viewport().height() - 1) + 1 or 10**9)):
            if self.cells.row_at(place).current:
                with QPainter(self.viewport()) as painter:
                    rect = QRect(
                        0, self.rowViewportPosition(place), self.horizontalHeader().length(), self.rowHeight(0)
                    )
                    with self.canvas_at(painter, rect, (place, -1)) as (canvas, area):
                        canvas.box(area, None, canvas.colors.ink, 5, 1.5)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._tabbed_into = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """After a click, the plain keys stay the decode's."""
        selecting = self._tabbed_into or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif selecting and event.key() in ARROW_KEYS:
            super().keyPressEvent(event)
            self.scrollTo(self.currentIndex())
        elif self._tabbed_into and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(self.currentIndex())
        else:
            event.ignore()

    def _click(self, index: QModelIndex) -> None:
        selecting = len(self.selectedIndexes()) > 1
        if index.isValid() and not selecting and (click := self.cells.row_at(index.row()).click):
            click()


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: CellTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ItemIndex) -> None:
        cells = self._table.cells
        with self._table.canvas_at(painter, option.rect, (index.row(), index.column())) as (canvas, rect):
            if option.state & QStyle.StateFlag.State_Selected:
                canvas.fill(rect, canvas.colors.border)
            canvas.fill(QRectF(rect.left(), rect.top(), rect.width(), 1 / canvas.density), canvas.colors.border)
            _draw_cell(canvas, rect, cells.cell_at(index), cells.columns[index.column()].align, 14)


class _Header(QHeaderView):
    def __init__(self, table: CellTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        column = self._table.cells.columns[logicalIndex]
        with self._table.canvas_at(painter, rect, (-1, logicalIndex)) as (canvas, area):
            ink, inside, right = canvas.colors.muted, area.adjusted(8, 0, -8, 0), column.align == "right"
            canvas.paragraph(inside, column.name, ink, 12, align=column.align, middle=True)
            if logicalIndex == self.sortIndicatorSection():
                arrow = "↓" if self.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder else "↑"
                beyond = min(inside.width() - 2, text_width(column.name, 12) + 3) + 6
                x = inside.right() - beyond if right else inside.left() + beyond
                canvas.text(x, area.center().y(), arrow, None, 12, align="center")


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
    if cell.keep_end or cell.prose:
        text = elide(text, size, cell.bold, max(0, int(right - left)), cell.keep_end)
    x = right if align == "right" else left
    canvas.text(
        x, y, text, tone if cell.bar is None else colors.ink, size, bold=cell.bold, align=align, fit=right - left + 6
    )
