"""The KV cache: positions by layer and, where there is room, its growth."""

from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.cache_sizes import CacheSizes, cache_sizes
from ....model.checkpoint.tokens import is_special
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas, Spot
from ...drawing.chart import Axes, Series
from ...drawing.text import elide, first_that_fits, text_width, typical_width
from ...drawing.values import spaced
from ...state.scene import Hover, Scene
from ...style import wording
from ...style.theme import ink_on, mix
from ..charted import ChartView


class CacheView(ChartView):
    slides, parts, tips_travel = True, ("self-cache", "cross-cache"), True

    def title(self) -> str:
        return tr("KV cache")

    def subtitle(self, scene: Scene) -> str:
        sizes = cache_sizes(scene.hypothesis, scene.index)
        values = {"total": wording.size(sizes.total), "step": wording.size(sizes.a_position * sizes.beams[-1])}
        if scene.run.cached and sizes.limited:
            return values["total"]
        if scene.run.cached:
            return tr("{total} · +{step} a step").format(**values)
        return tr("not in use; it would hold {total}").format(**values)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        sizes, traits = cache_sizes(scene.hypothesis, scene.index), scene.run.checkpoint.traits
        roomy = area.height() > 300 and not canvas.look.presenting  # a room gets one idea at a time
        if roomy:
            chart = QRectF(area.left(), area.top() + area.height() * 0.56, area.width(), area.height() * 0.44)
            notes = canvas.paragraph(
                QRectF(chart.left(), chart.top(), chart.width(), 44), _explanation(scene, sizes), size=14
            )
            self._draw_curve(canvas, chart.adjusted(0, notes + 6, 0, 0), scene, sizes)
            area = QRectF(area.left(), area.top(), area.width(), area.height() * 0.56 - 8)
        crossed = "cross" in traits.heads and scene.hypothesis.over_source("cross")
        grouped = traits.heads["self"][1] // traits.key_value_heads
        height = area.height() / 2 if crossed else area.height() - (18 if grouped > 1 and not roomy else 0)
        room = max(
            scene.hypothesis.capacity(scene.index, scene.concealed), (len(scene.run.source.ids) if crossed else 0)
        )

        values = {"count": sizes.positions, "size": wording.size(sizes.own[-1]), "beams": sizes.beams[-1]}
        caption = tr("Self: {count} positions, {size}, growing")
        if sizes.beams[-1] > 1:
            caption = tr("Self: {count} positions, {size} × {beams} beams")
        elif sizes.limited:
            caption = tr("Self: {count} kept, {size}")
        elif scene.position == 0:
            caption = tr("Self: 1 position, {size}, growing")
        brief = tr("Self: {size} × {beams} beams") if sizes.beams[-1] > 1 else tr("Self: {size}, growing")
        brief = tr("Self: {size}, limited") if sizes.limited and sizes.beams[-1] == 1 else brief
        part = QRectF(area.left(), area.top(), area.width(), height)
        self._draw_part(canvas, part, scene, "self", [each.format(**values) for each in (caption, brief)], room)
        if crossed:
            captions = tr("Cross: {count} positions, {size}, computed once"), tr("Cross: {size}, computed once")
            captions = [
                each.format(count=len(scene.run.source.ids), size=wording.size(sizes.cross)) for each in captions
            ]
            self._draw_part(canvas, part.translated(0, height), scene, "cross", captions, room)
        elif grouped > 1 and not roomy:
            note = tr("Grouped queries: {size} without them").format(size=wording.size(sizes.total * grouped))
            canvas.text(area.left() + 2, area.bottom() - 8, note, canvas.colors.muted, 12, fit=area.width())

    def _draw_part(self, canvas: Canvas, area: QRectF, scene: Scene, kind: str, captions: list[str], room: int) -> None:
        colors, own = canvas.colors, kind == "self"
        tone, layers = colors.of(kind), scene.run.checkpoint.traits.heads["self" if own else "cross"][0]
        labels = scene.hypothesis.labels[: scene.position + 1] if own else scene.run.source.labels
        tall, pitch = area.height() > 110, (area.width() - 26) / room
        every_label = scene.hypothesis.labels[:-1] if own and not scene.concealed else labels
        # Tokens too wide for their columns stand upright in them. Of a long sentence's, a few go underneath.
        upright = (
            11 <= pitch < typical_width(every_label, canvas.label_size(12 if tall else 11)) + 3 and area.height() >= 50
        )
        named = area.height() >= 42 and not upright
        size = 14 if area.height() > 110 and text_width(captions[-1], 14) < area.width() - 2 else 12
        caption = first_that_fits(captions, size, area.width() - 2)
        canvas.text(area.left() + 2, area.top() + 8, caption, tone, size, fit=area.width() - 2)
        canvas.part(f"{kind}-cache", area.adjusted(0, 2, 0, -4))
        frame = area.adjusted(26, 22 if tall else 17, 0, -22 if tall else -15 if named else -3)
        if frame.height() < 3:  # the caption has the sizes
            return
        width = frame.width() / room
        held = QRectF(frame.left(), frame.top(), width * len(labels), frame.height())
        canvas.fill(held, mix(colors.card, tone, 0.38 if scene.run.cached else 0.14))
        if own:
            newest = QRectF(held.right() - max(2, width), held.top(), max(2, width), held.height())
            canvas.fill(newest, colors.card)
            canvas.fill(newest.adjusted(0, 0, 0, -newest.height() * (1 - self.motion)), tone)
        if own and scene.run.drops_positions:
            self._hatch_gone(canvas, held, scene, layers)
        canvas.grid(held, (layers, len(labels)))
        every = 1 if frame.height() / layers >= 13 else max(1, layers - 1)
        for layer in range(0, layers if frame.height() > 22 else int(frame.height() >= 8), every):
            y = frame.top() + max(5, min(frame.height() - 5, (layer + 0.5) * frame.height() / layers))
            canvas.text(area.left() + 2, y, f"L{layer}", colors.muted, 11)

        def column(position: int) -> QRectF:
            return QRectF(frame.left() + position * width, frame.top(), width, frame.height())

        lit, size = self.feed.hover.key if own else self.feed.hover.source, canvas.label_size(12 if tall else 11)

        for position, label in enumerate(labels if upright else ()):
            ink = ink_on(tone) if own and position == scene.position and self.motion == 1 else None
            text = elide(label, size, False, int(frame.height() - 3))
            canvas.text(column(position).center().x(), frame.bottom() - 2, text, ink, size, angle=-90)

        def place(position: int) -> tuple[float, float]:
            half = text_width(labels[position], size) / 2
            return max(area.left() + half, min(column(position).center().x(), area.right() - half)), 2 * half + 3

        # Where not all fit: the one pointed at, the newest, and then the words before the markers.
        others = range(len(labels) - 1, -1, -max(1, len(labels) // 40))
        wanted = [*([lit] if lit is not None and lit < len(labels) else []), *others[: int(own)]]
        wanted += sorted(others, key=lambda position: is_special(labels[position]))
        for position in spaced(wanted if named else [], place):
            canvas.text(
                place(position)[0], frame.bottom() + (10 if tall else 7), labels[position], None, size, align="center"
            )
        if lit is not None and lit < len(labels):
            canvas.box(column(lit), None, colors.ink, 2, 1.5)
        tip = tr("The keys and values of “{token}”, in each layer")
        canvas.lazy_spots.append(
            Spot(column(position), tip.format(token=label), Hover(key=position) if own else Hover(source=position))
            for position, label in enumerate(labels)
        )

    def _hatch_gone(self, canvas: Canvas, held: QRectF, scene: Scene, layers: int) -> None:
        """Neighbouring layers that keep the same positions are hatched as one."""
        width, height = held.width() / (scene.position + 1), held.height() / layers
        windows = scene.run.checkpoint.traits.windows or (0,) * layers
        for _, group in groupby(range(layers), windows.__getitem__):
            top, *others = group
            for last, first in pairwise([-1, *scene.run.kept_at(scene.position, top).tolist()]):
                if first > last + 1:
                    gap = QRectF(
                        (last + 1) * width, top * height, (first - last - 1) * width, (1 + len(others)) * height
                    )
                    canvas.hatch(gap.translated(held.topLeft()))

    def _draw_curve(self, canvas: Canvas, area: QRectF, scene: Scene, sizes: CacheSizes) -> None:
        colors, steps = canvas.colors, np.arange(1, scene.index + 2)
        series = [Series(tr("self, one hypothesis"), steps, sizes.own, colors.self_)]
        if max(sizes.beams) > 1:
            series.append(Series(tr("self, all beams"), steps, sizes.own * sizes.beams, colors.ink))
        if sizes.cross:
            series.append(Series(tr("cross"), steps, np.full(len(steps), sizes.cross), colors.cross))
        capacity = scene.hypothesis.capacity(scene.index, scene.concealed)
        beams = scene.run.settings.beams if scene.run.settings.strategy == "beam" else 1
        top = max(sizes.cross, sizes.a_position * capacity * beams)
        self.draw_chart(canvas, area, series, Axes(tr("step"), capacity - scene.hypothesis.prompt, top, wording.size))

    def table(self, scene: Scene) -> Table:
        sizes = cache_sizes(scene.hypothesis, scene.index)
        rows = [
            [step, int(own), int(beams), sizes.cross]
            for step, (own, beams) in enumerate(zip(sizes.own, sizes.beams), 1)
        ]
        return [["step", "self bytes of one hypothesis", "hypotheses", "cross bytes"], *rows]


def _explanation(scene: Scene, sizes: CacheSizes) -> str:
    traits = scene.run.checkpoint.traits
    (layers, heads), shared = traits.heads["self"], traits.key_value_heads
    text = tr("Each position adds a key and a value in each of {layers} layers and {shared} heads: {size}.")
    if shared < heads:
        text += " " + tr("The {heads} query heads share them in groups; with a set each, this cache would be {full}.")
    if max(sizes.beams) > 1:
        text += " " + tr("Every beam has its own past, so its own self part; they all share the cross part.")
    full = wording.size(sizes.total * heads / shared)
    return text.format(layers=layers, shared=shared, heads=heads, size=wording.size(sizes.a_position), full=full)
