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
from .gates import gate, gated
from .readings import Reading, Rows


def gradient(reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    """The values (rows), and each input's score (rows, inputs)."""
    network = reading.run.checkpoint.model
    with _differentiating():
        gates = torch.ones(reading.inputs, device=network.device, requires_grad=True)
    if not isinstance(network, Transformer):
        return (yield from _of_module(reading, gates))
    model, encoded, found = network, None, []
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


@contextmanager
def _of_theirs() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "inplace operation" not in str(error):
            raise
        raise AttnscopeError(tr("transformers can't take this model's gradient. Occlusion needs none.")) from error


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


def _of_module(reading: Reading, gates: Tensor) -> Job[tuple[Tensor, Tensor]]:
    network, doing = reading.run.checkpoint.model, tr("Taking the gradient of the adapter's forward")
    with _differentiating():
        values, scores = reading.values(gated(reading)(gates[None]))[0], []
    for row in range(len(values)):
        with _differentiating(), network.runner.code.doing(doing) if isinstance(network, Probe) else _of_theirs():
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
