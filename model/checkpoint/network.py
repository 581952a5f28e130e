"""What the rest of the program needs from a model, whether it is our Transformer or a user's own module."""

from dataclasses import dataclass
from typing import Any, Protocol

import msgspec
import torch
from msgspec import Struct
from torch import Tensor

from ..support.errors import AttnscopeError
from ..support.language import mark, tr
from ..support.remark import Remark
from ..transformer.tap import Kind, Tap, untapped
from ..transformer.transformer import Transformer
from .settings import Hidden

MASKED_BELOW = -5e3  # a score this low has been masked (with −1e4, −1e9 or −∞), and not merely biased

# Words that go into a message's field, through `tr`.
FIELD_WORDS = (mark("self"), mark("cross"), mark("encoder"), mark("decoder"), mark("source"), mark("target"))


class Traits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    width: int | None = None  # a probed module's can't be told
    parameters: int | None = None  # of any other module
    heads: dict[Kind, tuple[int, int]]  # (layers, heads) of each kind of attention that the model has
    key_value_heads: int  # fewer than the self heads where queries are grouped
    max_source: int
    max_positions: int  # of the decoder, the start token or prompt included
    decoder_only: bool = False
    self_mask: Hidden = "future"  # what self-attention really can't see
    causal: bool = True  # whether no prediction depends on a later token
    engine: bool = True  # False for any other module, whose taps show little but attention
    hosted: bool = False  # on transformers' own module. What is neither this nor the engine is a user's, and probed.
    windows: tuple[
        int, ...
    ] = ()  # for each layer, the most positions that its cache keeps, or 0; empty if all keep all
    cache_bytes: tuple[int, ...] = ()  # a hosted model's: what each layer's cache takes for a position, if it has one
    warnings: tuple[Remark, ...] = ()

    @property
    def batches(self) -> bool:
        """Whether a pass can take several sequences."""
        return self.engine or self.hosted

    @property
    def window(self) -> int:
        """The most positions that any layer's cache keeps, or 0 if there is no end to them."""
        return max(self.windows) if self.windows and all(self.windows) else 0

    def same_shape(self, other: Traits) -> bool:
        return msgspec.structs.replace(self, warnings=other.warnings) == other


class Network(Protocol):
    @property
    def device(self) -> torch.device: ...

    def encode(self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped) -> Any:
        """Source ids (B, S) -> whatever `decode` needs of them. Not called for a decoder-only model."""
        ...

    def decode(self, target: Tensor, source: Any, cache: Any = None, tap: Tap = untapped) -> Tensor:
        """Target ids (B, T) -> logits (B, T, V)."""
        ...


def traits_of(network: Any) -> Traits:
    """Every network but the Transformer, which is kept plain, brings its own."""
    if not isinstance(network, Transformer):
        return network.traits
    config = network.config
    heads: dict[Kind, tuple[int, int]] = {"self": (config.decoder_layers, config.heads)}
    if config.encoder_layers:
        heads["cross"], heads["encoder"] = heads["self"], (config.encoder_layers, config.heads)
    return Traits(
        width=config.width,
        heads=heads,
        key_value_heads=config.key_heads,
        max_source=config.max_positions,
        max_positions=config.max_positions,
        decoder_only=not config.encoder_layers,
        windows=(config.window,) * config.decoder_layers if config.window else (),
    )


def distinct_heads(cached: list[Tensor]) -> int:
    """Grouped queries show as neighbouring heads with the very same keys and values, each (H, T, d)."""
    heads = len(cached[0])
    for count in range(1, heads):
        group = heads // count
        if heads % count == 0 and all(each[::group].repeat_interleave(group, 0).equal(each) for each in cached):
            return count
    return heads


class NoWeightsError(AttnscopeError):
    def __init__(self) -> None:
        super().__init__(tr("This needs the checkpoint's weights, and the saved run was opened without them."))


@dataclass(frozen=True)
class AbsentNetwork:
    """Stands in for the model of a saved run whose checkpoint is not at hand."""

    traits: Traits
    device: torch.device

    def encode(self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped) -> Any:
        raise NoWeightsError

    def decode(self, target: Tensor, source: Any, cache: Any = None, tap: Tap = untapped) -> Tensor:
        return self.encode(target)
