"""The decoder's layers: in each, the two caches, the three parts, and what the model would say by then."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.maps import Head
from ....model.analysis.inside.lens import Lens, guesses_by_layer
from ....model.analysis.inside.whole_model import by_importance, by_layer
from ....model.decoding.run import Floats
from ....model.support.language import mark, tr
from ....model.transformer.tap import Kind
from ...drawing.canvas import Canvas, Spot
from ...drawing.text import first_that_fits, text_width
from ...drawing.values import spaced
from ...state.scene import Hover, Scene
from ...style import wording
from ...style.theme import ink_on
from .strips import Strip, draw_strip, label_strip, lay_out

NAMES = {
    "self": (mark("Self-attention"), mark("Self")),
    "cross": (mark("Cross-attention"), mark("Cross")),
    "feed-forward": (mark("Feed-forward"), mark("FF")),
}
LEAST_ROW, MOST_ROW, SLIM_LABELS = 19, 36, 20
Opens = Callable[[str, str, int], Callable[[], None]]  # the click for a thing, its part and its layer


@dataclass(frozen=True)
class Columns:
    """Where things stand from left to right."""

    left: float
    boxes: float
    guesses: float
    right: float

    @property
    def stream(self) -> float:
        return (self.boxes + self.guesses - 10) / 2


class DecoderPicture:
    """One painting. With room, a layer has a row for each part; without, it is one line."""

    def __init__(self, canvas: Canvas, scene: Scene, columns: Columns, span: tuple[float, float], opens: Opens) -> None:
        self.canvas, self.scene, self.columns, self._opens = canvas, scene, columns, opens
        kinds: list[Kind] = [kind for kind in ("self", "cross") if kind in scene.heads]
        self.weights: dict[Kind, Floats] = {kind: by_layer(scene.step, kind) for kind in kinds}
        self.layers, self.parts = len(self.weights["self"]), [*kinds, "feed-forward"]
        self.slim = (span[1] - span[0]) / self.layers < LEAST_ROW * len(kinds) + 15
        self.top, self.bottom = span[0], span[1] - (SLIM_LABELS if self.slim else 0)
        self.pitch = (self.bottom - self.top) / self.layers
        self.low = self.slim or self._box(0, "feed-forward").height() < 11  # a layer's name then stands at its left
        self.inputs: list[float] = []  # the heights at which the encoder's output comes in

        left, room = (
            columns.left + (30 if self.low else 10),
            columns.boxes - columns.left - (44 if self.slim else 56 if self.low else 30),
        )
        shares = {"self": 1.0, "cross": 1.0} if not self.slim or len(kinds) == 1 else {"self": 0.42, "cross": 0.55}
        self._strips = {kind: self._strip(kind, room * shares[kind]) for kind in kinds}
        self._lefts = {"cross": left, "self": left + room * (1 - shares["self"])}

    def _strip(self, kind: Kind, room: float) -> Strip:
        scene, weights, hypothesis = self.scene, self.weights[kind], self.scene.hypothesis
        wanted, size = by_importance(weights), self.canvas.label_size(13 if room > 500 else 12)
        if hypothesis.over_source(kind):
            return lay_out(scene.run.source.labels, wanted, room, size)
        known = hypothesis.labels[: scene.position + 1] if scene.concealed else hypothesis.labels
        labels = (*known, *["?"] * weights.shape[1])[: weights.shape[1]]
        wanted = list(dict.fromkeys([wanted[0], scene.position, *wanted]))
        return lay_out(labels, wanted, room, size, hypothesis.capacity(scene.index, scene.concealed))

    def band(self, layer: int) -> QRectF:
        gap, columns = min(7, self.pitch / 10), self.columns
        return QRectF(
            columns.left,
            self.bottom - (layer + 1) * self.pitch + gap / 2,
            columns.right - columns.left,
            self.pitch - gap,
        )

    def _box(self, layer: int, part: str) -> QRectF:
        band, index, count = self.band(layer), self.parts.index(part), len(self.parts)
        left, width = self.columns.boxes, self.columns.guesses - 10 - self.columns.boxes
        if self.slim:
            return QRectF(left + index * width / count, band.top() + 1, width / count - 2, band.height() - 2)
        inside = band.height() - 4
        row = min(MOST_ROW, max(LEAST_ROW, inside / count))
        spare = max(0, inside - count * row) / 2
        height = min(row, inside - index * row)
        gap = 4 if row > 24 else 2
        return QRectF(left, band.bottom() - 2 - spare - index * row - height + gap / 2, width, height - gap)

    def draw(self, reached: float, lens: Lens | None, hover: Hover) -> None:
        """`reached` is the height that the token has risen to. What lies above it hasn't happened yet."""
        canvas, colors = self.canvas, self.canvas.colors
        for layer in range(self.layers):
            band = self.band(layer)
            canvas.fill(band, colors.well) if self.slim else canvas.box(band, colors.well, radius=8)
        if not self.slim:
            canvas.line(self.columns.stream, self.bottom, self.columns.stream, self.top, colors.ink, 2.5)
        for layer in range(self.layers):
            self._draw_name(layer)
            for part in self.parts:
                if part == "feed-forward" or layer < len(self.weights[part]):  # pyright: ignore[reportArgumentType]
                    box = self._box(layer, part)
                    self._draw_box(box, layer, part, active=box.top() - 2 <= reached <= box.bottom() + 2)
                    if part in ("self", "cross"):
                        self._draw_cache(box, layer, part, reached <= box.bottom(), hover)
        if lens:
            self._draw_guesses(lens, reached)
        if self.slim:
            self._draw_key()

    def _draw_name(self, layer: int) -> None:
        canvas, band, room = self.canvas, self.band(layer), self._box(layer, "feed-forward")
        name = tr("Layer {n}").format(n=layer)
        if self.low and (self.pitch >= 12 or layer % 5 == 0):
            canvas.text(band.left() + 4, self._box(layer, "self").center().y(), f"L{layer}", canvas.colors.muted, 11)
        elif not self.low:
            canvas.text(band.left() + 10, room.center().y(), name, canvas.colors.muted, 12, bold=True)
        tip = name + "\n" + tr("Click to see its heads one by one.")
        canvas.spot(band, tip, click=self._opens("heads", self.parts[-2], layer))
        canvas.part(f"layer:{layer}", band)

    def _draw_box(self, box: QRectF, layer: int, part: str, active: bool) -> None:
        canvas, colors, off = self.canvas, self.canvas.colors, self.scene.run.settings.ablate
        tone, (name, brief) = colors.muted if part == "feed-forward" else colors.of(part), map(tr, NAMES[part])
        heads = range(self.scene.run.checkpoint.traits.heads[part][1]) if off and part in ("self", "cross") else ()
        if any(Head(part, layer, head).is_among(*off) for head in heads):  # pyright: ignore[reportArgumentType]
            tone = colors.what_if
        if self.slim or box.height() < 14:
            canvas.fill(box, tone if active else canvas.tint(tone, 0.45, under_text=False))
        else:
            canvas.box(box, tone if active else colors.card, tone, 5)
            size = 13 if box.height() > 22 and box.width() > 125 else 12
            text, ink = first_that_fits([name, brief], size, box.width() - 8, True), ink_on(tone) if active else tone
            canvas.text(box.center().x(), box.center().y(), text, ink, size, bold=True, align="center")
        canvas.spot(box, name + "\n" + tr("Click to walk through it."), click=self._opens("walk", part, layer))
        canvas.part(part, box)

    def _draw_cache(self, box: QRectF, layer: int, kind: Kind, done: bool, hover: Hover) -> None:
        canvas, strip, tone, weights = self.canvas, self._strips[kind], self.canvas.colors.of(kind), self.weights[kind]
        row, y = QRectF(self._lefts[kind], box.top(), strip.width, box.height()), box.center().y()
        draw_strip(canvas, row, strip, weights[layer] if done else 0 * weights[layer], tone, not self.slim)
        over_source = self.scene.hypothesis.over_source(kind)
        for key in {hover.source} if over_source else {hover.key, None if self.slim else self.scene.position}:
            if key is not None and key < len(strip.labels):
                canvas.box(strip.cell(row, key, key + 1), None, canvas.colors.ink, 2, 1.5)
        masked = self.scene.step.record.masked.get(kind)
        for key in () if masked is None else np.flatnonzero(masked[layer]).tolist():
            cell = strip.cell(row, key, key + 1)
            canvas.line(cell.left(), cell.bottom(), cell.right(), cell.top(), canvas.colors.what_if, 1.5)
        if over_source:
            self.inputs.append(y)
        if not self.slim:
            start = row.right() + 3 + (self._draw_note(row, box, kind) if layer == 0 else 0)
            canvas.arrow(start, y, box.left() - 1, y, tone)

        def describe(point: QPointF) -> Spot:
            key = strip.key_at(row, point.x())
            tip = tr("“{token}”: weight {weight}, as the mean of this layer's heads. Click for its key and value.")
            tip = tip.format(token=strip.labels[key], weight=f"{weights[layer, key]:.3g}")
            return Spot(row, tip, Hover(source=key) if over_source else Hover(key=key), open_cache)

        open_cache = self._opens("cache", kind, layer)
        canvas.spot(row, closer=describe, click=open_cache)
        canvas.part(kind, row if self.slim else row.united(box))

    def _draw_note(self, row: QRectF, box: QRectF, kind: Kind) -> float:
        """Says once what each kind of row is. Returns the width that it took from the arrow."""
        canvas, scene, room = self.canvas, self.scene, box.left() - row.right() - 34
        if kind == "cross":
            above = self._box(0, "feed-forward")
            text = first_that_fits(
                [tr("the source's keys and values, made once"), ""], 12, box.left() - row.left() - 90
            )
            if above.height() >= 11 and scene.hypothesis.over_source(kind):
                canvas.text(box.left() - 14, above.center().y(), text, canvas.colors.cross, 12, align="right")
            return 0
        texts = [tr("KV cache: {count} kept, 1 new").format(count=scene.kept - 1), tr("KV cache"), ""]
        if scene.index == 0 and scene.position:
            texts[0] = tr("KV cache, filled by the prompt")
        text = first_that_fits(texts if scene.run.cached else [tr("no cache: all redone"), ""], 12, room)
        return canvas.text(row.right() + 8, row.center().y(), text, canvas.colors.self_, 12) + 10 if text else 0

    def _draw_guesses(self, lens: Lens, reached: float) -> None:
        """In a slim picture: the last layer's, and those at which the model changes its mind."""
        canvas, colors, x = self.canvas, self.canvas.colors, self.columns.guesses
        rows = [index for index, site in enumerate(lens.sites) if site.part == "feed-forward"]
        tokens, room, least = [lens.top_ids[row][0] for row in rows], self.columns.right - x - 3, canvas.label_size(12)
        layers = [layer for layer in range(len(rows)) if reached <= self._box(layer, "feed-forward").bottom()][::-1]
        if self.pitch < least + 2:
            news = [each for each in layers if each in (0, len(rows) - 1) or tokens[each] != tokens[each - 1]]
            layers = spaced(news, lambda layer: (self.band(layer).center().y(), least + 1))
        for layer in layers:
            band, label = self.band(layer), self.scene.run.label(tokens[layer])
            p, y = wording.probability(lens.top_probabilities[rows[layer]][0], 2), band.center().y()
            ink, tall = colors.predict if tokens[layer] == self.scene.choice.token else colors.ink, band.height() >= 52
            if self.slim:
                canvas.text(x, y, label, ink, least, bold=True, fit=room)
            else:
                size = next((each for each in (15, 14, 13, 12) if text_width(label, each, True) <= room), 11)
                canvas.text(x, y - 17, tr("would say") if tall else "", colors.muted, 11)
                canvas.text(x, y - (0 if tall else 7), label, ink, size, bold=True, fit=room)
                canvas.text(x, y + (17 if tall else 9), p, colors.muted, 11)
            place = QRectF(x - 4, band.top(), room + 6, band.height())
            tip = tr("If it stopped after this layer, the model would say “{token}”, with probability {p}.")
            canvas.spot(place, tip.format(token=label, p=p), click=self._opens("lens", "", 0))
            canvas.part("guesses", place)

    def _draw_key(self) -> None:
        """Under a slim picture, whose layers have no room for words."""
        canvas, y = self.canvas, self.bottom + SLIM_LABELS / 2
        for kind, strip in self._strips.items():
            row = QRectF(self._lefts[kind], self.bottom + 1, strip.width, SLIM_LABELS - 2)
            label_strip(canvas, row, strip)
            canvas.part(kind, row)
        for part in self.parts:
            box, tone = self._box(0, part), canvas.colors.of("muted" if part == "feed-forward" else part)
            text = first_that_fits([*map(tr, NAMES[part]), ""], 11, box.width() + 2)
            canvas.text(box.center().x(), y, text, tone, 11, align="center")
        if guesses_by_layer(self.scene.run):
            canvas.text(self.columns.guesses, y, tr("would say"), canvas.colors.muted, 11)
