"""Which attention call is which, and where the real tokens are in it. Found by changing the input and watching."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..support.errors import AdapterError, AttnscopeError
from ..support.language import tr
from ..transformer.tap import Kind
from .listener import Interventions, Listener
from .other_networks import NoTransformerError
from .runner import Ids, Runner
from .trails import Heard, without_mask

# Whose tokens the queries and the keys are.
_SIDES = {"self": ("target", "target"), "cross": ("target", "source"), "encoder": ("source", "source")}


class Sample(NamedTuple):
    """One pass, and what was heard of it."""

    source: Ids | None
    target: Ids
    output: Tensor  # (rows, V)
    heard: dict[int, Heard]


@dataclass(frozen=True)
class Span:
    """Where the tokens stand on an axis that the module has made longer, as with padding."""

    margin: int = 0  # the positions before them, or if `from_end`, after them
    from_end: bool = False
    room: int | None = None  # the most tokens that fit, if the axis always has the same size

    def of(self, size: int, length: int) -> slice:
        if size == length:
            return slice(0, length)
        if size < length + self.margin:
            raise AttnscopeError(
                tr(
                    "The model's attention covers {size} positions where it was given {length} tokens, so its rows "
                    "can't be matched to them. forward must pass on every token, and must not shift the target."
                ).format(size=size, length=length)
            )
        start = size - length - self.margin if self.from_end else self.margin
        return slice(start, start + length)


@dataclass(frozen=True)
class Wiring:
    calls: frozenset[int]  # every attention call of a pass
    layers: dict[Kind, list[list[int]]]  # the calls of each layer: one, or one for each head
    source: Span
    target: Span

    def spans(self, kind: Kind, call: Heard, source_length: int, target_length: int) -> tuple[slice, slice]:
        """The real tokens among a call's queries, and among its keys."""
        lengths, sizes = {"source": source_length, "target": target_length}, call.weights.shape[1:]
        rows, columns = (getattr(self, side).of(size, lengths[side]) for side, size in zip(_SIDES[kind], sizes))
        return rows, columns


def differs(first: Tensor, second: Tensor, tolerance: float = 1e-5) -> bool:
    """By more than rounding, relative to the largest number that is not a mask, such as a banned token's −1e9."""
    if first.shape != second.shape:
        return True
    scale = float(without_mask(first).nan_to_num(0).abs().max())
    return not torch.allclose(first, second, rtol=tolerance, atol=tolerance * scale, equal_nan=True)


def check_same_calls(expected: frozenset[int], heard: dict[int, Heard]) -> None:
    if expected != heard.keys():
        raise NoTransformerError(
            tr(
                "The model's attention calls change with its input ({first} in one pass, {second} in another), so "
                "they can't be told apart. forward must read the whole target at once, with no cache."
            ).format(first=len(expected), second=len(heard))
        )


