"""A gate multiplies one token's embedding, and leaves its position alone. All are 1 in the run itself.

Occlusion shuts one gate at a time. The gradient at a gate is the gradient times the embedding, summed over the width.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from torch import Tensor

from ...checkpoint.network import NoWeightsError
from ...hosted.network import Hosted
from ...probe.embeddings import Gated, find_embeddings
from ...probe.network import Probe
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...transformer.tap import Site, Stack, Tap
from .readings import Reading, Rows, forward


def gate(stack: Stack, gates: Tensor) -> Tap:
    """`gates` are (B, positions)."""

    def tap(site: Site, name: str, value: Any) -> Any:
        return value * gates[..., None] if name == "embedding" and site.stack == stack else value

    return tap


def gated(reading: Reading) -> Callable[[Tensor], Tensor]:
    """For a module that isn't the engine: a function from gates (B, inputs) to the steps' logits (B, rows, V)."""
    network = reading.run.checkpoint.model
    if isinstance(network, Probe):
        return _gated_probe(network, reading)
    if not isinstance(network, Hosted):
        raise NoWeightsError
    if not all(places.embeddings for places in network.places.values()):
        raise AttnscopeError(tr("This needs the model to look its tokens up, as given, in an nn.Embedding."))

    def logits(gates: Tensor) -> Tensor:
        source, read = gates.split([len(reading.source), len(reading.read)], dim=1)
        tap = reading.tap(gate("encoder", source), gate("decoder", read), Rows(reading.rows))
        return forward(reading, tap, len(gates))

    return logits


def _gated_probe(probe: Probe, reading: Reading) -> Callable[[Tensor], Tensor]:
    """B must be 1."""
    source = reading.source or None
    lookups = find_embeddings(probe.runner, source, reading.read)

    def logits(gates: Tensor) -> Tensor:
        gated = replace(probe, runner=replace(probe.runner, gated=Gated(lookups, gates[0])))
        return gated.decode(reading.ids(reading.read), source, None, reading.tap())[:, reading.rows]

    return logits
