"""The likeliest next tokens."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.candidates import Candidate, candidates
from ....model.analysis.inside.filtering import active_filters
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas, Spot
from ...drawing.glosses import glosser
from ...drawing.text import first_that_fits, text_width
from ...state.intents import AskWhy, Take
from ...state.readiness import require_revealed
from ...state.scene import Scene
from ...style import wording
from ...style.theme import mix
from ..view import View
from .filters import HEADING, chances, draw_headings

MIN_ROW, MAX_ROW, MIN_COLUMN = 19, 44, 300
ROOM_FOR_FILTERS = 620


def _gloss(scene: Scene, candidate: Candidate) -> str:
    """None for the token that turns out to be only the start of a word."""
    if not (of_output := glosser(scene)):
        return ""
    following = scene.hypothesis.labels[scene.position + 2 :] if candidate.token == scene.choice.token else ()
    return of_output.of_token(candidate.label, following)


class NextTokenView(View):
    parts, tips_travel = ("candidates", "chosen"), True

    def title(self) -> str:
        return tr("Next token")

    def tone(self) -> str:
        return "predict"

    def subtitle(self, scene: Scene) -> str:
        return tr("step {n}").format(n=scene.step.number) if not self.in_card else tr("click one to take it")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        require_revealed(scene)
        if area.width() >= ROOM_FOR_FILTERS and scene.run.checkpoint.has_weights and active_filters(scene.run.settings):
            self._draw_filters(canvas, area, scene)
            return
        sampled = scene.step.draw_probabilities is not None
        body = area.adjusted(0, 18 if sampled else 2, 0, 0)
        # What doesn't fit counts towards "all others", so the list always adds up to 1.
        most_rows, most_columns = max(3, int(body.height() / MIN_ROW)), max(1, int(area.width() / MIN_COLUMN))
        listed = candidates(scene.run, scene.choice, min(scene.display.top_k, most_rows * most_columns - 1))
        columns = -(-len(listed) // most_rows)
        rows = -(-len(listed) // columns)
        width = (area.width() - 24 * (columns - 1)) / columns
        height = min(MAX_ROW * max(1, width / 500), body.height() / rows)
        size = canvas.label_size(int(max(12, min(15 + (5 if width > 600 else 0), height * 0.6))))
        names = max(text_width(tr("all others"), 12), *(text_width(each.label, size, True) for each in listed))
        names = min(max(names, min(width * 0.22, 110)), width * 0.36) + 12
        for index, candidate in enumerate(listed):
            x, y = body.left() + index // rows * (width + 24), body.top() + index % rows * height
            values = [candidate.probability, *([candidate.draw_probability] if sampled else [])]
            self._draw_row(canvas, QRectF(x, y, width, height), names, size, scene, candidate, values)
            if sampled and index % rows == 0:
                half = (width - names - self._link(scene, width)[1]) / 2
                for place, heading in enumerate([tr("the model"), tr("drawn from")]):
                    canvas.text(
                        x + names + place * half, area.top() + 8, heading, canvas.colors.muted, 11, fit=half - 4
                    )

    def _draw_filters(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        stages, body = self.feed.computed.filtering(scene), area.adjusted(0, HEADING, 0, 0)
        listed = candidates(scene.run, scene.choice, min(scene.display.top_k, max(2, int(body.height() / MIN_ROW) - 1)))
        height = min(MAX_ROW * 1.3, body.height() / len(listed))
        size = canvas.label_size(int(max(12, min(17 if len(stages) < 5 else 14, height * 0.6))))
        names = (
            min(150, max(text_width(tr("all others"), 12), *(text_width(each.label, size, True) for each in listed)))
            + 14
        )
        link = self._link(scene, area.width())[1]
        draw_headings(canvas, area.adjusted(names, 0, -link, 0), scene, stages)
        for index, (candidate, *values) in enumerate(zip(listed, *(chances(stage, listed) for stage in stages))):
            row = QRectF(body.left(), body.top() + index * height, body.width(), height)
            self._draw_row(canvas, row, names, size, scene, candidate, values)

    def _draw_row(
        self,
        canvas: Canvas,
        row: QRectF,
        names: float,
        size: int,
        scene: Scene,
        candidate: Candidate,
        values: Sequence[float | None],
    ) -> None:
        colors, y, token = canvas.colors, row.center().y(), candidate.token
        chosen, right = token == scene.choice.token, row.left() + names - 12
        canvas.part("candidates", row)
        if chosen:
            canvas.part("chosen", row.adjusted(0, 3, 0, -3))
        if token is None:
            canvas.text(right, y, tr("all others"), colors.muted, 12, align="right", fit=names - 10)
        else:
            gloss = _gloss(scene, candidate) if row.height() >= size + 15 else ""
            if gloss := first_that_fits([gloss, ""], 11, names - 11):
                canvas.text(right, y + size / 2 + 1, gloss, colors.muted, 11, align="right")
            up = 6 if gloss else 0
            canvas.text(right, y - up, candidate.label, None, size, bold=chosen, align="right", fit=names - 11)
            tip = tr("“{token}” (id {id}): probability {p}").format(
                token=candidate.label, id=token, p=f"{candidate.probability:.4g}"
            )
            canvas.spot(row, tip, click=self.asks(Take(token, scene.step)))
        if self.in_card:
            row = self._offer_why(canvas, row, scene, candidate)
        width = (row.width() - names) / len(values)
        digits = min(size - 1, 12 if len(values) > 1 and width < 200 else 99)
        figure, thickness = text_width("<0.000", digits, True) + 8, min(row.height() * 0.68, row.height() - 5)
        tone = colors.predict if chosen else colors.hatch if token is None else mix(colors.card, colors.predict, 0.5)
        for place, value in enumerate(values):
            if value is not None:
                x, gap = row.left() + names + place * width, (max(8, width * 0.12) if place < len(values) - 1 else 0)
                canvas.bar(QRectF(x, y - thickness / 2, width - figure - gap, thickness), value, tone)
                text = tr("cut") if place and value == 0 else wording.probability(value)
                canvas.text(
                    x + width - gap - 1,
                    y,
                    text,
                    colors.ink if value else colors.muted,
                    digits,
                    bold=chosen,
                    align="right",
                )

    def _link(self, scene: Scene, width: float) -> tuple[str, float]:
        """Its text, and the room that it takes from a row of this width."""
        text = tr("why?") if scene.step.draw_probabilities is None or width > 320 else "?"
        return text, text_width(text, 11) + 6 if self.in_card else 0

    def _offer_why(self, canvas: Canvas, row: QRectF, scene: Scene, candidate: Candidate) -> QRectF:
        """A link at the row's end. Returns the rest of the row."""
        text, width = self._link(scene, row.width())
        if (token := candidate.token) is not None:
            chosen = token == scene.choice.token
            canvas.text(row.right(), row.center().y(), text, canvas.colors.predict, 11, align="right")
            tip = tr("Why “{token}”?") if chosen else tr("Why “{token}”, and not “{other}”?")
            link = QRectF(row.right() - width, row.top(), width, row.height())
            ask = self.asks(AskWhy(scene.index, None if chosen else token))
            canvas.lazy_spots.append([Spot(link, tip.format(token=scene.predicted, other=candidate.label), click=ask)])
        return row.adjusted(0, 0, -width, 0)

    def table(self, scene: Scene) -> Table:
        listed = candidates(scene.run, scene.choice, scene.display.top_k)
        rows = [[each.label or "all others", each.token, each.probability, each.draw_probability] for each in listed]
        filtered = scene.run.checkpoint.has_weights and active_filters(scene.run.settings)
        stages = self.feed.computed.filtering(scene)[1:] if filtered else []
        rows = [[*row, *more] for row, *more in zip(rows, *(chances(stage, listed) for stage in stages))]
        names = ["token", "id", "probability", "after temperature and cut-offs"]
        return [[*names, *(f"after {stage.name}" for stage in stages)], *rows]
