"""The one CSV writer."""

import csv
import io
import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

Table = list[list[Any]]  # with a header row
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV for spreadsheets: numbers stay numbers, text never runs as a formula, and None and NaN are empty."""
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in rows)
    # Without the byte order mark, Excel reads UTF-8 in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def spreadsheet_cell(value: object) -> str:
    if isinstance(value, Real):
        return "" if math.isnan(value) else str(value)
    text = "" if value is None else str(value)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text
