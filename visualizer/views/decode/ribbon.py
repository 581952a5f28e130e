"""The source above the output, joined by the selected head's attention, and the step in plain words."""

import textwrap
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.heatmaps import Axis, axis_of, template_folds
from ....model.checkpoint.tokens import CONTINUES, NEWLINE, SPACE
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas
from ...drawing.chip_lines import CHIP_HEIGHT, GAP, MOST_LINES, ChipLines, Wrapped, mark_the_rest, wrap_chips
from ...drawing.glosses import GLOSS_LINE, draw_under, glosser
from ...drawing.text import text_width, widest, wrap
from ...state.intents import AskWhy, GoTo, SetDisplay, ToggleHidden
from ...state.scene import SURE, Hover, Scene
from ...style import wording
from ...style.theme import mix
from ..view import View

ARROW, LEADING = 26, 11
LEAST_LINK, MOST_LINKS = 0.03, 8


class _Layout(NamedTuple):
    size: int
    margin: float
    aside: float
    source: Wrapped
    output: Wrapped
    pitches: tuple[float, float]  # of the source's lines and the output's

    @property
    def heights(self) -> tuple[float, ...]:
        rows = zip((self.source, self.output), self.pitches)
        return tuple(min(MOST_LINES, wrapped.lines) * pitch - LEADING for wrapped, pitch in rows)


