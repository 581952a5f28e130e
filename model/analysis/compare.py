"""What changed between two runs: where their outputs part, and how they differ along one and the same target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import torch
from torch import Tensor

from ..checkpoint.tokens import Vocabulary
from ..decoding.passes import forward
from ..decoding.recording import AttentionRecorder
from ..decoding.run import Floats, Run
from ..decoding.what_if import what_if_tap
from ..support.errors import AttnscopeError
from ..support.progress import Job
from ..support.remark import Remark, remark
from ..transformer.tap import Kind, chain
from .hypothesis.heatmaps import Heatmap, axis_of, mask_of
from .hypothesis.hypothesis import Hypothesis
from .hypothesis.maps import Head

TOP_TOKENS = 10


@dataclass(frozen=True)
class Side:
    """One run: its own output, and what it does when it is forced along the target."""

    name: str
    text: str
    diverges_at: int | None  # the step at which its own output leaves the other's; None if they are the same

    source_labels: tuple[str, ...]
    read_labels: tuple[str, ...]  # the decoder's positions, a prompt's included; the last of them are the steps
    target_labels: tuple[str, ...]  # one for each step
    target_probabilities: Floats  # (steps)
    top_labels: tuple[tuple[str, ...], ...]  # for each step, likeliest first
    top_probabilities: Floats  # (steps, TOP_TOKENS)
    other_probabilities: Floats | None  # what the other run gives those same tokens
    attention: dict[str, Floats]  # for each kind: (layers, heads, queries, keys)


@dataclass(frozen=True)
class Comparison:
    first: Side
    second: Side
    target: str
    divergence: Floats | None  # Jensen–Shannon, in bits, at each step: 0 for equal distributions, 1 for disjoint ones
    no_divergence: Remark | None  # why it is None
    differences: dict[Kind, Floats]  # second minus first: (layers, heads, queries, keys)
    no_difference: dict[Kind, Remark]  # why a kind that either has is not in `differences`


def same_tokens(a: Vocabulary, b: Vocabulary) -> bool:
    return a is b or (len(a) == len(b) and all(a.label(token) == b.label(token) for token in range(len(a))))


def first_divergence(first: Run, second: Run) -> tuple[int, int] | None:
    """The step of each run at which their outputs part. Different vocabularies are compared by their text."""
    if same_tokens(first.checkpoint.vocabulary, second.checkpoint.vocabulary):
        a, b = ([choice.token for choice in run.path] for run in (first, second))
        step = next((n for n, (x, y) in enumerate(zip(a, b), 1) if x != y), min(len(a), len(b)) + 1)
        return None if a == b else (min(step, len(a)), min(step, len(b)))
    if first.text == second.text:
        return None
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first.text, second.text)))

    def leaves(run: Run) -> int:
        path = run.path
        # A character that is split over tokens reads as U+FFFD until it is whole.
        texts = (run.text_of(path[:step]).rstrip("\ufffd") for step in range(1, len(path) + 1))
        return next((step for step, text in enumerate(texts, 1) if not shared.startswith(text)), len(path))

    return leaves(first), leaves(second)


def compare_runs(first: Run, second: Run, target: str | None = None) -> Job[Comparison]:
    """Compare two finished runs, each with its own what-ifs, along `target` or else the first's output."""
    runs = first, second
    shared = same_tokens(first.checkpoint.vocabulary, second.checkpoint.vocabulary)
    why = None if shared else remark("other output vocabulary")
    own = [[choice.token for choice in run.path] for run in runs]
    text = first.text if target is None else target
    tokens = [own[0] if target is None else first.checkpoint.read_target(target, first.source).ids] * 2
    if shared:
        tokens = [tokens[0][: min(run.checkpoint.room(run.source) for run in runs)]] * 2
    else:
        try:
            tokens[1] = second.checkpoint.read_target(text, second.source).ids
        except AttnscopeError as error:
            tokens[1] = own[1]
            why = remark("cannot follow", reason=str(error))
    yield 1, 4
    passes = []
    for run, followed in zip(runs, tokens):
        passes.append(_force(run, followed))
        yield 1 + len(passes), 4

    (p, first_maps), (q, second_maps) = passes
    if shared and p.shape != q.shape:  # T5 has unused output rows, and not always the same number
        width = max(p.shape[1], q.shape[1])
        p, q = (torch.nn.functional.pad(each, (0, width - each.shape[1])) for each in (p, q))
    steps = first_divergence(first, second) or (None, None)
    sides = (
        _side(first, steps[0], tokens[0], p, q if shared else None, first_maps),
        _side(second, steps[1], tokens[1], q, p if shared else None, second_maps),
    )
    kinds = first.checkpoint.traits.heads | second.checkpoint.traits.heads
    reasons: dict[Kind, Remark | None] = {kind: why or _mismatch(kind, runs, first_maps, second_maps) for kind in kinds}
    return Comparison(
        *sides,
        text,
        _jensen_shannon(p, q) if shared else None,
        why,
        {kind: second_maps[kind] - first_maps[kind] for kind, reason in reasons.items() if not reason},
        {kind: reason for kind, reason in reasons.items() if reason},
    )


