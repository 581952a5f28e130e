"""A table whose cells can be selected, copied and sorted, in the look of the views."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise, product

from PySide6.QtCore import QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QTableView,
    QWidget,
)

from ...model.support.language import tr
from ..drawing.canvas import Align, Canvas, Written
from ..drawing.text import elide, text_width
from ..style.theme import Look, color, mix
from .cells import Cell, CellModel, Column, Row

HEADER, SCROLL_BAR, LEAST_SHARED = 24, 10, 120  # units
ARROW_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class CellTable(QTableView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.look, self.cells = Look(), CellModel(self)
        self.texts: list[Written] = []  # of the cells, as last painted
        self._layout: object = None
        self._tabbed_into = False
        self.setHorizontalHeader(_ColumnHeadings(self))
        self.setModel(self.cells)
        self.cells.modelReset.connect(self._forget_layout)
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
        if (look, columns) != (self.look, self.cells.columns):
            self.horizontalHeader().viewport().update()
        self.look = look
        self.cells.fill(columns, count, make)
        fixed, flexible = sum(each.width for each in columns), sum(not each.width for each in columns)
        squeeze = min(1.0, (area.width() - SCROLL_BAR) / (fixed + LEAST_SHARED * flexible))
        share = (area.width() - SCROLL_BAR - fixed * squeeze) / max(1, flexible)
        widths = [each.width * squeeze or share for each in columns]
        wraps = any(text_width(each.name, 12) > width - 17 for each, width in zip(columns, widths))
        if (layout := (area, look, widths, wraps, count)) == self._layout:
            return  # laying out again would cost a second painting
        self._layout = layout

        header = look.pixels(HEADER + 12 if wraps else HEADER)
        room = look.pixels(area.height()) - header
        in_sight = max(1, min(count, room // look.pixels(heights[0])))
        height = max(1, min(look.pixels(heights[1]), room // in_sight))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, int(look.scale * width))
        self.horizontalHeader().setFixedHeight(header)
        self.verticalHeader().setDefaultSectionSize(height)
        left, top, width = map(look.pixels, (area.left(), area.top(), area.width()))
        self.setGeometry(left, top, width, header + in_sight * height)
        self.updateGeometries()
        # Or it is painted twice, by itself and with its parent. A style sheet resets this.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def empty(self) -> None:
        self.cells.fill((), 0, lambda _: Row(()))

    def bring(self, index: int) -> None:
        """A row into sight, by its index as given."""
        self.scrollTo(self.cells.index(self.cells.order.index(index), 0))

    def copy(self) -> None:
        """The selected cells, or else all with their header, with tabs between them."""
        cells, lines = self.cells, []
        if not (chosen := sorted(self.selectedIndexes(), key=lambda each: (each.row(), each.column()))):
            lines = [[Cell(each.name).copied for each in cells.columns]]
            chosen = [cells.index(*place) for place in product(range(len(cells.order)), range(len(cells.columns)))]
        lines += [[cells.cell_at(each).copied for each in row] for _, row in groupby(chosen, QModelIndex.row)]
        QApplication.clipboard().setText("".join("\t".join(line) + "\n" for line in lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        """All cells on one canvas: a delegate, called for each, takes three times as long."""
        cells, scale, first = self.cells, self.look.scale, max(0, self.rowAt(0))
        lefts = [self.columnViewportPosition(index) / scale for index in range(len(cells.columns))]
        lefts.append(self.horizontalHeader().length() / scale)
        height = self.verticalHeader().defaultSectionSize()
        selection = self.selectionModel().selection()
        selected = [selection.at(index) for index in range(selection.count())]
        spans = [(each.top(), each.bottom(), each.left(), each.right()) for each in selected]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), color(self.look.palette.card))
            canvas = Canvas(painter, self.look)
            colors = canvas.colors
            for place in range(first, min(len(cells.order), first + self.viewport().height() // height)):
                row, band = cells.row_at(place), QRectF(0, (place - first) * height / scale, lefts[-1], height / scale)
                for top, bottom, left, right in spans:
                    if top <= place <= bottom:
                        canvas.fill(band.adjusted(lefts[left], 0, lefts[right + 1] - lefts[-1], 0), colors.border)
                canvas.fill(QRectF(0, band.top(), band.width(), 1 / canvas.density), colors.border)
                for cell, column, (left, right) in zip(row.cells, cells.columns, pairwise(lefts)):
                    rect = QRectF(left, band.top(), right - left, band.height())
                    _draw_cell(canvas, rect, Cell.of(cell), column.align, 14)
                if row.current:
                    canvas.box(band, None, colors.ink, 5, 1.5)
        self.texts = canvas.texts

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._tabbed_into = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if self._tabbed_into and not self.selectionModel().hasSelection():  # so that the focus can be seen
            self.setCurrentIndex(self.cells.index(max(0, self.rowAt(0)), 0))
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

    def _forget_layout(self) -> None:
        self._layout = None

    def _click(self, index: QModelIndex) -> None:
        selecting = len(self.selectedIndexes()) > 1
        if index.isValid() and not selecting and (click := self.cells.row_at(index.row()).click):
            click()


class _ColumnHeadings(QHeaderView):
    def __init__(self, table: CellTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.texts: dict[int, list[Written]] = {}  # of each section, as last painted
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        column = self._table.cells.columns[logicalIndex]
        painter.save()
        canvas, right = Canvas(painter, self._table.look), column.align == "right"
        inside = QRectF(*(each / canvas.look.scale for each in (rect.x(), rect.y(), rect.width(), rect.height())))
        inside.adjust(8, 0, -8, 0)
        canvas.paragraph(inside, column.name, canvas.colors.muted, 12, align=column.align, middle=True)
        if logicalIndex == self.sortIndicatorSection():
            arrow = "↓" if self.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder else "↑"
            beyond = min(inside.width() - 2, text_width(column.name, 12) + 3) + 6
            x = inside.right() - beyond if right else inside.left() + beyond
            canvas.text(x, inside.center().y(), arrow, None, 12, align="center")
        painter.restore()
        self.texts[logicalIndex] = canvas.texts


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
