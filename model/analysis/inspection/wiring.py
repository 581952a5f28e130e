"""Experiments on a model's wiring: change one input, and see what moves. They need no training to work."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...checkpoint.tokens import is_special
from ...decoding.passes import forward
from ...decoding.recording import AttentionRecorder
from ...decoding.run import Floats
from ...probe.network import Probe
from ...support.errors import AttnscopeError
from ...support.remark import Remark, remark
from ...transformer.tap import Tap, chain, untapped
from ..hypothesis.heads import best_head
from ..hypothesis.maps import Head
from .corpus import Corpus, Item, Link
from .findings import Finding
from .made_up import ordinary_tokens
from .symptoms import wrong_axes

TRIAL_TOKENS = 7
ROUNDING = 1e-5  # a log-probability that moves by less has not moved


class Trial:
    """One source, and a short run of varied tokens for the decoder to read after it."""

    def __init__(self, corpus: Corpus, item: Item) -> None:
        self.corpus, self.item = corpus, item
        checkpoint = corpus.checkpoint
        self._ordinary = ordinary_tokens(checkpoint.vocabulary)
        self._random = random.Random(item.text)
        self.lead = checkpoint.lead(item.source)
        count = min(TRIAL_TOKENS, checkpoint.room(item.source) - 1)
        # A faulty model's own output may be empty, or one token over and over.
        known = (token for token in item.tokens[:-1] if token != checkpoint.vocabulary.unknown_id)
        self.tokens = list(dict.fromkeys(known))[:count]
        while len(self.tokens) < count:
            self.tokens.append(self.other_than(*self.tokens[-3:]))

    def other_than(self, *tokens: int) -> int:
        return self._random.choice([each for each in self._ordinary if each not in tokens] or self._ordinary)

    def run(self, source: Sequence[int] = (), tokens: Sequence[int] = (), tap: Tap = untapped) -> Tensor:
        """Log-probabilities at each step (steps, V), with another source or other tokens if they are given."""
        corpus, read = self.corpus, [*self.lead, *(tokens or self.tokens)]
        logits = forward(corpus.checkpoint, source or self.item.source.ids, read, chain(corpus.tap(), tap))
        return logits[len(self.lead) - 1 :].float().log_softmax(-1).clamp(min=-1e4).cpu()

    def link(self, step: int, head: Head | None = None, tokens: Sequence[int] = ()) -> Link:
        """To these tokens, or the trial's own, if the model can be made to follow them, and else to its output."""
        checkpoint = self.corpus.checkpoint
        try:
            target = checkpoint.read_target(checkpoint.vocabulary.text(tokens or self.tokens), self.item.source)
        except AttnscopeError:
            return Link(self.item.text, None, len(self.item.output), head)
        return Link(self.item.text, target.text, max(1, min(step, len(target.ids))), head)


def _moved(a: Tensor, b: Tensor) -> Tensor:
    """For each step, the largest change of any log-probability."""
    return (a - b).abs().amax(dim=-1).nan_to_num(0)


def _shifted(a: Tensor, b: Tensor) -> Tensor:
    """For each step, the share of the probability that went to other tokens."""
    return (a.exp() - b.exp()).abs().sum(dim=-1).nan_to_num(0) / 2


def future_leak(trial: Trial) -> Finding | None:
    before = trial.run(tap=(recorder := AttentionRecorder()))
    noise = float(_moved(before, trial.run()).max())
    moved, step, changed = 0.0, 1, 0
    for index, token in enumerate(trial.tokens):  # step n reads token n − 1, counting both from 1
        tokens = [*trial.tokens[:index], trial.other_than(token), *trial.tokens[index + 1 :]]
        earlier = _moved(before, trial.run(tokens=tokens))[: index + 1]
        if earlier.max() > moved:
            moved, step, changed = float(earlier.max()), int(earlier.argmax()) + 1, index + 1

    own = recorder.stacked().get("self", np.zeros((1, 1, 1, 1, 1), np.float32))[0]
    ahead = np.triu(np.nan_to_num(own), 1).sum(axis=-1).mean(axis=-1)  # (layers, heads)
    layers = np.flatnonzero(ahead.any(axis=1)).tolist()
    if moved > ROUNDING + 4 * noise:
        evidence = remark("earlier step moved", changed=changed, step=step, moved=moved, layers=layers)
    elif before.isnan().any() and ahead.any():  # a row that is masked whole gives NaN, which hides any movement
        evidence = remark("weight on later tokens", share=float(ahead.max()), layers=layers)
    else:
        return None
    link = trial.link(step, Head("self", *best_head(ahead)) if layers else None)
    # One over the queries mixes positions. One over the heads gives masked cells an equal share.
    axes = wrong_axes(trial.corpus.checkpoint.traits)
    if any("self" in kinds or (axis == "queries" and "cross" in kinds and not layers) for axis, kinds in axes.items()):
        return Finding("future-leak", evidence, link, "softmax-axis")
    return Finding("future-leak", evidence, link, _mask_fault(own[layers[0]]) if layers else "elsewhere")


