"""The decoding loop: the stepper predicts, the strategy chooses, and the choice is fed back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch

from .checkpoint import Checkpoint
from .errors import AttnscopeError
from .run import Choice, Fate, Run, Search, Step
from .settings import Settings
from .stepper import Stepper
from .strategies import Strategy, fate_of, make_strategy
from .tokens import Sentence

BATCH_TOKENS = 2048  # source tokens times beams that `translate` decodes at once


def decode(checkpoint: Checkpoint, text: str, **options: Any) -> Run:
    """Decode `text` to the end. The keywords are the command line's options, such as `strategy` and `top_k`."""
    decoder = Decoder.start(checkpoint, text, Settings(**options))
    while decoder.advance():
        pass
    return decoder.run


class Decoder:
    """Grows a run one round at a time, so that the caller can stop, or do something else, in between."""

    def __init__(self, run: Run, stepper: Stepper | None = None) -> None:
        self.run = run
        self._stepper = stepper or Stepper(run.checkpoint, [run.source])
        self._unfinished: list[Strategy] = []

    @classmethod
    def start(cls, checkpoint: Checkpoint, text: str, settings: Settings) -> "Decoder":
        source, settings = prepare(checkpoint, text, settings)
        stepper = Stepper(checkpoint, [source])
        decoder = cls(Run(checkpoint, source, settings, stepper.cross_cache.nbytes), stepper)
        decoder._begin(None)
        return decoder

    def advance(self) -> bool:
        """Decode one more round of the newest unfinished search. False once there is none left."""
        if self._unfinished:
            strategy = self._unfinished.pop()
            strategy.advance(*self._stepper.step([strategy.live])[0])
            if strategy.live:
                self._unfinished.append(strategy)
        return bool(self._unfinished)

    def take(self, step: Step, token: int) -> Search:
        """Branch: take one of `step`'s listed tokens, whatever the strategy chose, and let it go on from there."""
        listed = dict(zip(step.record.top_ids.tolist(), step.record.top_log_probabilities.tolist()))
        listed |= {choice.token: choice.log_probability for choice in step.choices}
        if token not in listed:
            raise AttnscopeError(f"Token {token} is not among the candidates of step {step.number}.")
        fate = fate_of(step, token, self.run.checkpoint.vocabulary.end_id, self.run.settings)
        choice = Choice(step, token, listed[token], fate, by_user=True)
        step.choices.append(choice)
        return self._begin(choice)

    def _begin(self, origin: Choice | None) -> Search:
        strategy = make_strategy(self.run.settings, self.run.checkpoint.vocabulary.end_id, origin)
        if origin is None or origin.fate is Fate.KEPT:
            self._unfinished.append(strategy)
        else:
            strategy.search.done = True
        self.run.searches.append(strategy.search)
        return strategy.search


def prepare(checkpoint: Checkpoint, text: str, settings: Settings) -> tuple[Sentence, Settings]:
    """The source as the model reads it, and settings that stay within the model's positions."""
    source = checkpoint.read(settings.with_prefix(text) if text.strip() else "")
    limit = checkpoint.model.config.max_positions
    return source, replace(settings, max_steps=min(settings.max_steps, limit))


@torch.inference_mode()
def translate(checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> Iterator[dict[int, str]]:
    """Decode many sources, batched by length. Yields each batch's outputs, keyed by the source's index."""
    rows = settings.beams if settings.strategy == "beam" else 1
    waiting = sorted(range(len(sources)), key=lambda index: -len(sources[index].ids))
    while waiting:
        size = max(1, BATCH_TOKENS // (rows * max(16, len(sources[waiting[0]].ids))))
        batch, waiting = waiting[:size], waiting[size:]
        stepper = Stepper(checkpoint, [sources[index] for index in batch])
        strategies = active = [make_strategy(settings, checkpoint.vocabulary.end_id) for _ in batch]
        while active:
            for strategy, prediction in zip(active, stepper.step([strategy.live for strategy in active])):
                strategy.advance(*prediction)
            going_on = [index for index, strategy in enumerate(active) if strategy.live]
            if 0 < len(going_on) < len(active):
                stepper.keep_sources(going_on)
            active = [active[index] for index in going_on]
        yield {
            index: checkpoint.vocabulary.text([choice.token for choice in best.path()])
            for index, strategy in zip(batch, strategies)
            if (best := strategy.search.best)
        }
