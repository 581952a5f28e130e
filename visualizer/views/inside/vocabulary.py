"""Where the walk begins and ends: the tokens so far, and the last one's place in the vocabulary."""

from PySide6.QtCore import QRectF

from ....model.checkpoint.tokens import Vocabulary
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.chip_lines import mark_the_rest, wrap_chips
from ...drawing.text import elide, first_that_fits, text_width
from ...style.theme import ink_on

ENTRY_WIDTH, ENTRY_HEIGHT, MOST_ENTRIES = 210, 27, 11  # of the vocabulary's list; the last is for a column


def draw_tokens(
    canvas: Canvas, area: QRectF, tokens: tuple[str, ...], entry: tuple[Vocabulary, int] | None, tone: str
) -> None:
    if entry and area.height() >= 190:
        top = _draw_chips(canvas, area.adjusted(0, 0, 0, -max(110, area.height() / 2)), tokens, tone) + 14
        _draw_entries(canvas, area.adjusted(0, top - area.top(), 0, 0), *entry, tone)
    else:
        _draw_chips(canvas, area, tokens, tone)


def _draw_chips(canvas: Canvas, area: QRectF, tokens: tuple[str, ...], tone: str) -> float:
    """Returns where they end."""
    x, y, colors = area.left(), area.top() + 16, canvas.colors
    lines = max(1, int((area.height() - 6) / 56))
    wrapped = wrap_chips(tokens[-60:], (), 22, area.width() - 16)
    first, count = max(0, wrapped.lines - lines), len(wrapped.places)
    x += 16 if first or count < len(tokens) else 0
    chips = {
        len(tokens) - count + index: QRectF(x + left, y + 56 * (line - first), width, 46)
        for index, (line, left, width) in enumerate(wrapped.places)
        if line >= first
    }
    for index, rect in chips.items():
        canvas.chip(rect, tokens[index], colors.card if index < len(tokens) - 1 else tone, colors.border, 22)
    mark_the_rest(canvas, chips, len(tokens))
    return chips[len(tokens) - 1].bottom()


def _draw_entries(canvas: Canvas, area: QRectF, vocabulary: Vocabulary, token: int, tone: str) -> None:
    """The stretch of the vocabulary around a token: an id is no more than its place in that list."""
    colors, size = canvas.colors, max(len(vocabulary), token + 1)
    left = area.left() + canvas.text(area.left(), area.top() + 11, tr("The vocabulary"), None, 14, bold=True) + 10
    note = tr("a list of {size} tokens; an id is a place in it").format(size=f"{size:,}")
    canvas.text(left, area.top() + 12, first_that_fits([note, f"{size:,}"], 12, area.right() - left), colors.muted, 12)
    rows = min(size, MOST_ENTRIES, int((area.height() - 28) / ENTRY_HEIGHT))
    columns = max(1, min(size // rows, int(area.width() / ENTRY_WIDTH)))
    first = max(0, min(token - rows * (columns // 2) - rows // 2, size - rows * columns))
    width, digits = area.width() / columns, text_width("0" * len(str(size)), 13) + 10
    for place in range(rows * columns):
        entry, (column, row) = first + place, divmod(place, rows)
        rect = QRectF(area.left() + column * width, area.top() + 28 + row * ENTRY_HEIGHT, width - 6, ENTRY_HEIGHT - 3)
        ink, y = ink_on(tone) if entry == token else None, rect.center().y()
        canvas.box(rect, tone if entry == token else colors.well, radius=4)
        canvas.text(rect.left() + digits, y, str(entry), ink or colors.muted, 13, align="right")
        label = elide(vocabulary.label(entry), 14, entry == token, int(rect.width() - digits - 16))
        canvas.text(rect.left() + digits + 12, y, label, ink, 14, bold=entry == token)
