"""What carries a change? One run's head or layer output is put into another run, one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...decoding.run import Choice, Floats, Run
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job
from ...transformer.tap import Site, Stack
from ...transformer.transformer import Residual, Transformer
from ..inside.trace import engine_of
from .readings import Notes, Reading, Rows, watch

LEAST_SHIFT = 0.02  # of probability: a share of a smaller change would be noise

Patch = tuple[Site, int | None]  # a head, or with None all that the part gives


@dataclass(frozen=True)
class Patching:
    """The value is the log-probability of the first run's token, less that of `versus`."""

    versus: int  # the other token whose probability differs most between the runs
    first: float
    second: float
    restored: dict[Patch, float]  # the share of the way from `second` to `first`; empty if they hardly differ

    def table(self, stack: Stack, part: str) -> Floats:
        """(layers, heads + 1), the last column being all heads at once; or for the feed-forward, (layers, 1)."""
        found = {
            (site.layer, head): share for (site, head), share in self.restored.items() if site[:2] == (stack, part)
        }
        return np.array(list(found.values()), np.float32).reshape(len({layer for layer, _ in found}), -1)


def patching(first: Run, choice: Choice, second: Run) -> Job[Patching]:
    """At a step of `first`. `second` is forced along the same output, and gets `first`'s values at every position."""
    model, before = engine_of(first), [each.token for each in choice.path()[:-1]]
    if second.checkpoint.model is not model:
        raise AttnscopeError(
            tr("This needs one checkpoint on both sides. Type a sentence for B that differs in a word.")
        )
    if len(before) >= second.checkpoint.room(second.source):
        raise AttnscopeError(tr("B has no position left for this step."))
    giver, taker = (
        Reading(run, read := [*run.lead, *before], range(len(read) - 1, len(read)), [choice.token], None)
        for run in (first, second)
    )
    logits = watch(giver, given := Notes("heads", "output")), watch(taker, Notes())
    shifts = (logits[1].softmax(-1) - logits[0].softmax(-1))[0, 0]
    others = shifts.abs().index_fill(0, taker.ids([choice.token])[0], -1)
    taker = replace(taker, versus=(versus := int(others.argmax())))
    start, end = (float(taker.values(each)) for each in reversed(logits))
    if not min(float(shifts.abs().max()), abs(end - start)) >= LEAST_SHIFT:
        return Patching(versus, end, start, {})
    places = {"encoder": _matched(giver.source, taker.source), "decoder": _matched(giver.read, taker.read)}
    patches: list[Patch] = [
        (each.site, head)
        for each in model.modules()
        if isinstance(each, Residual)
        for head in [*range(0 if each.site.part == "feed-forward" else model.config.heads), None]
    ]
    restored, count = {}, taker.batch(max(len(taker.source), len(taker.read)))
    for stack in places:
        own = [patch for patch in patches if patch[0].stack == stack]
        for index in range(0, len(own), count):
            values = _patched(model, taker, batch := own[index : index + count], given, places)
            restored |= zip(batch, ((values - start) / (end - start)).tolist())
            yield len(restored), len(patches)
    return Patching(versus, end, start, restored)


def _matched(giver: Sequence[int], taker: Sequence[int]) -> tuple[list[int], list[int]]:
    """The positions that stand for each other: those of a shared beginning, and then the rest from the end."""
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(giver[:-1], taker[:-1]))))
    rest = min(len(giver), len(taker)) - shared
    mine, theirs = ([*range(shared), *range(len(each) - rest, len(each))] for each in (giver, taker))
    return mine, theirs


@torch.inference_mode()
def _patched(
    model: Transformer, taker: Reading, batch: list[Patch], given: Notes, places: dict[Any, tuple[list[int], list[int]]]
) -> Tensor:
    """The value with each patch: (batch)."""

    def put_in(site: Site, name: str, value: Any) -> Any:
        if name == ("output" if site.part == "feed-forward" else "heads"):
            mine, theirs = places[site.stack]
            for copy, (where, head) in enumerate(batch):
                if where == site:
                    heads = () if head is None else (head,)
                    value[copy, *heads][..., theirs, :] = given[site, name][0, *heads][..., mine, :]
        return value

    tap, encoded = taker.tap(put_in, Rows(taker.rows)), None
    if taker.source and batch[0][0].stack == "encoder":
        encoded = model.encode(taker.ids(taker.source, len(batch)), None, tap)
    elif taker.source:
        encoded = model.encode(taker.ids(taker.source), None, tap).select(taker.ids([0] * len(batch))[0])
    return taker.values(model.decode(taker.ids(taker.read, len(batch)), encoded, None, tap))[:, 0]
