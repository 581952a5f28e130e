"""What carries it? How much of the change between two runs each head and layer restores."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head
from ....model.analysis.why.patching import Patching
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ....model.transformer.tap import Part, Site, Stack
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas
from ...drawing.text import first_that_fits, widest
from ...drawing.values import draw_sign_key, draw_values, label_rows
from ...state.intents import ShowHead, ShowView
from ...state.scene import Scene
from ...style import reasons, wording
from ..view import View

BLOCKS: dict[tuple[Stack, Part], tuple[str, str]] = {
    ("encoder", "self"): (mark("Encoder self-attention"), mark("Encoder")),
    ("encoder", "feed-forward"): ("", ""),
    ("decoder", "self"): (wording.KINDS["self"], mark("Self")),
    ("decoder", "cross"): (wording.KINDS["cross"], mark("Cross")),
    ("decoder", "feed-forward"): ("", ""),
}
LABELS, GAP = 34, 8


class PatchingView(View):
    def __init__(self, feed: SceneFeed, patched: Callable[[Scene], Patching]) -> None:
        super().__init__(feed)
        self._patched = patched

    def title(self) -> str:
        return tr("What carries it?")

    def subtitle(self, scene: Scene) -> str:
        return tr("step {n}").format(n=scene.step.number) + " · " + tr("both forced along A's output")

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 960, 400

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        found, colors = self._patched(scene), canvas.colors
        versus, text = scene.run.label(found.versus), area.adjusted(2, 2, -2, 0)
        text.setHeight(15 * 1.35 * 2)
        canvas.paragraph(text, reasons.patching_summary(found, scene.predicted, versus), size=15, middle=True)
        tables = {block: found.table(*block) for block in BLOCKS if (Site(*block), None) in found.restored}
        stacks, columns = len({stack for stack, _ in tables}), sum(each.shape[1] for each in tables.values())
        cell = min(72, (area.width() - stacks * LABELS - GAP * (len(tables) - 1) - 4) / columns)
        top, x, before = text.bottom() + 46, area.left(), None
        height = min(56, (area.bottom() - top - 26) / max(map(len, tables.values())))
        for (stack, part), table in tables.items():
            layers, x = [f"L{layer}" for layer in range(len(table))], x + (LABELS if stack != before else 0)
            rect, site = QRectF(x, top, cell * table.shape[1], height * len(table)), Site(stack, part)
            if stack != before:
                label_rows(canvas, rect, layers, LABELS + 4)
            heads = [*(f"H{head}" for head in range(table.shape[1] - 1)), tr("all")]
            names, click = [tr("Feed-forward")], None
            if part == "feed-forward":
                canvas.text(
                    rect.center().x(), top - 9, first_that_fits([*names, "FF"], 13, cell), None, 13, align="center"
                )
            else:
                title = first_that_fits([tr(each) for each in BLOCKS[stack, part]], 14, rect.width(), True)
                canvas.text(x, top - 30, title, colors.of(site.kind), 14, bold=True)
                _label_heads(canvas, rect, heads)
                names, click = heads, partial(self._show, site, len(heads) - 1)
            draw_values(canvas, rect, table, rows=layers, columns=names, extent=1, click=click)
            x, before = rect.right() + GAP, stack
        y = top + height * max(map(len, tables.values())) + 17
        draw_sign_key(canvas, area.left() + LABELS + 100, y, "1")
        notes = [
            tr("0 leaves B as it was, and 1 makes it like A. Shares need not add up. FF is the feed-forward."),
            tr("0 leaves B as it was, and 1 makes it like A."),
            "",
        ]
        canvas.text(
            area.left() + LABELS + 116, y, first_that_fits(notes, 12, area.width() - LABELS - 118), colors.muted, 12
        )

    def _show(self, site: Site, heads: int, layer: int, column: int) -> None:
        self.asked.emit(ShowHead(Head(site.kind, layer, column if column < heads else None)))
        self.asked.emit(ShowView(site.kind))

    def table(self, scene: Scene) -> Table:
        rows = ([*site, head, share] for (site, head), share in self._patched(scene).restored.items())
        return [["stack", "part", "layer", "head", "restored"], *rows]


def _label_heads(canvas: Canvas, rect: QRectF, names: list[str]) -> None:
    """Each column's name; or where they are narrow, the range of the heads, and the last."""
    cell, y = rect.width() / len(names), rect.top() - 9
    if cell >= widest(tuple(names), 13) + 2:
        for column, name in enumerate(names):
            canvas.text(rect.left() + (column + 0.5) * cell, y, name, None, 13, align="center")
    else:
        room = rect.width() - 6 - canvas.text(rect.right() - 2, y, names[-1], None, 13, align="right")
        canvas.text(rect.left(), y, first_that_fits([f"{names[0]} – {names[-2]}", ""], 13, room), None, 13)
