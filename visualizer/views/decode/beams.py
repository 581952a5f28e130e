"""The hypotheses that are alive at the selected step."""

from PySide6.QtCore import QRectF

from ....model.decoding.run import Fate
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.glosses import GLOSS_LINE, GLOSS_SIZE, glosser
from ...drawing.text import elide, text_width
from ...state.intents import Select
from ...state.scene import Scene
from ...state.selection import alternatives
from ...style import wording
from ..view import View

LEAST_WIDTH = 190


class BeamsView(View):
    fixed_height = 30

    def title(self) -> str:
        return tr("Live hypotheses")

    def extra_height(self, scene: Scene) -> float:
        return GLOSS_LINE if glosser(scene) else 0

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, y = canvas.colors, area.center().y() - self.extra_height(scene) / 2
        peers = [] if scene.concealed else alternatives(scene)
        name = tr("Beams ↑↓") if scene.run.settings.strategy == "beam" else tr("Paths ↑↓")
        left = area.left() + canvas.text(area.left() + 2, y, name, colors.muted, 12) + 14
        fit = max(1, int((area.right() - left) / LEAST_WIDTH))
        first = peers.index(scene.choice) // fit * fit if peers else 0
        shown = peers[first : first + fit]
        more = f"{first + 1}–{first + len(shown)} / {len(peers)}" if len(peers) > fit else ""
        right = area.right() - canvas.text(area.right(), y, more, colors.muted, 12, align="right") - (8 if more else 0)
        width = min(520.0, (right - left + 6) / max(1, len(shown)))
        for index, choice in enumerate(shown):
            rect, selected = (
                QRectF(left + index * width, area.top() + 1, width - 6, area.height() - 2),
                choice is scene.choice,
            )
            canvas.box(rect, colors.card if selected else colors.well, colors.ink if selected else None, 6, 1.5)
            note = wording.number(choice.total)
            if choice.fate is not Fate.KEPT or choice.by_user:
                note = f"{wording.fate(choice)}  {note}"
            room = rect.width() - 26 - text_width(note, 12)
            text = " ".join(scene.run.text_of(choice.path())[-200:].split()) or scene.run.label(choice.token)
            canvas.text(rect.left() + 9, y, elide(text, 14, False, int(room), keep_end=True), None, 14)
            if of_output := glosser(scene):
                line = of_output.line(scene.run.labels_of(choice.path())[-60:])
                line = elide(line, GLOSS_SIZE, False, int(rect.width() - 18), keep_end=True)
                canvas.text(rect.left() + 9, y + GLOSS_LINE, line, colors.muted, GLOSS_SIZE)
            canvas.text(rect.right() - 8, y, note, colors.muted, 12, align="right")
            tip = text + "\n" + tr("Total log-probability {total}").format(total=wording.number(choice.total, 3))
            canvas.spot(rect, tip, click=self.asks(Select(choice)))
