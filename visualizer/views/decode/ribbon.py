"""The source above the output, joined by the selected head's attention, and the step in plain words."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.checkpoint.tokens import CONTINUES, SPACE
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas
from ...drawing.glosses import GLOSS_LINE, Glosses, draw_under, glosser, widened
from ...drawing.text import text_width, widest, wrap
from ...state.intents import GoTo, ToggleHidden
from ...state.scene import Hover, Scene
from ...style import wording
from ...style.theme import mix
from ..view import View

CHIP_HEIGHT, GAP, ARROW, MAX_CHIP = 31, 6, 26, 190
LEAST_LINK, MOST_LINKS = 0.03, 8


@lru_cache(32)
def _edges(labels: tuple[str, ...], glosses: Glosses, size: int) -> tuple[float, ...]:
    """Where each chip begins, and where the one after the last would."""
    widths = widened([min(MAX_CHIP, text_width(label, size, True) + size) for label in labels], glosses, GAP)
    return tuple(accumulate((width + GAP for width in widths), initial=0.0))


class _ChipRow:
    """A row of chips that scrolls by whole chips, so that none is ever cut."""

    def __init__(self) -> None:
        self.first = 0.0
        self._followed: object = None

    def place(self, area: QRectF, edges: tuple[float, ...], follow: int, of: object) -> dict[int, QRectF]:
        count, room = len(edges) - 1, area.width()
        if edges[-1] - GAP > room:
            room -= 2 * 16  # for the marks that say there is more
        if of != self._followed:
            self._followed = of
            ahead = bisect_left(edges, edges[min(follow + 2, count)] - GAP - room)
            self.first = min(max(self.first, ahead), max(0, follow - 1), follow)
        self.first = max(0, min(self.first, bisect_left(edges, edges[-1] - GAP - room), count - 1))
        first = int(self.first)
        left = area.left() + (16 if first > 0 else 0) - edges[first]
        stop = max(first + 1, bisect_left(edges, edges[first] + room + GAP + 0.01) - 1)
        return {
            i: QRectF(left + edges[i], area.top(), edges[i + 1] - edges[i] - GAP, CHIP_HEIGHT)
            for i in range(first, stop)
        }


class RibbonView(View):
    fixed_height = 106
    scrolls_sideways = True
    choices = ("_rows",)

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._rows = _ChipRow(), _ChipRow()

    def title(self) -> str:
        return tr("Source and output")

    def extra_height(self, scene: Scene) -> float:
        return GLOSS_LINE * sum(bool(glosser(scene, source=source)) for source in (True, False))

    def pan(self, by: QPointF) -> None:
        on_output = self.mapFromGlobal(self.cursor().pos()).y() > self.height() / 2
        self._rows[on_output].first += by.x() / 60
        self.update()

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, hypothesis = canvas.colors, scene.hypothesis
        prompted = scene.run.checkpoint.traits.decoder_only
        names = tr("Prompt") if prompted else tr("Source"), tr("Output")
        margin = max(text_width(name, 12) for name in names) + 18
        if not canvas.look.presenting:  # there the account has a line of its own
            aside = max(300.0, area.width() * 0.235)
            self._draw_account(canvas, QRectF(area.right() - aside, area.top(), aside, area.height()), scene)
            area = area.adjusted(0, 0, -aside - 16, 0)
        upper = QRectF(area.left() + margin, area.top() + 3, area.width() - margin, CHIP_HEIGHT)
        of_source, of_output = glosser(scene, source=True), glosser(scene)
        height = min(area.height(), 150 + self.extra_height(scene))
        lower = upper.translated(0, height - CHIP_HEIGHT - 6 - (GLOSS_LINE if of_output else 0))
        for name, row in zip(names, (upper, lower)):
            canvas.text(area.left() + 2, row.center().y(), name, colors.muted, 12)

        # A prompt is the decoder's own first positions, so its weights come from self-attention.
        source, first = scene.run.source.labels, hypothesis.prompt + 1 if prompted else 0
        own = hypothesis.row(scene.index, scene.heads["self"])
        kind = "self" if prompted else "cross"
        weights = own[:first] if prompted else np.zeros(len(source), np.float32)
        if not prompted and "cross" in scene.heads and hypothesis.over_source("cross"):
            weights = hypothesis.row(scene.index, scene.heads["cross"])
        output = (*hypothesis.labels[first : scene.position + 1], scene.predicted)
        whole = output if scene.concealed else hypothesis.labels[first:]
        over, under = of_source.along(source) if of_source else (), of_output.along(whole) if of_output else ()
        longest = (source, over), (whole, under)
        fitting = [n for n in (17, 16, 15) if max(_edges(*each, n)[-1] for each in longest) + ARROW <= upper.width()]
        size = fitting[0] if fitting else 15

        peak = first - 1 if prompted and scene.index == 0 else int(np.argmax(weights[: max(1, len(weights) - 1)]))
        shown = id(scene.choice), upper.width(), scene.display.glosses
        above = self._rows[0].place(upper, _edges(source, over, size), peak, (shown, scene.heads.get(kind)))
        edges = _edges(whole, under, size)[: len(output) + 1]
        below = self._rows[1].place(lower.adjusted(0, 0, -ARROW, 0), edges, len(output) - 1, shown)
        if (reader := below.get(len(output) - 2)) is not None:
            ends = upper.adjusted(0, 0, 0, GLOSS_LINE + 1 if of_source else 0)
            self._draw_links(canvas, reader, above, weights, colors.of(kind), ends)
        draw_under(canvas, over, above)
        if self.motion == 1:
            moved = {index: rect.translated(ARROW, 0) for index, rect in below.items() if index == len(output) - 1}
            draw_under(canvas, under, below | moved)
        self._draw_source(canvas, scene, above, weights, size, prompted)
        self._draw_output(canvas, scene, below, output, own, first, size)
        for row, placed, count in [(upper, above, len(source)), (lower, below, len(output))]:
            if min(placed) > 0:
                canvas.text(row.left(), row.center().y(), "…", colors.muted, 14)
            if max(placed) < count - 1:
                canvas.text(placed[max(placed)].right() + 4, row.center().y(), "…", colors.muted, 14)

    def _draw_links(
        self, canvas: Canvas, reader: QRectF, chips: dict[int, QRectF], weights: Floats, tone: str, row: QRectF
    ) -> None:
        start = QPointF(reader.center().x(), reader.top())
        # Of those that are out of sight, each side gets just its strongest.
        first, last = min(chips), max(chips)
        strongest = {
            min(max(position, first - 1), last + 1): position for position in np.argsort(weights)[-MOST_LINKS:].tolist()
        }
        for position in strongest.values():
            if (share := float(weights[position])) >= LEAST_LINK:
                out_of_sight = row.left() + 6 if position < first else chips[last].right() + 10
                end = QPointF(chips[position].center().x() if position in chips else out_of_sight, row.bottom())
                canvas.link(start, end, mix(canvas.colors.card, tone, 0.3 + 0.7 * share**0.5), 0.6 + 5.5 * share)

    def _draw_source(
        self, canvas: Canvas, scene: Scene, chips: dict[int, QRectF], weights: Floats, size: int, prompted: bool
    ) -> None:
        colors, hover = canvas.colors, self.feed.hover
        tone = colors.self_ if prompted else colors.cross
        for position, rect in chips.items():
            label, share = scene.run.source.labels[position], float(weights[position])
            lit = position == (hover.key if prompted else hover.source) or (prompted and position == scene.position)
            canvas.chip(
                rect, label, canvas.tint(tone, share), colors.ink if lit else colors.border, size, width=1 + lit
            )
            hidden = position in scene.run.settings.hide
            if hidden:
                canvas.line(rect.left() + 3, rect.bottom() - 3, rect.right() - 3, rect.top() + 3, colors.what_if, 2)
            tip = tr("“{token}”, position {position}: weight {weight}").format(
                token=label, position=position, weight=f"{share:.4g}"
            )
            if prompted:
                canvas.spot(rect, tip, hover=Hover(key=position))
            else:
                text = (
                    tr("Show this token to cross-attention") if hidden else tr("Hide this token from cross-attention")
                )
                entries = [(text, self.asks(ToggleHidden(position)))]
                canvas.spot(rect, tip, hover=Hover(source=position), menu=entries.copy)

    def _draw_output(
        self,
        canvas: Canvas,
        scene: Scene,
        chips: dict[int, QRectF],
        labels: tuple[str, ...],
        own: Floats,
        first: int,
        size: int,
    ) -> None:
        colors, hover, motion = canvas.colors, self.feed.hover, self.motion
        for index, rect in chips.items():
            position, label = first + index, labels[index]
            if position > scene.position:
                if motion > 0.6:
                    canvas.text(
                        rect.left() + ARROW / 2 - GAP / 2, rect.center().y(), "→", colors.predict, 15, align="center"
                    )
                    canvas.chip(rect.translated(ARROW, 0), label, colors.predict, None, size, bold=True)
                continue
            share, read = float(own[position]), position == scene.position
            fill = canvas.tint(colors.self_, share)
            if read and motion < 1:  # the token that was chosen slides over to become the input
                rect, fill = rect.translated(ARROW * (1 - motion), 0), mix(colors.predict, fill, motion)
            lit = read or position in (hover.key, hover.query if hover.key is None else None)
            canvas.chip(rect, label, fill, colors.ink if lit else colors.border, size, width=1.5 if lit else 1)
            tip = tr("“{token}”, position {position}: weight {weight}").format(
                token=label, position=position, weight=f"{share:.4g}"
            )
            canvas.spot(rect, tip, hover=Hover(key=position), click=self.asks(GoTo(position - scene.hypothesis.prompt)))

    def _draw_account(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        labels = (
            *scene.run.source.labels[:200],
            *scene.hypothesis.labels[: scene.position + 2 - scene.concealed][-200:],
        )
        keys = [tr("␣ a space")] if any(SPACE in label for label in labels) else []
        keys += [tr("·x continues a word")] if any(len(label) > 1 and label[0] == CONTINUES for label in labels) else []
        notes = wrap(wording.notes_line(scene), 12, int(area.width()) - 12)[:3] if scene.hypothesis.notes else ()
        keys = keys if len(notes) < 2 else []  # there is room for only so much
        top = area.bottom() - (16 if keys or not notes else 0) - (15 * len(notes) + 4 if notes else 0)
        canvas.paragraph(area.adjusted(0, 0, 0, top - area.bottom()), wording.account(scene), size=15, middle=True)
        if notes:
            plate = QRectF(area.left() - 1, top, widest(notes, 12) + 12, 15 * len(notes) + 4)
            canvas.box(plate, canvas.colors.well, radius=4)
        for index, line in enumerate(notes):
            canvas.text(area.left() + 5, top + 15 * index + 9.5, line, None, 12)
        canvas.text(area.left(), area.bottom() - 8, "     ".join(keys), canvas.colors.muted, 11)

    def table(self, scene: Scene) -> Table:
        steps = zip(
            scene.hypothesis.path[: scene.index + 1],
            scene.hypothesis.labels[scene.hypothesis.prompt :],
            scene.hypothesis.labels[scene.hypothesis.prompt + 1 :],
        )
        return [
            ["step", "reads", "predicts", "probability"],
            *([each.step.number, a, b, each.probability] for each, a, b in steps),
        ]
