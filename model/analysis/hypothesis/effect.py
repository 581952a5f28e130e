"""What a what-if did: the original output beside the new one, and the numbers behind the symptom."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
import torch

from ...checkpoint.settings import WHAT_IFS, Settings
from ...decoding.decoder import Decoder
from ...decoding.passes import forward
from ...decoding.recording import AttentionRecorder
from ...decoding.run import Choice, Run
from ...decoding.what_if import what_if_tap
from ...transformer.tap import chain
from .hypothesis import Hypothesis


@dataclass(frozen=True)
class ReferencePass:
    """One model's pass over the reference: the given target or, without one, the original output."""

    probabilities: list[float]  # of each reference token
    loss: float
    sharpness: float  # the largest weight in a row, on average over all decoder heads
    on_future: float  # the self-attention weight on later positions, on average
    on_past: float


@dataclass(frozen=True)
class Effect:
    original: Hypothesis
    changed: Hypothesis
    reference: tuple[str, ...]  # its labels
    before: ReferencePass
    after: ReferencePass
    diverges_at: int | None  # the index of the first token that differs


def effect_of(run: Run, tip: Choice) -> Generator[None, None, Effect]:
    sound = replace(run.settings, **WHAT_IFS)
    original, changed = Hypothesis(run, run.path[-1]), Hypothesis(run, tip)
    if run.settings.what_ifs:
        original = yield from _generate(run, sound)
    reference = original
    if run.settings.target is not None:  # under a target every output is the same, so both generate freely too
        reference = Hypothesis(run, run.path[-1])
        if tip is run.path[-1]:
            changed = yield from _generate(run, run.settings)
    before = _read(run, reference, sound)
    yield
    tokens = [[choice.token for choice in hypothesis.path] for hypothesis in (original, changed)]
    different = (index for index, pair in enumerate(zip_longest(*tokens)) if pair[0] != pair[1])
    labels = reference.labels[reference.prompt + 1 :]
    return Effect(original, changed, labels, before, _read(run, reference, run.settings), next(different, None))


def _generate(run: Run, settings: Settings) -> Generator[None, None, Hypothesis]:
    decoder = Decoder.start(run.checkpoint, run.typed, replace(settings, target=None))
    while decoder.advance():
        yield
    return Hypothesis(decoder.run, decoder.run.path[-1])


def _read(run: Run, reference: Hypothesis, settings: Settings) -> ReferencePass:
    tokens, recorder = [choice.token for choice in reference.path], AttentionRecorder()
    tap = chain(what_if_tap(run.checkpoint.model, settings), recorder)
    logits = forward(run.checkpoint, run.source.ids, [*run.lead, *tokens[:-1]], tap)[-len(tokens) :]
    own = logits.log_softmax(-1)[range(len(tokens)), tokens]
    weights = torch.cat(recorder.of("self"))  # (L, H, T, T)
    peaks = [float(each.amax(-1).mean()) for each in recorder.of("self") + recorder.of("cross")]
    future, past = (float(part.sum(-1).mean()) for part in (weights.triu(1), weights.tril(-1)))
    return ReferencePass(own.exp().tolist(), float(-own.mean()), float(np.mean(peaks)), future, past)
