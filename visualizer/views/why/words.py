"""Which words? The source and the output so far, each token tinted for or against the step's own."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.why.evidence import Evidence
from ....model.analysis.why.shown import input_labels
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.chip_lines import ChipLines, Wrapped, mark_the_rest, wrap_chips
from ...drawing.glosses import GLOSS_LINE, draw_under, glosser
from ...drawing.text import first_that_fits, text_width, wrap
from ...state.intents import AskWhy
from ...state.readiness import NotReady
from ...state.scene import Hover, Scene
from ...state.selection import versus_label
from ...style import reasons, wording
from ..view import View
from .maps import EvidenceMaps, maps_rows

MARGIN, KEY, LEAST_MAPS = 78, 22, 170
ARROW = "→"
LEAD = f" {ARROW}   "  # before the step's token, in one chip's place, so that no line breaks between them


class _Lines(NamedTuple):
    size: int
    sides: tuple[Wrapped, Wrapped]
    counts: list[int]  # of lines in sight
    pitches: tuple[float, float]

    @property
    def heights(self) -> list[float]:
        return [count * pitch + 6 for count, pitch in zip(self.counts, self.pitches)]


class WhyView(View):
    """With room to spare, and no class to distract, the whole sentence's maps stand under the words."""

    parts, tips_travel = ("source-line", "output-line", "summary"), True
    choices = "_lines", "_maps"

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._lines, self._maps, self._divide = (ChipLines(), ChipLines()), EvidenceMaps(), 0.0

    def title(self) -> str:
        return tr("Which words?")

    def subtitle(self, scene: Scene) -> str:
        return f"{reasons.question(scene)} · {tr(reasons.METHODS[scene.display.method])}"

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 1180, 660 + 60 * min(30, (len(scene.run.source.ids) + len(scene.hypothesis)) // 32)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        evidence, colors, presenting = self.feed.computed.evidence(scene), canvas.colors, canvas.look.presenting
        method, versus, size = scene.display.method, versus_label(scene), 17 if presenting else 16
        words = reasons.summary(scene.hypothesis, evidence, method, scene.predicted, versus)
        # Room that doesn't depend on the step's words, so that nothing moves.
        top = QRectF(area.left() + 2, area.top() + 2, area.width() - 4, size * 1.35 * (1 if area.width() > 900 else 2))
        canvas.paragraph(top, words, size=size, middle=True)
        canvas.part("summary", top)

        limit = () if presenting else wrap(tr(reasons.LIMITS[method]), 12, int(top.width()))  # there the caption has it
        room = area.bottom() - top.bottom() - 8 - KEY - 16 * len(limit)
        lines = self._lay_out(scene, evidence, area.width(), room, True)
        if not (with_maps := not presenting and room - sum(lines.heights) >= LEAST_MAPS):
            lines = self._lay_out(scene, evidence, area.width(), room, False)
        y = top.bottom() + 8 + (0 if with_maps else max(0, room - sum(lines.heights)) / 3)
        for side, height in enumerate(lines.heights):
            self._divide = y
            self._draw_side(canvas, QRectF(area.left(), y, area.width(), height), scene, evidence, lines, side)
            y += height + (0 if with_maps else max(0, room - sum(lines.heights)) / 3)
        self._draw_key(canvas, QRectF(top.left(), y, top.width(), KEY), method, reasons.unit(method, versus))
        for index, line in enumerate(limit):
            canvas.text(top.left(), y + KEY + 7 + 16 * index, line, colors.muted, 12)
        if with_maps:
            canvas.fill(QRectF(area.left(), y := y + KEY + 16 * len(limit) + 5, area.width(), 1), colors.border)
            rest = QRectF(area.left(), y + 5, area.width(), area.bottom() - y - 5)
            try:
                self._maps.draw(canvas, rest, scene, self.feed, self.exporting)
            except NotReady as reason:
                reason.area = rest
                raise

    def _lay_out(self, scene: Scene, evidence: Evidence, width: float, room: float, with_maps: bool) -> _Lines:
        """The largest type in which all of it is in sight, or else the smallest, with as many lines as fit."""
        source, output = input_labels(scene.hypothesis, evidence)
        glossers = glosser(scene, source=True), glosser(scene)
        glosses = [each.along(labels) if each else () for each, labels in zip(glossers, (source, output))]
        labels, width = (source, (*output, LEAD + scene.predicted)), width - MARGIN - 16
        *later, last = scene.hypothesis.labels[scene.position + 1 :][:60]
        whole = (*output, *later, LEAD + last)  # so that nothing moves as it grows

        def in_type(size: int) -> _Lines:
            upper, lower = (size * 2 + 9 + _number_size(size) + (GLOSS_LINE if each else 0) for each in glossers)
            sides = zip((*labels, whole), (*glosses, glosses[1]))
            first, second, last = (wrap_chips(*each, size, width, size * 2 + 12) for each in sides)
            most = 2 if with_maps and not self.exporting else 99
            return _Lines(
                size,
                (first, second),
                [min(most, first.lines), min(most, max(second.lines, last.lines))],
                (upper, lower),
            )

        larger = map(in_type, () if with_maps else (24, 20, 17))
        lines = next((each for each in larger if sum(each.heights) <= room), None) or in_type(15)
        while sum(lines.heights) > room and max(lines.counts) > 1:
            lines.counts[lines.counts[1] >= lines.counts[0]] -= 1
        return lines

    def _draw_side(
        self, canvas: Canvas, area: QRectF, scene: Scene, evidence: Evidence, lines: _Lines, side: int
    ) -> None:
        colors, hypothesis, method, size = canvas.colors, scene.hypothesis, scene.display.method, lines.size
        prompted, labels = scene.run.checkpoint.traits.decoder_only, input_labels(hypothesis, evidence)[side]
        scores, wrapped = (evidence.source, evidence.output)[side], lines.sides[side]
        share = abs(side - evidence.source_share) if evidence.scores.any() else 0
        name = tr("Output") if side else tr("Prompt") if prompted else tr("Source")
        canvas.text(area.left() + 2, area.top() + 8, name, colors.muted, 12)
        canvas.text(area.left() + 2, area.top() + 27, wording.percent(share), None, 17, bold=True)
        canvas.spot(
            QRectF(area.left(), area.top(), MARGIN - 16, 40), tr("Its share of all the evidence, for and against")
        )
        canvas.part(self.parts[side], area.adjusted(0, 0, 0, -10))

        count, follow = len(wrapped.places), len(labels) if side else int(np.abs(scores).argmax())
        corner, shown = (
            area.topLeft() + QPointF(MARGIN, 0),
            (id(scene.choice), scene.display.versus, method, size, lines.counts, area.width()),
        )
        chips = self._lines[side].place(
            corner, lines.pitches[side], wrapped, count, follow, shown, lines.counts[side], size * 2
        )
        top, first = float(np.abs(evidence.scores).max()) or 1.0, evidence.sources if side and prompted else 0
        for index, rect in chips.items():
            if index == len(labels):
                lead = text_width(LEAD, size, True)
                canvas.text(rect.left() + lead / 2 - 3, rect.center().y(), ARROW, colors.predict, size, align="center")
                canvas.chip(rect.adjusted(lead, 0, 0, 0), scene.predicted, colors.predict, None, size, bold=True)
                continue
            value = float(scores[index])
            hover = Hover(key=first + index) if side or prompted else Hover(source=index)
            lit, strength = self.feed.hover._replace(query=None) == hover, float(np.nan_to_num(abs(value) / top))
            fill = canvas.tint(colors.positive if value > 0 else colors.negative, strength)
            canvas.chip(rect, labels[index], fill, colors.ink if lit else colors.border, size, width=1 + lit)
            y = rect.bottom() + 3 + _number_size(size) / 2 + (GLOSS_LINE if glosser(scene, source=not side) else 0)
            ink, text = colors.ink if strength > 0.15 else colors.muted, reasons.score(method, value)
            canvas.text(rect.center().x(), y, text, ink, _number_size(size), bold=strength > 0.5, align="center")
            wrote = first + index - hypothesis.prompt - 1  # the step that wrote this token
            click = self.asks(AskWhy(wrote)) if side and wrote >= 0 else None
            canvas.spot(rect, f"“{labels[index]}”: {value:.4g}", hover=hover, click=click)
        draw_under(canvas, wrapped.glosses, chips)
        mark_the_rest(canvas, chips, count)

    def _draw_key(self, canvas: Canvas, area: QRectF, method: str, unit: str) -> None:
        colors, x, y = canvas.colors, area.left(), area.center().y()
        for tone, name in [] if method == "flow" else [(colors.positive, tr("for")), (colors.negative, tr("against"))]:
            canvas.box(QRectF(x, y - 6, 20, 12), canvas.tint(tone, 1), colors.border, 3)
            x += 39 + canvas.text(x + 25, y, name, None, 12)
        canvas.text(
            x,
            y,
            first_that_fits([tr("Numbers: {unit}").format(unit=unit), unit, ""], 12, area.right() - x),
            colors.muted,
            12,
        )

    def spot_at(self, point: QPointF) -> Spot | None:
        return self._maps.spot_at(point, self) or super().spot_at(point)

    def pan(self, by: QPointF) -> None:
        point = QPointF(self.mapFromGlobal(self.cursor().pos())) / self.look.scale
        if not self._maps.pan(by, point, self):
            self._lines[point.y() > self._divide].first += (by.x() + by.y()) / 72
        self.update()

    def table(self, scene: Scene) -> Table:
        return maps_rows(scene, self.feed)


def _number_size(size: int) -> int:
    return max(12, size * 2 // 3)
