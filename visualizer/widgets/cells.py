"""What a table holds, and the model through which Qt sorts it and reads it out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from ...model.export.tables import spreadsheet_cell
from ..drawing.canvas import Align
from ..drawing.text import plain_tip
from ..style import wording

ItemIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()


@dataclass(frozen=True)
class Column:
    name: str
    width: float  # 0 shares what the others leave
    align: Align = "left"
    tip: str = ""


@dataclass(frozen=True)
class Cell:
    text: str
    tone: str = "ink"  # a palette colour
    bar: float | None = None  # a share to draw behind it
    note: str = ""  # smaller, at the right
    bold: bool = False
    prose: bool = False  # a sentence, which may well be too long: the tooltip and a copy have all of it
    keep_end: bool = False  # the same, but shortened at the front
    value: float | None = None  # to sort by; without one, the bar, or else the text

    @classmethod
    def of(cls, given: Cell | str | float | None) -> Cell:
        if isinstance(given, Cell):
            return given
        if given is None or isinstance(given, str):
            return cls(given or "")
        return cls(wording.number(given, 3) if isinstance(given, float) else str(given), value=given)

    @property
    def spoken(self) -> str:
        return f"{self.text} {self.note}".strip()

    @property
    def copied(self) -> str:
        """For a spreadsheet: a plain number in full, and text that can't run as a formula."""
        return spreadsheet_cell(self.value if self == Cell.of(self.value) else " ".join(self.spoken.split()))

    @property
    def rank(self) -> tuple[float, str] | None:
        number = self.bar if self.value is None else self.value
        return None if not self.text or (number and math.isnan(number)) else (number or 0, self.text.casefold())


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell | str | float | None]
    current: bool = False  # the row of the selected step, or head
    click: Callable[[], object] | None = None
    menu: Callable[[], Any] | None = None


class CellModel(QAbstractTableModel):
    """Until it is sorted, only the rows in sight are ever made."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.order: Sequence[int] = ()  # for each row as shown, its index as given
        self._make: Callable[[int], Row] = lambda _: Row(())
        self._made: dict[int, Row] = {}
        self._sorting = -1, Qt.SortOrder.AscendingOrder

    def fill(self, columns: Sequence[Column], count: int, make: Callable[[int], Row]) -> None:
        """The selection stays if the shape does."""
        reshaped = (count, len(columns)) != (len(self.order), len(self.columns))
        if reshaped:
            self.beginResetModel()
        self.columns, self._make, self._made = columns, make, {}
        self.order = self._sorted(count)
        if reshaped:
            self.endResetModel()
        elif count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(columns) - 1))

    def row_at(self, place: int) -> Row:
        return self._row(self.order[place])

    def cell_at(self, index: ItemIndex) -> Cell:
        return Cell.of(self.row_at(index.row()).cells[index.column()])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = column, order
        self.order = self._sorted(len(self.order))
        self.endResetModel()

    def rowCount(self, parent: ItemIndex = TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: ItemIndex = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: ItemIndex, role: int = Role.DisplayRole) -> str | None:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.cell_at(index).spoken
        return plain_tip(self.cell_at(index).spoken[:2000]) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if orientation is Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role in (Role.DisplayRole, Role.AccessibleTextRole):  # a column with no name goes on from the last one
            return next((each.name for each in self.columns[section::-1] if each.name), "")
        return self.columns[section].tip if role == Role.ToolTipRole else None

    def _row(self, index: int) -> Row:
        if index not in self._made:
            self._made[index] = self._make(index)
        return self._made[index]

    def _sorted(self, count: int) -> Sequence[int]:
        """Empty cells come last, either way."""
        column, order = self._sorting
        if not 0 <= column < len(self.columns):
            return range(count)
        ranks = [Cell.of(self._row(index).cells[column]).rank for index in range(count)]
        filled = [index for index, rank in enumerate(ranks) if rank]
        filled.sort(key=lambda index: ranks[index] or (), reverse=order is Qt.SortOrder.DescendingOrder)
        return filled + [index for index, rank in enumerate(ranks) if not rank]
