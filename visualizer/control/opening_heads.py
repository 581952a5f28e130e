"""One sentence is a thin basis for picking heads, so the checkpoint's examples improve on it in the background."""

from functools import partial

from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inspection.survey import refine_heads
from ...model.transformer.tap import Kind
from ..state import navigation
from .feed import SceneFeed
from .worker import Priority, Worker


def refine_opening_heads(worker: Worker, feed: SceneFeed, *, wanted: bool) -> None:
    worker.cancel("heads")
    if not (wanted and feed.scene):
        return
    checkpoint, first_guess = feed.scene.run.checkpoint, feed.scene.heads
    reading = feed.scene.run.settings.reading

    def receive(picked: dict[Kind, tuple[int, int]]) -> None:
        for kind, place in picked.items():
            if feed.scene and feed.scene.run.checkpoint is checkpoint and feed.scene.heads[kind] == first_guess[kind]:
                feed.move(navigation.with_head, Head(kind, *place))

    if checkpoint.has_weights and checkpoint.about.self_head is None:
        work = partial(refine_heads, checkpoint, checkpoint.settings(**reading))
        worker.submit("heads", work, receive, lambda _: None, priority=Priority.BACKGROUND)
