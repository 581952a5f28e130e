"""What the projector shows beside the views: the caption, and the keys."""

from PySide6.QtCore import QRectF

from ...model.support.language import mark, tr
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas
from ..drawing.glosses import glosser
from ..drawing.text import elide, first_that_fits, text_width
from ..lessons.player import LessonPlayer
from ..state.scene import Scene
from ..style import wording
from ..views.view import View
from .keys import PRESENTING_KEYS


class CaptionView(View):
    """The lesson card's words or, without a lesson, the account of the step."""

    fixed_height = 86

    def __init__(self, feed: SceneFeed, player: LessonPlayer) -> None:
        super().__init__(feed)
        self._player = player

    def title(self) -> str:
        return tr("Caption")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, player = canvas.colors, self._player
        canvas.fill(QRectF(area.left(), area.top(), area.width(), 1), colors.border)
        area = area.adjusted(14, 4, -14, -2)
        words = player.words() if player.lesson and not player.wandered else wording.account(scene)
        canvas.paragraph(area.adjusted(0, 0, 0, -17), words, size=15 if player.lesson else 17, middle=True)
        y = area.bottom() - 8
        right = area.right() - canvas.text(area.right(), y, tr("? keys"), colors.muted, 11, align="right") - 14
        if text := wording.changes_line(scene):
            right -= (
                canvas.text(right, y, text, colors.what_if, 12, bold=True, align="right", fit=right - area.left()) + 14
            )
        if (notes := wording.notes_line(scene)) and text_width(notes, 12) < right - area.left():
            right -= canvas.text(right, y, notes, colors.ink, 12, align="right") + 14
        if glosser(scene) or glosser(scene, source=True):
            text = first_that_fits([tr("glosses are automatic"), ""], 11, right - area.left())
            right -= canvas.text(right, y, text, colors.muted, 11, align="right") + 14
        heading = player.heading()
        if player.wandered:
            heading = tr("You have left this card. Page Down goes on with the lesson.")
        if not heading:
            heading = elide(" ".join(scene.run.typed[:200].split()), 12, False, max(0, int(right - area.left())))
        canvas.text(area.left(), y, first_that_fits([heading, ""], 12, right - area.left()), colors.muted, 12)


class KeysView(View):
    needs_scene = False

    def title(self) -> str:
        return tr("Keys")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        layouts = [(key, name) for key, (name, _) in LAYOUTS.items()]
        for left, indent, width, keys in [(0, 128, 0.66, PRESENTING_KEYS), (0.68, 22, 0.32, layouts)]:
            x, pitch = area.left() + left * area.width(), area.height() / max(len(PRESENTING_KEYS), len(layouts))
            for index, (key, text) in enumerate(keys):
                y = area.top() + (index + 0.5) * pitch
                canvas.text(x, y, key, None, 14, bold=True, fit=indent - 4)
                canvas.text(x + indent, y, tr(text), None, 14, fit=width * area.width() - indent)


# What each number key shows. The ribbon counts as a view.
LAYOUTS = {
    "1": (mark("sentence and next token"), ("ribbon", "next")),
    "2": (mark("self-attention"), ("self",)),
    "3": (mark("cross-attention"), ("cross",)),
    "4": (mark("both attentions"), ("self", "cross")),
    "5": (mark("KV cache"), ("cache",)),
    "6": (mark("search tree"), ("tree",)),
    "7": (mark("the walk"), ("inside",)),
    "8": (mark("all cross heads"), ("all-cross",)),
    "9": (mark("encoder self-attention"), ("encoder",)),
    "0": (mark("logit lens"), ("lens",)),
}
