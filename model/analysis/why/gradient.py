"""Gradient times input: how fast the value would fall if one token's embedding began to fade."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from ...probe.network import Probe
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job
from ...transformer.cache import CrossCache
from ...transformer.transformer import Transformer
from ..inside.trace import engine_of
from .gates import gate, gated_probe
from .readings import Reading, Rows


def gradient(reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    """The values (rows), and each input's score (rows, inputs)."""
    network = reading.run.checkpoint.model
    with _differentiating():
        gates = torch.ones(reading.inputs, device=network.device, requires_grad=True)
    if isinstance(network, Probe):
        return (yield from _of_probe(network, reading, gates))
    model, encoded, found = engine_of(reading.run), None, []
    if reading.source:
        with _differentiating():
            tap = reading.tap(gate("encoder", gates[None, : len(reading.source)]))
            encoded = model.encode(reading.ids(reading.source), None, tap)
    count = reading.batch(reading.inputs)
    for start in range(0, len(reading.rows), count):
        found.append(_of_rows(model, reading, reading.rows[start : start + count], encoded, gates))
        yield min(start + count, len(reading.rows)), len(reading.rows)
    values, scores = map(torch.cat, zip(*found))
    return values, scores


@contextmanager
def _differentiating() -> Iterator[None]:
    with torch.inference_mode(False), torch.enable_grad():
        yield


@_differentiating()
def _of_rows(
    model: Transformer, reading: Reading, rows: range, encoded: CrossCache | None, gates: Tensor
) -> tuple[Tensor, Tensor]:
    """One pass forwards, and one backwards for all the rows together."""
    read, last = reading.read[: rows.stop if reading.run.causal else None], Rows(rows)
    tap = reading.tap(gate("decoder", gates[None, len(reading.source) :][:, : len(read)]), last)
    values = reading.values(model.decode(reading.ids(read), encoded, None, tap), rows)[0]
    if len(rows) == 1:
        return values.detach(), torch.autograd.grad(values[0], gates, retain_graph=True)[0][None]
    # A value depends on its own row's last vector alone, so the way back through the vocabulary is taken just once.
    (slopes,) = torch.autograd.grad(values.sum(), last.stream)  # (1, rows, D)
    apart = torch.eye(len(rows), device=slopes.device)[:, None, :, None] * slopes  # (rows, 1, rows, D)

    def backwards(slope: Tensor) -> Tensor:
        return torch.autograd.grad(last.stream, gates, slope, retain_graph=True)[0]

    return values.detach(), torch.vmap(backwards)(apart)


def _of_probe(probe: Probe, reading: Reading, gates: Tensor) -> Job[tuple[Tensor, Tensor]]:
    with _differentiating():
        values, scores = reading.values(gated_probe(probe, reading)(gates))[0], []
    for row in range(len(values)):
        with _differentiating(), probe.runner.code.doing(tr("Taking the gradient of the adapter's forward")):
            found = values.requires_grad and torch.autograd.grad(
                values[row], gates, retain_graph=True, allow_unused=True
            )
        if not found or found[0] is None:
            raise AttnscopeError(
                tr("No gradient gets through the adapter's forward. Take out its no_grad or detach, or use occlusion.")
            )
        scores.append(found[0])
        yield row + 1, len(values)
    return values.detach(), torch.stack(scores)
