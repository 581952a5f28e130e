"""Taps that keep what a pass computed."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..checkpoint.network import MASKED_BELOW
from ..transformer.tap import Kind, Site
from .run import Floats


class AttentionRecorder:
    def __init__(self) -> None:
        self._weights: dict[Kind, dict[int, Tensor]] = {}

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name == "weights":
            self._weights.setdefault(site.kind, {})[site.layer] = value
        return value

    def of(self, kind: Kind) -> list[Tensor]:
        """For each layer: (B, heads, queries, keys)."""
        return list(self._weights.get(kind, {}).values())

    def stacked(self) -> dict[str, Floats]:
        """For each kind that the pass had: (B, layers, heads, queries, keys)."""
        return {kind: torch.stack(self.of(kind), dim=1).float().cpu().numpy() for kind in self._weights}


class RowRecorder(AttentionRecorder):
    """For the steps of a run, which keep their masks too."""

    def __init__(self) -> None:
        super().__init__()
        self._masked: dict[Kind, dict[int, Tensor]] = {}
        self._unmasked: Any = None

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name == "weights":
            self._weights.setdefault(site.kind, {})[site.layer] = value
        elif name in ("scores", "scaled", "biased"):
            self._unmasked = value
        elif name == "masked":  # by how far a score fell: some models' own go as low as others' masks
            fell = (value - self._unmasked).amax(dim=1) < MASKED_BELOW
            self._masked.setdefault(site.kind, {})[site.layer] = fell | (value.amax(dim=1) < -1e30)
        return value

    def masked(self, kind: Kind) -> Tensor | None:
        """What no head of a layer could see: (B, layers, queries, keys). None if there was no mask."""
        return torch.stack(list(self._masked[kind].values()), dim=1) if kind in self._masked else None


class PassRecorder(RowRecorder):
    """For a pass over one hypothesis, of which only the `last` positions are wanted. Keeps keys and values too."""

    def __init__(self, last: int) -> None:
        super().__init__()
        self._last = last
        self.keys_values: list[Tensor] = []  # keys and then values of each layer: (1, H, T, d_k)
        self.cross_bytes = 0

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if site.stack == "encoder":  # a probed module runs its encoder again in every pass
            return value
        if name in ("keys", "values"):
            if site.part == "self":
                self.keys_values.append(value)
            else:
                self.cross_bytes += value.nbytes
        return super().__call__(site, name, last_positions(self._last, site, name, value))


def last_positions(count: int, site: Site, name: str, value: Any) -> Any:
    """With a count, a tap that spares projecting the earlier positions to the vocabulary."""
    return value[:, -count:] if name == "stream" and site == ("decoder", "output", 0) else value


def to_host(*tensors: Tensor) -> Sequence[Tensor]:
    """Copy from a GPU in one transfer, since each transfer waits for the device."""
    if tensors[0].device.type == "cpu":
        return tensors
    parts = torch.cat([tensor.flatten() for tensor in tensors]).cpu().split([tensor.numel() for tensor in tensors])
    first, *rows = (part.view(tensor.shape) for part, tensor in zip(parts, tensors))
    return [first, *(each.clone() for each in rows)]  # or a step's small rows would keep the whole distribution alive