def _force(run: Run, tokens: Sequence[int]) -> tuple[Tensor, dict[str, Floats]]:
    """Probabilities (steps, V), and all attention."""
    tap = chain(what_if_tap(run.checkpoint.model, run.settings), recorder := AttentionRecorder())
    logits = forward(run.checkpoint, run.source.ids, [*run.lead, *tokens[:-1]], tap)[-len(tokens) :]
    return logits.float().softmax(-1).cpu(), {kind: each[0] for kind, each in recorder.stacked().items()}


def _side(
    run: Run, step: int | None, tokens: Sequence[int], own: Tensor, other: Tensor | None, maps: dict[str, Floats]
) -> Side:
    vocabulary, top = run.checkpoint.vocabulary, own.topk(min(TOP_TOKENS, own.shape[1]))
    labels = tuple(vocabulary.labels(tokens))
    lead = run.source.labels if run.checkpoint.traits.decoder_only else tuple(vocabulary.labels(run.lead))
    return Side(
        name=run.checkpoint.name,
        text=run.text,
        diverges_at=step,
        source_labels=run.source.labels,
        read_labels=(*lead, *labels[:-1]),
        target_labels=labels,
        target_probabilities=own[range(len(tokens)), list(tokens)].numpy(),
        top_labels=tuple(tuple(map(vocabulary.label, row)) for row in top.indices.tolist()),
        top_probabilities=top.values.numpy(),
        other_probabilities=None if other is None else other.gather(1, top.indices).numpy(),
        attention=maps,
    )


def _jensen_shannon(p: Tensor, q: Tensor) -> Floats:
    entropy = torch.special.entr
    nats = (entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2).sum(dim=-1)
    return np.clip(nats.numpy() / math.log(2), 0, 1)


def _mismatch(kind: Kind, runs: tuple[Run, Run], first: dict[str, Floats], second: dict[str, Floats]) -> Remark | None:
    """Why one map can't be subtracted from the other, if it can't."""
    if kind not in first or kind not in second:
        return remark("other kinds")
    a, b = first[kind].shape, second[kind].shape
    if a[:2] != b[:2]:
        return remark("other shape", first=f"{a[0]} × {a[1]}", second=f"{b[0]} × {b[1]}")
    if kind != "self" and not same_tokens(*(run.checkpoint.source_vocabulary for run in runs)):
        return remark("other source vocabulary")
    return remark("other length", first=a[-1], second=b[-1]) if a != b else None


def forced_heatmap(hypothesis: Hypothesis, side: Side, index: int, head: Head, matrix: Floats) -> Heatmap:
    """The map of one side of a comparison, as far as step `index + 1` of the target."""
    labels, over_source = (*side.read_labels, side.target_labels[-1]), hypothesis.over_source(head.kind)
    count = min(len(matrix), hypothesis.prompt + index + 1)
    keys = side.source_labels if over_source else side.read_labels[: count if hypothesis.run.causal else None]
    rows, columns = axis_of(labels[1 : count + 1], len(matrix), False), axis_of(keys, matrix.shape[1], over_source)
    masked = mask_of(hypothesis, head, count, matrix.shape[1]) & (matrix[:count] == 0)
    return Heatmap(head, matrix[:count], masked, rows, labels[:count], columns, hypothesis.prompt, labels, False)
