"""One of transformers' models, made to look like any other network. It does all the computing, and hooks watch."""

from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..checkpoint.network import Traits
from ..transformer.tap import Site, Stack, Tap, untapped
from .calls import Encoded, HostedCache, run_decoder, run_encoder
from .hooks import Places, here_only, tapped


@dataclass(frozen=True, eq=False)
class Hosted:
    module: nn.Module
    places: dict[Stack, Places]
    traits: Traits
    head_width: int  # the widest of the decoder's own keys and values
    source_size: int  # the rows of the encoder's embedding, or of the only one
    output_size: int
    cross_bytes: int = 0  # that its cache holds for each source token
    told_positions: bool = False  # whether it must be told where a step stands, and doesn't ask its cache

    @property
    def device(self) -> torch.device:
        return next(self.module.parameters()).device

    def empty_cache(self, hypotheses: int) -> HostedCache:
        return HostedCache(hypotheses, self.told_positions)

    def encode(self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped) -> Encoded:
        with tapped(self.places["encoder"], "encoder", tap, len(source)):
            return replace(run_encoder(self.module, source, padding), nbytes=self.cross_bytes * source.numel())

    def decode(
        self, target: Tensor, source: Encoded | None, cache: HostedCache | None = None, tap: Tap = untapped
    ) -> Tensor:
        places = self.places["decoder"]
        alike = _Alike(self, tap, target.shape[1] + (cache.length if cache else 0))
        with tapped(places, "decoder", alike, len(target)):
            logits = run_decoder(self.module, target, source, cache)
        if cache:
            cache.newest = torch.stack(alike.newest, dim=1).unflatten(1, (-1, 2))
        # With no module for the projection, the logits stand in for the stream: the same rows can be picked from them.
        return tap(Site("decoder", "output"), "stream", logits) if places.head is None else logits

    def read_out(self, streams: Tensor, source: Encoded | None) -> Tensor:
        """The logits (N, V) that the model would give if its last layer ended in each of these (N, D).

        They go in place of that layer's output, so they meet whatever norm, scale or cap this model has after it.
        """

        def swap(_: nn.Module, __: Any, output: Any) -> Any:
            return streams[:, None] if isinstance(output, Tensor) else (streams[:, None], *output[1:])

        with self.places["decoder"].blocks[-1].register_forward_hook(here_only(swap)):
            return run_decoder(self.module, streams.new_zeros(len(streams), 1, dtype=torch.long), source)[:, 0]


class _Alike:
    """Passes self-attention on to a tap with the same shapes in every layer, as the engine has them."""

    def __init__(self, network: Hosted, tap: Tap, positions: int) -> None:
        self._tap, self._positions = tap, positions
        self._width, self._groups = network.head_width, network.traits.key_value_heads
        self.newest: list[Tensor] = []  # the last position's keys and then values, of each layer

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if site.part != "self":
            return self._tap(site, name, value)
        if name in ("queries", "keys", "values") and value.shape[-1] < self._width:
            value = F.pad(value, (0, self._width - value.shape[-1]))
        if name in ("keys", "values"):  # once for each group of queries
            value = value[:, :: max(1, value.shape[1] // self._groups)].expand(-1, self._groups, -1, -1)
            self.newest.append(value[:, :, -1].clone())
        elif name in ("scores", "scaled", "masked", "weights") and (
            dropped := self._positions - value.shape[-1]
        ):  # by a sliding window
            value = F.pad(value, (dropped, 0), value=-torch.inf if name == "masked" else 0)
        return self._tap(site, name, value)