class Experiments:
    """Passes over made-up sentences. With `heal`, NaNs are replaced as they are met, so that the wiring shows."""

    def __init__(self, runner: Runner, source: Ids | None, target: Ids, spare: tuple[Ids, Ids], heal: bool) -> None:
        self._runner, self._heal = runner, heal
        self._spare_source, self._spare_target = spare  # two ordinary tokens of each vocabulary
        self.oddities: set[str] = set()
        self._calls: frozenset[int] | None = None
        self.base = self.run(source, target)
        self._calls = frozenset(self.base.heard)
        self.last_changed = self.with_last_target_changed(self.base)

    def run(self, source: Ids | None, target: Ids, changes: Interventions | None = None) -> Sample:
        output = self._runner(source, target, listener := Listener(self._runner.adapter.module, changes, self._heal))
        self.oddities |= listener.oddities
        if listener.unused_sizes() - {output.shape[1]}:  # the vocabulary's softmax is meant to have no values
            self.oddities.add("no values")
        if self._calls is not None:
            check_same_calls(self._calls, listener.heard)
        return Sample(source, target, output, listener.heard)

    def with_last_target_changed(self, sample: Sample) -> Sample:
        return self.run(sample.source, _last_changed(sample.target, self._spare_target))

    def with_last_source_changed(self, sample: Sample) -> Sample:
        return self.run(_last_changed(sample.source or [], self._spare_source), sample.target)

    def wiring(self) -> Wiring:
        base = self.base
        shorter_target = self.run(base.source, base.target[:-1] or base.target)
        shorter = self.run(base.source and (base.source[2:] or base.source[-1:]), shorter_target.target)
        if any(len(call.weights) != len(shorter.heard[number].weights) for number, call in base.heard.items()):
            raise AttnscopeError(
                tr(
                    "The number of heads changes with the length of the sentence, so the model is treating positions "
                    "as a batch. Check batch_first, and whether it wants ids as (1, T) or (T, 1)."
                )
            )
        calls: dict[Kind, list[int]] = {"encoder": [], "self": [], "cross": []}
        for number, call in sorted(base.heard.items()):
            others = [self.last_changed.heard[number], shorter_target.heard[number]]
            if any(differs(call.keys, other.keys) for other in others):
                calls["self"].append(number)
            elif base.source is not None:
                moved = any(differs(call.queries, other.queries) for other in others)
                calls["cross" if moved else "encoder"].append(number)
            else:
                self.oddities.add("not followed")
        if not calls["self"]:
            raise NoTransformerError(
                tr(
                    "No attention in this model has keys that depend on the target, so it has no decoder "
                    "self-attention to draw. An encoder-only model has nothing to decode; otherwise check that "
                    "forward uses its target."
                )
            )
        samples = [base, shorter]
        target = self._span(samples, calls["self"][0], "target")
        reading = calls["encoder"] + calls["cross"]
        source = self._span(samples, reading[0], "source") if reading else Span()
        layers: dict[Kind, list[list[int]]] = {kind: self._layers(each) for kind, each in calls.items() if each}
        wiring = Wiring(frozenset(base.heard), layers, source, target)
        for sample in samples:
            _check_sizes(wiring, sample)
        return wiring

    def _layers(self, calls: list[int]) -> list[list[int]]:
        """Calls of one head each belong to one layer for as long as they don't read the first one's output."""
        layers, heard = [], self.base.heard
        while calls:
            count = 1
            if len(calls) > 1 and len(heard[calls[0]].weights) == 1:
                after = self._disturbed(calls[0]).heard
                while count < len(calls) and not differs(heard[calls[count]].queries, after[calls[count]].queries):
                    count += 1
            layers.append(calls[:count])
            calls = calls[count:]
        return layers

    def _disturbed(self, call: int) -> Sample:
        source, target, heads = self.base.source, self.base.target, self.base.heard[call].heads
        try:  # NaN gets through even a projection that is all zeros
            return self.run(source, target, Interventions(heads={call: heads * torch.nan}))
        except AdapterError:  # the module checks for NaN itself
            return self.run(source, target, Interventions(heads={call: 1 - heads}))

    def _span(self, samples: list[Sample], call: int, side: str) -> Span:
        """In a stack's first attention, the first key that moves with the last token is that token's."""
        sizes = [sample.heard[call].keys.shape[1] for sample in samples]
        lengths = [len(getattr(sample, side)) for sample in samples]
        if all(size <= length for size, length in zip(sizes, lengths)):
            return Span()
        change = self.with_last_source_changed if side == "source" else self.with_last_target_changed
        before, after = set(), set()
        for sample, size, length in zip(samples, sizes, lengths):
            keys, changed = sample.heard[call].keys, change(sample).heard[call].keys
            last = next((row for row in range(size) if differs(keys[:, row], changed[:, row])), -1)
            before.add(last + 1 - length)
            after.add(size - 1 - last)
        for margins, from_end in [(before, False), (after, True)]:
            if len(margins) == 1 and min(before) >= 0:
                margin = margins.pop()
                return Span(margin, from_end, sizes[0] - margin if sizes[0] == sizes[1] else None)
        raise AttnscopeError(
            tr(
                "The model's attention has {keys} keys for {count} {side} tokens, and there is no telling which "
                "of them are the tokens. If forward pads its input, leave the padding out."
            ).format(keys=sizes[0], count=lengths[0], side=tr(side))
        )


def _last_changed(ids: Ids, spare: Ids) -> Ids:
    return [*ids[:-1], spare[ids[-1] == spare[0]]]


def _check_sizes(wiring: Wiring, sample: Sample) -> None:
    """Every axis over one sentence must be that sentence's length, or the one length that it is padded to."""
    lengths = {"source": len(sample.source or []), "target": len(sample.target)}
    first = {"target": wiring.layers["self"], "source": wiring.layers.get("encoder") or wiring.layers.get("cross")}
    padded = {side: sample.heard[layers[0][0]].keys.shape[1] for side, layers in first.items() if layers}
    for kind, layers in wiring.layers.items():
        counts = [sum(len(sample.heard[call].weights) for call in layer) for layer in layers]
        if len(set(counts)) > 1:
            raise AttnscopeError(
                tr(
                    "The layers of {kind} attention have different numbers of heads ({list}), and attnscope draws "
                    "only layers that are alike."
                ).format(kind=tr(kind), list=", ".join(map(str, counts)))
            )
        for call in (sample.heard[number] for layer in layers for number in layer):
            wiring.spans(kind, call, *lengths.values())
            queries, keys = call.weights.shape[1:]
            if any(size not in (lengths[side], padded[side]) for side, size in zip(_SIDES[kind], (queries, keys))):
                raise AttnscopeError(
                    tr(
                        "What behaves as {kind} attention has {queries} queries and {keys} keys for {source} source "
                        "and "
                        "{target} target tokens, so its cells can't be matched to tokens."
                    ).format(
                        kind=tr(kind), queries=queries, keys=keys, source=lengths["source"], target=lengths["target"]
                    )
                )
    if len(sample.output) not in (lengths["target"], padded["target"]):
        raise AttnscopeError(
            tr(
                "The adapter's forward gave {rows} rows of {scores} scores for {target} target tokens. "
                "It must "
                "give (1, T, V)."
            ).format(rows=len(sample.output), scores=sample.output.shape[1], target=lengths["target"])
        )
