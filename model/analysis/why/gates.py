"""A gate multiplies one token's embedding, and leaves its position alone. All are 1 in the run itself.

Occlusion shuts one gate at a time. The gradient at a gate is the gradient times the embedding, summed over the width.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from torch import Tensor

from ...probe.embeddings import Gated, find_embeddings
from ...probe.network import Probe
from ...transformer.tap import Site, Stack, Tap
from .readings import Reading


def gate(stack: Stack, gates: Tensor) -> Tap:
    """For the engine. `gates` are (B, positions)."""

    def tap(site: Site, name: str, value: Any) -> Any:
        return value * gates[..., None] if name == "embedding" and site.stack == stack else value

    return tap


def gated_probe(probe: Probe, reading: Reading) -> Callable[[Tensor], Tensor]:
    """For a user's module: a function from the gates (inputs) to the steps' logits (1, rows, V)."""
    source = reading.source or None
    lookups = find_embeddings(probe.runner, source, reading.read)

    def logits(gates: Tensor) -> Tensor:
        gated = replace(probe, runner=replace(probe.runner, gated=Gated(lookups, gates)))
        return gated.decode(reading.ids(reading.read), source, None, reading.tap())[:, reading.rows]

    return logits
