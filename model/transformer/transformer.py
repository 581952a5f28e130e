"""The encoder-decoder Transformer, from the whole down to its parts.

    source ids ─► embed ─► [self-attention ─► feed-forward] × layers ─────┐ keys, values
                                                                          ▼
    target ids ─► embed ─► [masked self-attention ─► cross-attention ─► feed-forward] × layers ─► logits

Drop the encoder and the cross-attention, and what is left is GPT: the prompt is the start of the target.
The same code trains (all positions at once) and decodes (one position at a time, with a cache).
Shapes: B batch, S source positions, T target positions, D width, V vocabulary.
`tap(site, name, value)` returns `value` unless somebody is watching or intervening: see tap.py.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..checkpoint.network import Kind, Traits
from ..checkpoint.packing import Dense
from .architecture import Architecture
from .attention import CrossAttention, Order, SelfAttention, causal_mask
from .cache import CrossCache, SelfCache
from .norm import Norm
from .part import Part
from .positions import AbsolutePositions, RelativePositions, RotaryPositions
from .tap import Site, Stack, Tap, untapped

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu-tanh": partial(F.gelu, approximate="tanh"),
    "silu": F.silu,
}


class Transformer(nn.Module):
    """Built with empty weights: formats/ fills them from a file or a seed."""

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.config = config
        self.traits = _traits(config)
        self.embedding = Dense(config.width, config.vocabulary, bias=False)
        self.source_embedding = (
            Dense(config.width, config.source_vocabulary, bias=False) if config.source_vocabulary else None
        )
        self.encoder = LayerStack(config, "encoder", config.encoder_layers) if config.encoder_layers else None
        self.decoder = LayerStack(config, "decoder", config.decoder_layers)
        self.unembedding = None if config.tied_output else Dense(config.width, config.vocabulary, bias=False)
        self.output_bias = nn.Parameter(torch.empty(config.vocabulary)) if config.output_bias else None

    def encode(self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped) -> CrossCache:
        """Read the source (B, S), once, and prepare what each decoder layer will ask of it."""
        assert self.encoder is not None, "a decoder-only model has no source"
        mask = None if padding is None else padding[:, None, None, :]
        embedded = (self.source_embedding or self.embedding).rows(source)  # (B, S, D)
        memory = self.encoder(embedded, mask, None, None, tap)
        return CrossCache([attention.keys_values(memory) for attention in self.cross_attentions()], mask)

    def decode(
        self, target: Tensor, source: CrossCache | None, cache: SelfCache | None = None, tap: Tap = untapped
    ) -> Tensor:
        """Read target ids (B, T) and return, for each position, logits for the token after it: (B, T, V).

        With a cache, `target` holds only the tokens that the cache has not seen.
        """
        new = target.shape[1]
        start = 0 if cache is None else cache.length
        # A single new position has no future to hide.
        mask = causal_mask(start, start + new, target.device) if new > 1 else None
        x = self.decoder(self.embedding.rows(target), mask, source, cache, tap)  # (B, T, D)
        return tap(self.decoder.exit, "logits", self.logits(x))

    def logits(self, x: Tensor) -> Tensor:
        if self.config.scale_output:
            x = x * self.config.width**-0.5
        logits = (self.unembedding or self.embedding)(x)
        return logits if self.output_bias is None else logits + self.output_bias

    def cross_attentions(self) -> list[CrossAttention]:
        return [module for module in self.decoder.modules() if isinstance(module, CrossAttention)]

    def empty_cache(self, hypotheses: int) -> SelfCache:
        config = self.config
        shape = (config.decoder_layers, 2, hypotheses, config.key_heads, 0, config.head_width)
        return SelfCache(self.embedding.weight.new_empty(shape))

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device


class LayerStack(Part):
    """The encoder or the decoder: add positions, then apply each layer in turn."""

    def __init__(self, config: Architecture, stack: Stack, layers: int) -> None:
        super().__init__()
        self.entry, self.exit = Site(stack, "input"), Site(stack, "output")
        self.scale = config.width**0.5 if config.scale_embedding else None
        self.positions = _positions(config, stack)
        self.embedding_norm = Norm(config) if config.embedding_norm else None
        self.layers = nn.ModuleList(Layer(config, stack, index) for index in range(layers))
        self.norm = Norm(config) if config.norm_first else None

    def forward(
        self, x: Tensor, mask: Tensor | None, source: CrossCache | None, cache: SelfCache | None, tap: Tap
    ) -> Tensor:
        start, new = 0, x.shape[1]
        if cache is not None:
            start = cache.length
            cache.grow(new)
        x = tap(self.entry, "embedding", x if self.scale is None else x * self.scale)
        positions = tap(self.entry, "positions", self.positions(start, start + new))
        match self.positions:
            case RelativePositions():  # they go into the scores
                order = Order(bias=positions)
            case RotaryPositions():  # they turn the queries and keys
                order = Order(rotation=(positions.cos(), positions.sin()))
            case _:  # they go into the vectors
                order, x = Order(), x + positions
        if self.embedding_norm is not None:
            x = self.embedding_norm(tap(self.entry, "positioned", x))
        x = tap(self.entry, "stream", x)
        for layer in self.layers:
            x = layer(x, mask, order, source, cache, tap)
        return tap(self.exit, "stream", x if self.norm is None else self.norm(x))


class Layer(Part):
    """An encoder layer is a decoder layer without the cross-attention."""

    def __init__(self, config: Architecture, stack: Stack, index: int) -> None:
        super().__init__()
        self.index = index
        self.self_attention = Residual(config, SelfAttention(config, Site(stack, "self", index)))
        crosses = stack == "decoder" and config.encoder_layers > 0
        self.cross_attention = (
            Residual(config, CrossAttention(config, Site(stack, "cross", index))) if crosses else None
        )
        self.feed_forward = Residual(config, FeedForward(config, Site(stack, "feed-forward", index)))

    def forward(
        self,
        x: Tensor,
        mask: Tensor | None,
        order: Order,
        source: CrossCache | None,
        cache: SelfCache | None,
        tap: Tap,
    ) -> Tensor:
        x = self.self_attention(x, tap, mask, order, cache)
        if self.cross_attention is not None and source is not None:
            x = self.cross_attention(x, tap, source.keys_values[self.index], source.padding)
        return self.feed_forward(x, tap)


class Residual(Part):
    """Add and norm: x + f(norm(x)) with pre-norm, and norm(x + f(x)) with post-norm."""

    def __init__(self, config: Architecture, block: "SelfAttention | CrossAttention | FeedForward") -> None:
        super().__init__()
        self.site = block.site
        self.norm_first = config.norm_first
        self.norm = Norm(config)
        self.block = block

    def forward(self, x: Tensor, tap: Tap, *context: Any) -> Tensor:
        site = self.site
        read = tap(site, "input", self.norm(x) if self.norm_first else x)
        x = tap(site, "sum", x + tap(site, "output", self.block(read, *context, tap)))
        return tap(site, "stream", x if self.norm_first else self.norm(x))


class FeedForward(Part):
    """Works on each position alone: widen, apply the activation, narrow again."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__()
        self.site = site
        self.activation = ACTIVATIONS[config.activation]
        bias = config.bias if config.feed_forward_bias is None else config.feed_forward_bias
        self.up = Dense(config.width, config.feed_forward, bias)
        self.gated = Dense(config.width, config.feed_forward, bias) if config.gated else None
        self.down = Dense(config.feed_forward, config.width, bias)

    def forward(self, x: Tensor, tap: Tap) -> Tensor:
        hidden = self.activation(tap(self.site, "up", self.up(x)))  # (B, T, feed_forward)
        if self.gated is not None:  # the activation becomes a gate on a second projection
            hidden = hidden * tap(self.site, "gated", self.gated(x))
        return self.down(tap(self.site, "activated", hidden))


def _positions(config: Architecture, stack: Stack) -> nn.Module:
    if config.positions == "relative":
        return RelativePositions(config, both_ways=stack == "encoder")
    return RotaryPositions(config) if config.positions == "rotary" else AbsolutePositions(config)


def _traits(config: Architecture) -> Traits:
    heads: dict[Kind, tuple[int, int]] = {"self": (config.decoder_layers, config.heads)}
    if config.encoder_layers:
        heads["cross"], heads["encoder"] = heads["self"], (config.encoder_layers, config.heads)
    return Traits(
        summary=config.summary(),
        heads=heads,
        key_value_heads=config.key_heads,
        max_source=config.max_positions,
        max_positions=config.max_positions,
        decoder_only=not config.encoder_layers,
    )
