"""A row of tokens in too little room: the important ones keep their labels, and the others become slivers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from PySide6.QtCore import QRectF

from ....model.decoding.run import Floats
from ...drawing.canvas import Canvas
from ...drawing.text import text_width
from ...style.theme import ink_on

GAP, SLIVER, MOST_CHIP, EASY_CHIP = 2, 13.0, 150, 64


@dataclass(frozen=True)
class Strip:
    """The same for every layer, so that a token's cells stand one above another."""

    labels: Sequence[str]
    edges: list[float]  # from 0
    runs: list[tuple[int, int, bool]]  # (start, stop, labelled): one labelled token, or all the slivers between two
    size: int

    @property
    def width(self) -> float:
        return self.edges[-1] - GAP

    def cell(self, row: QRectF, start: int, stop: int) -> QRectF:
        width = max(1.0, self.edges[stop] - self.edges[start] - GAP)
        return QRectF(row.left() + self.edges[start], row.top(), width, row.height())

    def key_at(self, row: QRectF, x: float) -> int:
        return max(0, sum(edge <= x - row.left() for edge in self.edges[:-1]) - 1)


def lay_out(labels: Sequence[str], wanted: Sequence[int], room: float, size: int, capacity: int = 0) -> Strip:
    """`wanted` has the positions, most important first. `capacity` is how many there will be in the end."""
    count, widths = len(labels), {}
    spare = room - min(room * 0.3, SLIVER * count)
    for position in wanted[:40]:
        width = min(MOST_CHIP, text_width(labels[position], size, True) + 8) + GAP
        if width - min(SLIVER, room * 0.3 / count) <= spare or not widths:
            widths[position], spare = width, spare - width + min(SLIVER, room * 0.3 / count)
    slivers = count - len(widths)
    if (
        not slivers
        and sum(easy := [max(widths[key], min(EASY_CHIP, room / max(count, capacity))) for key in widths]) <= room
    ):
        widths = dict(zip(widths, easy))
    sliver = min(3 * SLIVER, (room - sum(widths.values())) / max(1, slivers))
    runs = []
    for labelled, group in groupby(range(count), widths.__contains__):
        keys = list(group)
        runs += [(key, key + 1, True) for key in keys] if labelled else [(keys[0], keys[-1] + 1, False)]
    return Strip(labels, list(accumulate((widths.get(key, sliver) for key in range(count)), initial=0.0)), runs, size)


def draw_strip(canvas: Canvas, row: QRectF, strip: Strip, weights: Floats, tone: str, written: bool) -> None:
    """Tinted by `weights`. Where the cells are too low to be `written` in, the labels go under the lowest layer."""
    colors, strongest, shares = canvas.colors, int(weights.argmax()) if weights.any() else None, weights.tolist()
    for start, stop, labelled in strip.runs:
        rect = strip.cell(row, start, stop)
        if not labelled:
            canvas.heat(rect, weights[None, start:stop] * (canvas.depth if written else 1), tone)
            canvas.grid(rect, (1, stop - start))
            if written and rect.width() >= 4:
                dots = "…" if rect.width() >= 11 else "."
                canvas.text(rect.center().x(), rect.center().y(), dots, colors.muted, 11, align="center")
        elif written:
            canvas.fill(rect, fill := canvas.tint(tone, shares[start]))
            ink, bold = colors.ink if shares[start] < 0.3 else ink_on(fill), start == strongest
            x, y = rect.center().x(), rect.center().y()
            canvas.text(x, y, strip.labels[start], ink, strip.size, bold=bold, align="center", fit=rect.width())
        else:
            canvas.fill(rect, canvas.tint(tone, shares[start], under_text=False))


def label_strip(canvas: Canvas, row: QRectF, strip: Strip) -> None:
    for start, stop, labelled in strip.runs:
        if labelled:
            rect = strip.cell(row, start, stop)
            x, y = rect.center().x(), rect.center().y()
            canvas.text(x, y, strip.labels[start], None, strip.size, align="center", fit=rect.width())
