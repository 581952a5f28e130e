"""Why a view may have nothing to draw. It then shows the reason instead."""

from collections.abc import Callable
from typing import Any

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.transformer.tap import Kind
from .scene import Scene


class NotReady(AttnscopeError):
    """The message goes in all of the view, or in just the rectangle `area`. An `offer` is a button under it."""

    def __init__(self, message: str, area: Any = None, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        super().__init__(message)
        self.area, self.offer = area, offer


def require_kind(scene: Scene, kind: Kind) -> None:
    if kind not in scene.heads:
        if scene.run.checkpoint.traits.decoder_only:
            raise NotReady(tr("This model has no encoder. It reads its prompt through self-attention alone."))
        raise NotReady(tr("This model has no attention of this kind."))


def require_revealed(scene: Scene) -> None:
    if scene.concealed:
        raise NotReady(tr("What comes next? Step to reveal it."))


def require_not_guessing(scene: Scene) -> None:
    if scene.display.guess:
        raise NotReady(tr("This would give the answers away. Turn off “Guess the next token” to see it."))


def whole_output(scene: Scene) -> list[int]:
    """The hypothesis's tokens, for a view that shows them all."""
    require_not_guessing(scene)
    if scene.hypothesis.growing:
        raise NotReady(tr("Decoding…"))
    return [choice.token for choice in scene.hypothesis.path]
