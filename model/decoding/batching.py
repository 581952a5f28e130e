"""Decoding many sources at once, for scores and previews."""

from collections.abc import Iterator, Sequence

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import Settings
from ..support.errors import AttnscopeError
from ..support.language import tr
from .decoder import prepare
from .rules import Rules
from .run import Choice
from .stepper import CachedStepper, UnrecordedStepper, uses_cache
from .strategies import make_strategy

BATCH_TOKENS = 2048  # source tokens times beams that `translate` decodes at once


def translate(checkpoint: Checkpoint, texts: Sequence[str], settings: Settings) -> Iterator[dict[int, list[Choice]]]:
    """Decode many sources, batched by length. After each step, yields the winning paths of those that it ended.

    They are keyed by the text's index. Most steps end none, and yield all the same, so that the caller can give way.
    """
    prepared = []
    for number, text in enumerate(texts, 1):
        try:
            prepared.append(prepare(checkpoint, text, settings))
        except AttnscopeError as error:
            raise AttnscopeError(tr("Sentence {number:,}: {error}").format(number=number, error=error)) from error
    rows = settings.beams if settings.strategy == "beam" else 1
    kind = CachedStepper if uses_cache(checkpoint, settings) else UnrecordedStepper
    batched = kind is CachedStepper and not checkpoint.traits.decoder_only
    waiting = sorted(range(len(texts)), key=lambda index: len(prepared[index][0].ids))
    while waiting:
        size = BATCH_TOKENS // (rows * max(16, len(prepared[waiting[-1]][0].ids))) if batched else 1
        batch = [waiting.pop() for _ in range(min(len(waiting), max(1, size)))]
        stepper = kind(checkpoint, [prepared[index][0] for index in batch], settings)
        active = {index: make_strategy(Rules(checkpoint, *prepared[index])) for index in batch}
        while active:
            for strategy, prediction in zip(active.values(), stepper.step([each.live for each in active.values()])):
                strategy.advance(*prediction)
            going_on = [place for place, strategy in enumerate(active.values()) if strategy.live]
            if isinstance(stepper, CachedStepper) and 0 < len(going_on) < len(active):
                stepper.keep_sources(going_on)
            yield {index: best.path() for index, each in active.items() if not each.live and (best := each.search.best)}
            active = {index: strategy for index, strategy in active.items() if strategy.live}
