"""The beams' caches as a tree: what they share, where they fork, and what pruning has just freed."""

from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.beam_cache import BeamCache, beam_cache
from ....model.decoding.run import Step
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.text import first_that_fits, fitting_size, text_width
from ...state.intents import Select, SetOptions
from ...state.scene import Scene
from ...style import wording
from ..view import View

LEAST_PITCH, MOST_PITCH, BARS, KEY = 92, 220, 62, 22


class BeamCacheView(View):
    parts, tips_travel = ("shared", "freed", "bytes"), True

    def title(self) -> str:
        return tr("The beams' caches")

    def subtitle(self, scene: Scene) -> str:
        return tr("step {n}").format(n=scene.step.number)

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 960, max(420, 200 + 44 * min(32, scene.run.settings.beams))

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        cache, colors = beam_cache(scene.run, scene.step), canvas.colors
        body = area.adjusted(2, 24, -2, -BARS - KEY - 8)
        prompt = int(scene.hypothesis.prompt > 0)
        shown = min(scene.step.number, max(2, int(body.width() / LEAST_PITCH) - 1))
        first = scene.step.number - shown + 1  # earlier positions, and a prompt's, stand together in one box
        lead = int(first > 1 or prompt)
        columns = max(shown + lead, min(len(scene.hypothesis) + prompt, int(body.width() / LEAST_PITCH)))
        pitch, line = min(MOST_PITCH, body.width() / columns), min(104, body.height() / len(cache.tips))

        def place(step: Step) -> QRectF:
            x, y = body.left() + max(0, step.number - first + lead) * pitch, body.top() + cache.rows[step] * line
            return QRectF(x, y + 1, pitch - 18, max(2, min(40, line - 4), min(line * 0.62, pitch * 0.4)))

        nodes = [step for step in cache.rows if step.number >= first]
        for step in nodes:
            if step.parent or lead:
                start = place(step.parent.step if step.parent else step)
                start.moveLeft(start.left() if step.number > first else body.left())
                start.moveTop(start.top() if step.number > first else body.top() + 1)
                ends = QPointF(start.right(), start.center().y()), QPointF(place(step).left(), place(step).center().y())
                canvas.link(*ends, colors.self_ if step in cache.copies else colors.hatch, 1.6, sideways=True)
        if lead:
            box = QRectF(body.left(), body.top() + 1, pitch - 18, place(scene.step).height())
            count = scene.hypothesis.prompt + first - 1
            canvas.box(box, colors.card, colors.self_, 6)
            if box.height() >= 15:
                text = first_that_fits([tr("{n} earlier").format(n=count), f"{count}…"], 13, box.width() - 4)
                canvas.text(box.center().x(), box.center().y(), text, None, 13, align="center")
        kept = set(scene.run.kept_at(scene.position).tolist())
        for step in nodes:
            self._draw_node(canvas, place(step), scene, step, cache.copies[step], scene.run.position(step) in kept)
        for number in range(first, scene.step.number + 1):
            x, now = body.left() + (number - first + lead) * pitch + (pitch - 18) / 2, number == scene.step.number
            canvas.text(
                x,
                area.top() + 10,
                tr("step {n}").format(n=number),
                colors.ink if now else colors.muted,
                12,
                bold=now,
                align="center",
            )
        if scene.run.settings.strategy != "beam" or scene.run.settings.target is not None:
            text = tr("With one hypothesis the cache is a single line. Beam search makes it a tree.")
            offer = tr("Use beams"), self.asks(SetOptions({"strategy": "beam", "target": None}))
            self.draw_message(canvas, body.adjusted(0, line, 0, 0), text, offer)
        self._draw_key(canvas, QRectF(body.left(), body.bottom() + 2, body.width(), KEY))
        self._draw_bytes(canvas, QRectF(body.left(), area.bottom() - BARS, body.width(), BARS), scene, cache)

    def _draw_node(self, canvas: Canvas, rect: QRectF, scene: Scene, step: Step, copies: int, kept: bool) -> None:
        colors, label = (
            canvas.colors,
            scene.run.label(step.token) if step.parent else scene.hypothesis.labels[scene.hypothesis.prompt],
        )
        fill = (
            colors.well
            if not (copies and kept)
            else canvas.tint(colors.self_, 0.3, under_text=False)
            if copies > 1
            else colors.card
        )
        canvas.box(rect, fill, colors.hatch if not (copies and kept) else colors.self_, min(6, rect.height() / 2), 1.5)
        note = tr("evicted") if not kept else tr("freed") if not copies else f"×{copies}" if copies > 1 else ""
        canvas.part("freed" if not copies else "shared" if copies > 1 else "", rect)
        tall, x, y = bool(note) and rect.height() >= 30, rect.center().x(), rect.center().y()
        if rect.height() >= 13:
            size = fitting_size(label, min(20 if rect.height() > 52 else 15, int(rect.height()) - 2), rect.width() - 6)
            canvas.text(
                x,
                y - 7 * tall,
                label,
                colors.ink if copies else colors.muted,
                size,
                align="center",
                fit=rect.width() - 2,
            )
        if tall:
            canvas.text(
                x,
                y + (14 if rect.height() > 52 else 9),
                note,
                colors.ink if copies else colors.muted,
                14 if rect.height() > 52 else 11,
                align="center",
            )
        tip = tr("“{token}”: copies held, {n}").format(token=label, n=copies if kept else 0)
        canvas.spot(rect, tip, click=self.asks(Select(step.choices[0])) if step.choices else None)

    def _draw_key(self, canvas: Canvas, area: QRectF) -> None:
        colors, x, y = canvas.colors, area.left(), area.center().y()
        entries = [
            (canvas.tint(colors.self_, 0.3, under_text=False), colors.self_, tr("the same in several beams")),
            (colors.card, colors.self_, tr("one beam's own")),
            (colors.well, colors.hatch, tr("just freed by pruning")),
        ]
        for fill, stroke, name in entries:
            if x + 25 + text_width(name, 12) <= area.right():
                canvas.box(QRectF(x, y - 6, 20, 12), fill, stroke, 3)
                x += 42 + canvas.text(x + 25, y, name, colors.muted, 12)

    def _draw_bytes(self, canvas: Canvas, area: QRectF, scene: Scene, cache: BeamCache) -> None:
        colors, a_position = canvas.colors, scene.step.record.cache_bytes
        names = (
            tr("Really held: a copy for each beam") if scene.run.cached else tr("With a copy for each beam"),
            tr("If beginnings were shared"),
        )
        left, most = (
            area.left() + max(text_width(name, 14) for name in names) + 12,
            a_position * cache.beams * scene.hypothesis.capacity(scene.index, scene.concealed),
        )
        canvas.fill(QRectF(area.left(), area.top() - 2, area.width(), 1), colors.border)
        canvas.part("bytes", area.adjusted(0, 4, 0, 0))
        for index, (name, count) in enumerate(zip(names, (cache.held, cache.shared))):
            y, text = area.top() + 17 + 28 * index, wording.size(count)
            canvas.text(area.left(), y, name, None, 14)
            bar = QRectF(left, y - 9, max(2, (area.right() - left - 76) * count / most), 18)
            canvas.box(bar, canvas.tint(colors.self_, 0.45, False) if index else colors.self_, radius=3)
            canvas.text(bar.right() + 6, y, text, None, 14, bold=True)

    def table(self, scene: Scene) -> Table:
        found = [(each.step, beam_cache(scene.run, each.step)) for each in scene.hypothesis.path[: scene.index + 1]]
        rows = [[step.number, each.beams, each.held, each.shared, each.freed] for step, each in found]
        return [["step", "hypotheses", "bytes held", "bytes if shared", "bytes just freed"], *rows]
