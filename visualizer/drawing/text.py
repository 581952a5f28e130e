"""Measuring, shortening and wrapping text. Sizes and widths are in units. All of it is cached, since frames repeat."""

import html
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QStaticText, QTextLayout

from ..style.theme import font


@lru_cache(20_000)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


def fitting_size(text: str, size: int, width: float) -> int:
    return max(11, min(size, int(size * width / max(1, text_width(text, size)))))


@lru_cache(256)
def widest(labels: tuple[str, ...], size: int) -> float:
    return max((text_width(label, size) for label in labels), default=0)


@lru_cache(256)
def typical_width(labels: tuple[str, ...], size: int) -> float:
    """That of the widest label, leaving aside special tokens."""
    return widest(tuple(label for label in labels if not label.startswith("⟨")), size)


@lru_cache(4096)
def elide(text: str, size: int, bold: bool, width: int, keep_end: bool = False) -> str:
    mode = Qt.TextElideMode.ElideLeft if keep_end else Qt.TextElideMode.ElideRight
    return _metrics(size, bold).elidedText(text, mode, width)


@lru_cache(1024)
def wrap(text: str, size: int, width: int) -> tuple[str, ...]:
    layout, lines = QTextLayout(text.replace("\n", "\u2028"), font(size)), []
    units = text.encode("utf-16-le")  # Qt counts in these
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        lines.append(
            units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le").strip()
        )
    layout.endLayout()
    return tuple(lines)


@lru_cache(128)
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


@lru_cache(8192)
def laid_out(text: str, size: int, bold: bool, angle: float, density: float) -> tuple[QStaticText, float]:
    """The text, and how far its baseline lies under its top, which depends on the fonts that it falls back to.

    Qt lays it out on first use, and again whenever the transform differs: hence the unused parameters.
    """
    static = QStaticText(text.replace("\n", " "))
    static.setTextFormat(Qt.TextFormat.PlainText)
    if text.isascii():
        return static, _metrics(size, bold).ascent()
    layout = QTextLayout(text, font(size, bold))
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return static, line.ascent()


def plain_tip(text: str) -> str:
    """A tooltip in which users' text stays text."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""


def first_that_fits(texts: Sequence[str], size: int, width: float, bold: bool = False) -> str:
    """Of ways to say a thing, from the fullest to the briefest. If none fits, the last."""
    return next((text for text in texts if text_width(text, size, bold) <= width), texts[-1])
