"""Which parts? A waterfall from 0 to the logit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head
from ....model.analysis.why.parts import Term
from ....model.analysis.why.shown import Bar, waterfall
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.text import first_that_fits, text_width, widest, wrap
from ...state.intents import SetDisplay, ShowHead, ShowView, ToggleHead
from ...state.scene import Scene
from ...state.selection import versus_label
from ...style import reasons
from ..view import View

ROW, MOST_ROW, MOST_BARS, SWITCH = 25, 36, 16, 38


class PartsView(View):
    parts, tips_travel = ("heads", "feed-forward", "total"), True

    def title(self) -> str:
        return tr("Which parts?")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a head for its map") if self.in_card else reasons.question(scene)

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 760, 540

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        parts, versus, colors = self.feed.computed.parts(scene), versus_label(scene), canvas.colors
        presenting, text = canvas.look.presenting, area.adjusted(2, 2, -2, 0)
        text.setHeight(16 * 1.35 * (1 if area.width() > 760 else 2))
        canvas.paragraph(text, reasons.parts_summary(parts, scene.predicted, versus), size=16, middle=True)
        limit = () if presenting else wrap(tr(reasons.LIMITS["parts"]), 12, int(text.width()))
        for index, line in enumerate(reversed(limit)):
            canvas.text(text.left(), area.bottom() - 8 - 16 * index, line, colors.muted, 12)
        if not np.isfinite([term.value for term in parts.terms]).all():
            return
        body = area.adjusted(0, text.height() + 8, 0, -16 * len(limit) - (6 if limit else 0))
        fitting, everything = max(2, int(body.height() / ROW) - 1), scene.display.all_parts and self.interactive
        bars = waterfall(parts, len(parts.terms) if everything else min(fitting, MOST_BARS), scene.run.settings.ablate)
        count = min(fitting, len(bars))
        height = min(MOST_ROW, body.height() / (count + 1))
        sight = QRectF(body.left(), body.top(), body.width(), count * height)
        first = round(self.scroll_within(sight, 0, len(bars) * height).y() / height)
        self.draw_scroll_marks(canvas, sight, 0, len(bars) * height)

        others = tr("{n} others").format(n=len(parts.terms) - len(bars) + 1)
        names = [reasons.part_name(*bar.term[:3]) if bar.term else others for bar in bars]
        size = canvas.label_size(13 if height < 30 else 15)
        left = body.left() + max(widest(tuple(names), size), text_width(tr("Feed-forward") + " L0", size)) + 14
        right = body.right() - text_width("+00.00", size, True) - 16 - (SWITCH if self.in_card else 0)
        ends = [0, parts.value, *(bar.start + bar.value for bar in bars)]

        def x_of(value: float) -> float:
            return left + (right - left) * (value - min(ends)) / (max(ends) - min(ends) or 1)

        canvas.line(x_of(0), body.top(), x_of(0), sight.bottom() + height, colors.hatch)
        for place in range(count):
            row = QRectF(body.left(), body.top() + place * height, body.width() - 6, height)
            self._draw_bar(canvas, row, scene, bars[first + place], names[first + place], x_of, size)
        row = QRectF(body.left(), sight.bottom(), body.width() - 6, height)
        name = first_that_fits(
            [tr("Logit") if versus is None else tr("Difference of logits"), tr("Difference")],
            size,
            left - body.left() - 6,
            True,
        )
        canvas.fill(QRectF(row.left(), row.top(), row.width(), 1), colors.border)
        self._draw_row(canvas, row, name, colors.predict, (x_of(0), x_of(parts.value)), parts.value, size, total=True)
        canvas.part("total", row)

    def _draw_bar(
        self, canvas: Canvas, row: QRectF, scene: Scene, bar: Bar, name: str, x_of: Callable[[float], float], size: int
    ) -> None:
        colors, term, ends = canvas.colors, bar.term, (x_of(bar.start), x_of(bar.start + bar.value))
        head = _head_of(term)
        if head and self.in_card and head == scene.heads.get(scene.display.compared, scene.heads["self"]):
            canvas.box(row, colors.well, radius=4)
        ink = colors.of(head.kind) if head else colors.ink if term else colors.muted
        self._draw_row(canvas, row, name, ink, ends, bar.value, size)
        canvas.line(ends[1], row.bottom() - 4, ends[1], row.bottom() + 4, colors.muted)
        canvas.part("heads" if head else term.kind if term else "", row.adjusted(0, 3, 0, -3))
        tip = f"{name}: {bar.value:.4g}"
        listing = [
            (
                tr("List every part") if not scene.display.all_parts else tr("List the largest parts"),
                self.asks(SetDisplay({"all_parts": not scene.display.all_parts})),
            )
        ]
        if not head:
            canvas.spot(row, tip, click=None if term else listing[0][1], menu=listing.copy)
            return
        off, toggle = head.is_among(*scene.run.settings.ablate), self.asks(ToggleHead(head))
        action = tr("Switch this head on") if off else tr("Switch this head off")
        canvas.spot(row, tip, click=partial(self._show, head), menu=[(action, toggle), *listing].copy)
        if self.in_card:
            switch = QRectF(row.right() - SWITCH + 8, row.center().y() - 8, SWITCH - 10, 16)
            canvas.box(switch, colors.what_if if off else colors.muted, radius=8)
            canvas.box(
                QRectF(switch.left() + (2 if off else switch.width() - 14), switch.top() + 2, 12, 12),
                colors.card,
                radius=6,
            )
            canvas.spot(switch.adjusted(-3, -3, 3, 3), action, click=toggle)

    def _draw_row(
        self,
        canvas: Canvas,
        row: QRectF,
        name: str,
        ink: str,
        ends: tuple[float, float],
        value: float,
        size: int,
        total: bool = False,
    ) -> None:
        colors, y = canvas.colors, row.center().y()
        tone = colors.predict if total else colors.positive if value > 0 else colors.negative
        canvas.text(row.left() + 4, y, name, ink, size, bold=total)
        canvas.box(QRectF(min(ends), row.top() + 4, max(1.5, abs(ends[1] - ends[0])), row.height() - 8), tone, radius=2)
        right = row.right() - 2 - (SWITCH if self.in_card else 0)
        canvas.text(right, y, reasons.signed(value), None, size, bold=total, align="right")

    def _show(self, head: Head) -> None:
        self.asked.emit(ShowHead(head))
        self.asked.emit(SetDisplay({"compared": head.kind}))
        if self.look.presenting or self.width() > 0.8 * self.window().width():  # the maps are not beside it
            self.asked.emit(ShowView("why-map"))

    def table(self, scene: Scene) -> Table:
        return [["part", "value"], *([term.name, term.value] for term in self.feed.computed.parts(scene).terms)]


def _head_of(term: Term | None) -> Head | None:
    return Head(term.kind, term.layer, term.head) if term and term.kind in ("self", "cross") else None