class RibbonView(View):
    fixed_height = 106
    slides, parts = True, ("source-line", "output-line", "links")
    choices, tips_travel = ("_rows",), True

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._rows = ChipLines(), ChipLines()

    def title(self) -> str:
        return tr("Source and output")

    def extra_height(self, scene: Scene) -> float:
        padding = 24 if self.titled else 0
        layout = self._lay_out(scene, self.width() / self.look.scale - padding, self.look.presenting)
        return sum(layout.heights) - 2 * CHIP_HEIGHT + padding / 2

    def pan(self, by: QPointF) -> None:
        on_output = self.mapFromGlobal(self.cursor().pos()).y() > self.height() / 2
        self._rows[on_output].first += (by.x() + by.y()) / 72
        self.update()

    def _lay_out(self, scene: Scene, width: float, presenting: bool) -> _Layout:
        """By the whole output, so that nothing moves as it is written."""
        captioned = presenting or self.look.medium == "browser"  # and then the account is not the view's to give
        aside = 0 if captioned else max(300.0, width * 0.235)
        margin = max(text_width(name, 12) for name in _row_names(scene)) + 18
        room, hypothesis = max(120, width - aside - margin - 18), scene.hypothesis
        first = hypothesis.prompt + 1 if scene.run.checkpoint.traits.decoder_only else 0
        output = hypothesis.labels[first:]
        if scene.concealed:
            output = (*hypothesis.labels[first : scene.position + 1], scene.predicted)
        glossers = glosser(scene, source=True), glosser(scene)
        rows = [
            (labels, each.along(labels) if each else ())
            for labels, each in zip((_source_of(scene).labels, output), glossers)
        ]
        wrapped, size = [], 0
        for size in (17, 16, 15):
            wrapped = [wrap_chips(*row, size, room - spare) for row, spare in zip(rows, (0, ARROW))]
            if wrapped[0].lines == wrapped[1].lines == 1:
                break
        upper, lower = (CHIP_HEIGHT + LEADING + (GLOSS_LINE if each else 0) for each in glossers)
        return _Layout(size, margin, aside, wrapped[0], wrapped[1], (upper, lower))

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, hypothesis = canvas.colors, scene.hypothesis
        layout, prompted = (
            self._lay_out(scene, area.width(), canvas.look.presenting),
            scene.run.checkpoint.traits.decoder_only,
        )
        if layout.aside:
            self._draw_account(
                canvas, QRectF(area.right() - layout.aside, area.top(), layout.aside, area.height()), scene
            )
        upper = QRectF(area.left(), area.top() + 3, area.width() - layout.aside, layout.heights[0])
        bottom = area.top() + min(area.height(), sum(layout.heights) + 88) - 3
        lower = QRectF(area.left(), bottom - layout.heights[1], upper.width(), layout.heights[1])
        for name, row, part in zip(_row_names(scene), (upper, lower), self.parts):
            canvas.text(row.left() + 2, row.top() + CHIP_HEIGHT / 2, name, colors.muted, 12)
            canvas.part(part, row)
        canvas.part("links", upper.united(lower))

        # A prompt is the decoder's own first positions, so its weights come from self-attention.
        source, first = scene.run.source.labels, hypothesis.prompt + 1 if prompted else 0
        own = hypothesis.row(scene.index, scene.heads["self"])
        kind = "self" if prompted else "cross"
        weights = own[:first] if prompted else np.zeros(len(source), np.float32)
        if not prompted and "cross" in scene.heads and hypothesis.over_source("cross"):
            weights = hypothesis.row(scene.index, scene.heads["cross"])
        output = (*hypothesis.labels[first : scene.position + 1], scene.predicted)
        chips = _source_of(scene)
        source, weights = chips.labels, np.add.reduceat(weights, chips.starts)

        peak, shown = (
            len(source) - 1 if prompted and scene.index == 0 else int(np.argmax(weights)),
            (id(scene.choice), layout.size, area.width(), scene.display.glosses, len(source)),
        )
        indent = QPointF(layout.margin, 0)
        above = self._rows[0].place(
            upper.topLeft() + indent,
            layout.pitches[0],
            layout.source,
            len(source),
            peak,
            (shown, scene.heads.get(kind)),
        )
        below = self._rows[1].place(
            lower.topLeft() + indent, layout.pitches[1], layout.output, len(output), len(output) - 1, shown
        )
        if (reader := below.get(len(output) - 2)) is not None:
            drop = layout.pitches[0] - CHIP_HEIGHT - LEADING
            _draw_links(canvas, reader, (above, below), weights, colors.of(kind), drop + 1 if drop else 0)
        self._draw_source(canvas, scene, above, weights, layout.size, prompted)
        self._draw_output(canvas, scene, below, output, own, first, layout.size)
        draw_under(canvas, layout.source.glosses, above)
        if self.motion == 1:
            moved = {index: rect.translated(ARROW, 0) for index, rect in below.items() if index == len(output) - 1}
            draw_under(canvas, layout.output.glosses, below | moved)
        mark_the_rest(canvas, above, len(source))
        mark_the_rest(canvas, below, len(output))

    def _draw_source(
        self, canvas: Canvas, scene: Scene, chips: dict[int, QRectF], weights: Floats, size: int, prompted: bool
    ) -> None:
        colors, hover = canvas.colors, self.feed.hover
        tone = colors.self_ if prompted else colors.cross
        source = _source_of(scene)
        lit_ones = {source.index(hover.key), source.index(scene.position)} if prompted else {source.index(hover.source)}
        for index, rect in chips.items():
            position, label, share = source.starts[index], source.labels[index], float(weights[index])
            lit = index in lit_ones
            canvas.chip(
                rect, label, canvas.tint(tone, share), colors.ink if lit else colors.border, size, width=1 + lit
            )
            if source.stops[index] > position + 1:
                self._tell_of_fold(canvas, scene, rect, range(position, source.stops[index]), share)
                continue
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

    def _tell_of_fold(self, canvas: Canvas, scene: Scene, chip: QRectF, positions: range, share: float) -> None:
        tip = tr("The chat template's tokens at positions {first} to {last}: weight {weight} in all").format(
            first=positions[0], last=positions[-1], weight=f"{share:.4g}"
        )
        tokens = textwrap.wrap(" ".join(scene.run.source.labels[each] for each in positions), 70, max_lines=8)
        prompted = scene.run.checkpoint.traits.decoder_only
        hover = Hover(key=positions[0]) if prompted else Hover(source=positions[0])
        canvas.spot(chip, "\n".join([tip, *tokens]), hover=hover, click=self.asks(SetDisplay({"fold_template": False})))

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
                    if not scene.concealed:
                        _draw_sureness(canvas, rect.translated(ARROW, 0), scene.choice.probability)
                    if self.interactive and not scene.concealed:
                        canvas.spot(
                            rect.translated(ARROW, 0), tr("Why this token?"), click=self.asks(AskWhy(scene.index))
                        )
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
            index = position - scene.hypothesis.prompt  # of the step that reads it, which follows the one that wrote it
            if index > 0:
                _draw_sureness(canvas, rect, p := scene.hypothesis.path[index - 1].probability)
                tip += "\n" + tr("It was written with probability {p}.").format(p=wording.probability(p, 2))
            entries = [(tr("Why this token?"), self.asks(AskWhy(index - 1)))] if index > 0 else []
            canvas.spot(rect, tip, hover=Hover(key=position), click=self.asks(GoTo(index)), menu=entries.copy)

    def _draw_account(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        labels = (
            *_source_of(scene).labels[:200],
            *scene.hypothesis.labels[: scene.position + 2 - scene.concealed][-200:],
        )
        keys = [tr("␣ a space")] if any(SPACE in label for label in labels) else []
        keys += [tr("·x continues a word")] if any(len(label) > 1 and label[0] == CONTINUES for label in labels) else []
        keys += [tr("↵ a new line")] if any(NEWLINE in label for label in labels) and len(keys) < 2 else []
        keys += [tr("underline: how sure")] if not scene.concealed and len(keys) < 2 else []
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


def _draw_sureness(canvas: Canvas, chip: QRectF, probability: float) -> None:
    """A gauge along the chip's foot. It is faint where the model was sure, so that the others stand out."""
    colors, track = (
        canvas.colors,
        QRectF(chip.left() + 3, chip.bottom() - 2, chip.width() - 6, 2 if probability >= SURE else 5),
    )
    canvas.fill(track, colors.border if probability >= SURE else colors.hatch)
    track.setWidth(max(1.5, track.width() * probability) if probability > 0 else 0)
    canvas.fill(track, mix(colors.card, colors.predict, 0.45) if probability >= SURE else colors.ink)


def _source_of(scene: Scene) -> Axis:
    """The chips of the upper row."""
    folds = template_folds(scene.run) if scene.display.fold_template else ()
    return axis_of(scene.run.source.labels, 0, True, folds=folds)


def _row_names(scene: Scene) -> tuple[str, str]:
    return tr("Prompt") if scene.run.checkpoint.traits.decoder_only else tr("Source"), tr("Output")


def _draw_links(
    canvas: Canvas, reader: QRectF, rows: tuple[dict[int, QRectF], ...], weights: Floats, tone: str, drop: float
) -> None:
    """They end `drop` under the source's chips. Of those that are out of sight, each side gets just its strongest."""
    chips, written = rows
    first, last, start = min(chips), max(chips), QPointF(reader.center().x(), reader.top())
    strongest = {min(max(key, first - 1), last + 1): key for key in np.argsort(weights)[-MOST_LINKS:].tolist()}
    for key in strongest.values():
        if (share := float(weights[key])) >= LEAST_LINK:
            chip = chips[min(max(key, first), last)]
            x = chip.center().x() if key in chips else chip.left() - 7 if key < first else chip.right() + 9
            over = [each for each in written.values() if each.top() < reader.top()]
            under = [each for each in chips.values() if each.top() > chip.top()]
            way = [start, *_through(over, start.x(), 0), *_through(under, x, drop)]
            ink = mix(canvas.colors.card, tone, 0.3 + 0.7 * share**0.5)
            for ends in pairwise([*way, QPointF(x, chip.bottom() + drop)]):
                canvas.link(*ends, ink, 0.6 + (5.5 if len(way) == 1 else 3.5) * share)


def _through(line: list[QRectF], x: float, drop: float) -> list[QPointF]:
    """Up through the nearest gap of a line that is in the way, since behind a chip a link would seem to end there."""
    if not line:
        return []
    gap = (
        x if x > line[-1].right() else min((each.right() + GAP / 2 for each in line), key=lambda place: abs(place - x))
    )
    return [QPointF(gap, line[0].bottom() + drop), QPointF(gap, line[0].top())]
