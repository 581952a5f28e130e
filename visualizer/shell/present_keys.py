"""The projector's list of keys."""

from PySide6.QtCore import QRectF

from ...model.support.language import mark, tr
from ..drawing.canvas import Canvas
from ..projector.screens import KEYS
from ..state.scene import Scene
from ..views.view import View
from .keys import PRESENTING_KEYS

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
