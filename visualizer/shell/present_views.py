"""What the projector shows beside the views: the caption, and the keys."""

from collections.abc import Callable

from PySide6.QtCore import QRectF

from ...model.support.language import mark, tr
from ..drawing.canvas import Canvas
from ..drawing.glosses import glosser
from ..drawing.text import elide, first_that_fits, text_width
from ..pages.services import Services
from ..state.intents import BackToCard, ShowControls
from ..state.scene import Scene
from ..style import wording
from ..style.captions import caption
from ..style.models import MISTAKE_NAMES, checkpoint_name
from ..views.view import View
from .keys import PRESENTING_KEYS
from .screens import KEYS

SCREEN_NAMES = {
    "model": mark("the whole model"),
    "next": mark("sentence and next token"),
    "self": mark("self-attention"),
    "cross": mark("cross-attention"),
    "both": mark("both attentions"),
    "cache": mark("KV cache"),
    "tree": mark("search tree"),
    "inside": mark("the walk"),
    "all-cross": mark("all cross heads"),
    "encoder": mark("encoder self-attention"),
    "lens": mark("logit lens"),
}


class CaptionView(View):
    """The lesson card's words, or else a sentence on the view. Under it: the model, any what-if, and where we are."""

    fixed_height = 90

    def __init__(self, services: Services, screen: Callable[[], str]) -> None:
        super().__init__(services.work.session.feed)
        self._player, self._live, self._screen = services.player, services.work.training, screen
        self._player.changed.connect(self.update)
        self._live.changed.connect(self.update)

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
        model, changes = self._subject(scene)
        x = self._plate(canvas, x, y, elide(model, 12, True, 170)).right() + 10
        if player.wandered:
            back = tr("Back to the card (Page Up)")
            rect = self._plate(canvas, right - text_width(back, 12, True) - 12, y, back)
            canvas.spot(rect, click=self.asks(BackToCard()))
            right = rect.left() - 10
        if changes:
            x += canvas.text(x, y, changes, colors.what_if, 12, bold=True, fit=right - x) + 12
        glossed = glosser(scene) or glosser(scene, source=True)
        asides = [
            wording.notes_line(scene),
            player.heading() if on_card else "",
            tr("glosses are automatic") if glossed else "",
        ]
        for text in asides:
            if text := first_that_fits([text, ""], 12, right - x):
                x += canvas.text(x, y, text, colors.muted, 12) + 16
        if (width := text_width(hint := tr("S controls  ·  ? keys"), 11)) <= right - x:
            canvas.text(right, y, hint, colors.muted, 11, align="right")
            canvas.spot(QRectF(right - width, y - 10, width, 20), click=self.asks(ShowControls()))

    def _subject(self, scene: Scene) -> tuple[str, str]:
        """The model on screen, and what has been done to it."""
        if self._screen().startswith("train"):
            plan = self._live.plan or self._live.draft
            return tr("new model: {task}").format(task=plan.name), tr(
                MISTAKE_NAMES[plan.mistake]
            ) if plan.mistake else ""
        name, strategy = (
            checkpoint_name(scene.run.checkpoint.name, scene.run.checkpoint.weights),
            scene.run.settings.strategy,
        )
        return name + ("" if strategy == "greedy" else f" · {tr(wording.STRATEGIES[strategy])}"), wording.changes_line(
            scene
        )

    def _plate(self, canvas: Canvas, x: float, y: float, text: str) -> QRectF:
        rect = QRectF(x, y - 9, text_width(text, 12, True) + 12, 18)
        canvas.box(rect, canvas.colors.well, radius=4)
        canvas.text(x + 6, y, text, None, 12, bold=True)
        return rect


class KeysView(View):
    needs_scene = False

    def title(self) -> str:
        return tr("Keys")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        screens = [(key, SCREEN_NAMES[name]) for key, name in KEYS.items()]
        for left, indent, width, keys in [(0, 128, 0.66, PRESENTING_KEYS), (0.68, 22, 0.32, screens)]:
            x, pitch = area.left() + left * area.width(), area.height() / max(len(PRESENTING_KEYS), len(screens))
            for index, (key, text) in enumerate(keys):
                y = area.top() + (index + 0.5) * pitch
                canvas.text(x, y, key, None, 14, bold=True, fit=indent - 4)
                canvas.text(x + indent, y, tr(text), None, 14, fit=width * area.width() - indent)