def _mask_fault(weights: Floats) -> str:
    """Which fault lets one layer's heads (H, T, T) weigh later tokens."""
    weights = np.nan_to_num(weights)
    # A row that is masked whole comes out even. A faulty mask may do that to the first row or the last.
    if not np.tril(weights, -1)[:, :-1].any():
        return "inverted"
    if not np.triu(weights, 2)[:, 1:].any():
        return "off-by-one"
    later = np.triu(np.ones(weights.shape[1:], bool), 1)
    even_later = np.allclose(weights[:, later], np.broadcast_to(weights[..., -1:], weights.shape)[:, later], 1e-4, 0)
    return "zero" if even_later and not np.allclose(weights, weights[..., -1:], 1e-4, 0) else "missing"


def ignores_source(trials: Sequence[Trial], untrained: bool) -> Finding | None:
    corpus = trials[0].corpus
    if corpus.checkpoint.traits.decoder_only:
        return None
    ordinary, generator = ordinary_tokens(corpus.checkpoint.source_vocabulary), random.Random(0)
    moved, shifted, sure = [], [], []
    for trial in trials:
        source = trial.item.source
        swapped = [
            token if is_special(label) and "unk" not in label.lower() else generator.choice(ordinary)
            for token, label in zip(source.ids, source.labels)
        ]
        before, after = trial.run(), trial.run(source=swapped)
        if tuple(swapped) != source.ids and not before.isnan().any():
            moved.append(float(_moved(before, after).max()))
            shifted.append(float(_shifted(before, after).max()))
            sure.append(float(before.max().exp()))
    if moved and max(moved) <= ROUNDING:
        variant, evidence = "unwired", remark("source moved nothing", count=len(moved))
    # If unlikely tokens move a lot, the source is read, and something else drowns it out.
    elif moved and max(shifted) < 0.1 and max(moved) < 4 and np.mean(sure) > 0.5 and not untrained:
        variant, evidence = "unused", remark("source moved little", count=len(moved), share=max(shifted))
    else:
        return None
    head = Head("cross", None, None) if "cross" in corpus.checkpoint.traits.heads else None
    return Finding("ignores-source", evidence, Link(trials[0].item.text, None, 1, head), variant)


def labels_not_shifted(trials: Sequence[Trial]) -> Finding | None:
    chances = torch.cat([each.run()[range(1, len(each.tokens) + 1), each.tokens].exp() for each in trials])
    echoes = int((chances > 0.5).sum())
    if echoes <= 0.6 * len(chances):
        return None
    link = trials[0].link(int(chances[: len(trials[0].tokens)].argmax()) + 2)
    return Finding("labels-not-shifted", remark("echoes", echoes=echoes, count=len(chances)), link)


def padding_matters(trial: Trial, notes: list[Remark]) -> Finding | None:
    """Pads an adapter's source. It is given no mask, so only a module that makes its own can be held to one."""
    checkpoint, source = trial.corpus.checkpoint, trial.item.source.ids
    count = min(4, checkpoint.traits.max_source - len(source))
    if not isinstance(checkpoint.model, Probe) or checkpoint.traits.decoder_only:  # other masks are not the user's
        return None
    if count < 1 or (pad_id := checkpoint.source_vocabulary.pad_id) < 0:
        notes.append(remark("padding unchecked"))
        return None
    recorder = AttentionRecorder()
    try:
        after = trial.run([*source, *[pad_id] * count], tap=recorder)
    except AttnscopeError:  # the user's module may take no longer source
        return None
    moved = _moved(trial.run(), after)
    on_padding = {  # (layers, heads)
        kind: weights[0, :, :, : len(source) if kind == "encoder" else None, len(source) :].sum(axis=-1).mean(axis=-1)
        for kind, weights in recorder.stacked().items()
        if kind != "self"
    }
    # A longer source changes the rounding, which is coarse in half precision. Weight on the padding is surer evidence.
    if moved.max() < (1e-3 if any(each.any() for each in on_padding.values()) else 0.25):
        return None
    step = int(moved.argmax()) + 1
    evidence = remark("padding moved", count=count, moved=float(moved.max()), step=step)
    if all(each.any(axis=1).all() for each in on_padding.values()):
        notes.append(remark("padding unmasked", evidence=evidence))
        return None
    unmasked: Any = next((kind for kind, each in on_padding.items() if each.any()), None)
    link = trial.link(step, Head(unmasked, *best_head(on_padding[unmasked])) if unmasked else None)
    return Finding("padding-matters", evidence, link, unmasked or "")
