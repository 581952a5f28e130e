"""Occlusion: the value, less the value when one token's embedding is zero."""

import math

import torch
from torch import Tensor

from ...checkpoint.settings import UNCACHED_MISTAKES
from ...support.progress import Job
from ...transformer.cache import CrossCache, SelfCache
from ...transformer.transformer import Transformer
from .gates import gate, gated
from .readings import Reading, Rows, forward


def occlusion(reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    """For each step's token and its rivals: log-probabilities (rows, 1 + rivals), and their falls (…, inputs)."""
    network = reading.run.checkpoint.model
    job = _of_engine(network, reading) if isinstance(network, Transformer) else _of_module(reading)
    values, blanked = yield from job
    return values, (values - blanked).movedim(0, -1)


def _of_module(reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    logits_at, blanked = torch.no_grad()(gated(reading)), []
    count = reading.batch(reading.inputs) if reading.run.checkpoint.traits.batches else 1
    for start in range(0, reading.inputs, count):
        positions = range(start, min(start + count, reading.inputs))
        blanked.append(reading.log_probabilities(logits_at(_shut(reading, positions, reading.inputs))))
        yield positions.stop, reading.inputs
    whole = logits_at(torch.ones(1, reading.inputs, device=blanked[0].device))
    return reading.log_probabilities(whole)[0], torch.cat(blanked)


def _of_engine(model: Transformer, reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    source, length = len(reading.source), len(reading.read)
    values, encoded, cache = _whole(model, reading)
    # Made at once: small results that lay between the batches' large blocks would keep the heap growing.
    blanked, start = values.new_empty(reading.inputs, *values.shape).copy_(values), 0
    while start < source:
        positions = range(start, start := min(source, start + reading.batch(max(source, length))))
        blanked[positions.start : start] = _without_source(model, reading, positions)
        yield start, reading.inputs
    start = 0
    while start < length:  # a batch redoes all from its first position on, so several small ones do less
        count = min(reading.batch(length), max(6, math.ceil(length / 4)))
        positions = range(start, start := min(length, start + count))
        later = _without_read(model, reading, positions, encoded, cache)
        blanked[source + positions.start : source + start, -later.shape[1] :] = later
        yield source + start, reading.inputs
    return values, blanked


@torch.inference_mode()
def _whole(model: Transformer, reading: Reading) -> tuple[Tensor, CrossCache | None, SelfCache | None]:
    run, tap = reading.run, reading.tap(Rows(reading.rows))
    encoded = model.encode(reading.ids(reading.source), None, tap) if reading.source else None
    cache = model.empty_cache(1) if run.settings.mistake not in UNCACHED_MISTAKES else None
    return reading.log_probabilities(model.decode(reading.ids(reading.read), encoded, cache, tap))[0], encoded, cache


@torch.inference_mode()
def _without_source(model: Transformer, reading: Reading, positions: range) -> Tensor:
    tap = reading.tap(gate("encoder", _shut(reading, positions, len(reading.source))), Rows(reading.rows))
    return reading.log_probabilities(forward(reading, tap, len(positions)))


@torch.inference_mode()
def _without_read(
    model: Transformer, reading: Reading, positions: range, encoded: CrossCache | None, whole: SelfCache | None
) -> Tensor:
    """Only for the steps that it can change. The encoder, and the positions before the first, are as they were."""
    copies, first, cache = len(positions), 0, None
    if whole:
        first = positions.start
        cache = SelfCache(whole.filled[..., :first, :].expand(-1, -1, copies, -1, -1, -1))
    elif encoded:  # a miswired cross-attention needs a source for each copy
        encoded = encoded.select(reading.ids([0] * copies)[0])
    rows = range(max(first, reading.rows.start), reading.rows.stop)
    tap = reading.tap(gate("decoder", _shut(reading, positions, len(reading.read))[:, first:]), Rows(rows, first))
    return reading.log_probabilities(model.decode(reading.ids(reading.read[first:], copies), encoded, cache, tap), rows)


def _shut(reading: Reading, positions: range, length: int) -> Tensor:
    """For each of the positions, gates with that one shut: (positions, length)."""
    return (reading.ids(range(length)) != reading.ids(positions).T).float()
