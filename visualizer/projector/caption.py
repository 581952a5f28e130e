"""The words under the projector's views."""

from collections.abc import Callable

from PySide6.QtCore import QRectF

from ...model.support.language import tr
from ..control.workspace import Workspace
from ..drawing.canvas import Canvas
from ..drawing.glosses import glosser
from ..drawing.text import elide, first_that_fits, text_width, wrap
from ..lessons.player import LessonPlayer
from ..state.intents import BackToCard, ShowControls
from ..state.scene import Scene
from ..style import wording
from ..style.captions import caption
from ..style.models import MISTAKE_NAMES, run_subject
from ..views.view import View

MOST_LINES = 8  # in full size; more words get smaller type


class CaptionView(View):
    """The lesson card's words, or else a sentence on the view. Under it: the model, any what-if, and where we are."""

    fixed_height = 90

    def __init__(self, work: Workspace, player: LessonPlayer, screen: Callable[[], str]) -> None:
        super().__init__(work.session.feed)
        self._player, self._live, self._screen = player, work.training, screen
        player.changed.connect(self._outdate)
        self._live.changed.connect(self.update)

    def extra_height(self, scene: Scene) -> float:
        """A card with much to say takes room from the view."""
        words = self._player.words() if self._player.lesson else ""
        lines = len(wrap(words, 15, max(1, int(self.width() / self.look.scale) - 28)))
        return max(0, min(lines, MOST_LINES) - 3) * 15 * 1.35

    def title(self) -> str:
        return tr("Caption")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, player = canvas.colors, self._player
        canvas.fill(QRectF(area.left(), area.top(), area.width(), 1), colors.border)
        area = area.adjusted(14, 4, -14, -2)
        on_card = bool(player.lesson and not player.wandered)
        words = player.words() if on_card else caption(self._screen(), scene)
        canvas.paragraph(
            area.adjusted(0, 0, 0, -21), words, size=15 if on_card or area.width() < 700 else 17, middle=True
        )

        y, x, right = area.bottom() - 10, area.left(), area.right()
        model, changes = self.subject(scene)
        x = self._plate(canvas, x, y, elide(model, 12, True, 170)).right() + 10
        if player.wandered:
            back = tr("Back to the card (Page Up)")
            rect = self._plate(canvas, right - text_width(back, 12, True) - 12, y, back)
            canvas.spot(rect, click=self.asks(BackToCard()))
            right = rect.left() - 10
        if changes:
            x += canvas.text(x, y, changes, colors.what_if, 12, bold=True, fit=right - x) + 12
        for text in [player.heading() if on_card else "", *self.asides(scene)]:
            if text := first_that_fits([text, ""], 12, right - x):
                x += canvas.text(x, y, text, colors.muted, 12) + 16
        if self.interactive and (width := text_width(hint := tr("S controls  ·  ? keys"), 11)) <= right - x:
            canvas.text(right, y, hint, colors.muted, 11, align="right")
            canvas.spot(QRectF(right - width, y - 10, width, 20), click=self.asks(ShowControls()))

    def asides(self, scene: Scene) -> list[str]:
        glossed = glosser(scene) or glosser(scene, source=True)
        return [wording.notes_line(scene), tr("glosses are automatic") if glossed else ""]

    def subject(self, scene: Scene) -> tuple[str, str]:
        """The model on screen, and what has been done to it."""
        if self._screen().startswith("train"):
            plan = self._live.plan or self._live.draft
            return tr("new model: {task}").format(task=plan.name), tr(
                MISTAKE_NAMES[plan.mistake]
            ) if plan.mistake else ""
        return run_subject(scene.run), wording.changes_line(scene)

    def _plate(self, canvas: Canvas, x: float, y: float, text: str) -> QRectF:
        rect = QRectF(x, y - 9, text_width(text, 12, True) + 12, 18)
        canvas.box(rect, canvas.colors.well, radius=4)
        canvas.text(x + 6, y, text, None, 12, bold=True)
        return rect
