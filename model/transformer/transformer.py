"""The encoder-decoder Transformer, from the whole down to its parts.

    source ids ─► embed ─► [self-attention ─► feed-forward] × layers ─────┐ keys, values
                                                                          ▼
    target ids ─► embed ─► [masked self-attention ─► cross-attention ─► feed-forward] × layers ─► logits

Drop the encoder and the cross-attention, and what is left is GPT: the prompt is the start of the target.
The same code trains (all positions at once) and decodes (one position at a time, with a cache).
Shapes: B batch, S source positions, T target positions, D width, V vocabulary.
On a first reading, skip every line with `tap` in it. They let somebody watch or intervene, and compute nothing.
"""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .architecture import Architecture
from .attention import CrossAttention, SelfAttention, causal_mask
from .cache import CrossCache, SelfCache
from .context import NO_DROPOUT, Context, Dropout, drop
from .norm import make_norm
from .positions import AbsolutePositions, RelativePositions, RotaryPositions, make_positions
from .tap import Site, Stack, Tap, show, untapped

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu-tanh": partial(F.gelu, approximate="tanh"),
    "silu": F.silu,
}


class Transformer(nn.Module):
    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocabulary, config.width)
        self.source_embedding = (
            nn.Embedding(config.source_vocabulary, config.width) if config.source_vocabulary else None
        )
        self.encoder = LayerStack(config, "encoder", config.encoder_layers) if config.encoder_layers else None
        self.decoder = LayerStack(config, "decoder", config.decoder_layers)
        self.unembedding = None if config.tied_output else nn.Linear(config.width, config.vocabulary, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(config.vocabulary)) if config.output_bias else None

    def forward(
        self,
        source: Tensor,
        target: Tensor | None = None,
        padding: Tensor | None = None,
        tap: Tap = untapped,
        dropout: Dropout = NO_DROPOUT,
    ) -> Tensor:
        """For each position of the target (B, T), logits for the token after it: (B, T, V).

        `padding` (B, S) is True where the source is only padded. With no encoder there is one sequence: `model(ids)`.
        """
        if self.encoder is None:
            return self.decode(source, None, None, tap, dropout)
        assert target is not None, "an encoder-decoder reads a source and a target"
        return self.decode(target, self.encode(source, padding, tap, dropout), None, tap, dropout)

    def encode(
        self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped, dropout: Dropout = NO_DROPOUT
    ) -> CrossCache:
        """Read the source (B, S), once, and prepare what each decoder layer will ask of it."""
        assert self.encoder is not None, "a decoder-only model has no source"
        mask = None if padding is None else padding[:, None, None, :]
        x = (self.source_embedding or self.embedding)(source)  # (B, S, D)
        memory = self.encoder(x, Context(mask, dropout=dropout, tap=tap))
        return CrossCache([attention.keys_values(memory) for attention in self.cross_attentions()], mask)

    def decode(
        self,
        target: Tensor,
        source: CrossCache | None,
        cache: SelfCache | None = None,
        tap: Tap = untapped,
        dropout: Dropout = NO_DROPOUT,
    ) -> Tensor:
        """Target ids (B, T) -> logits (B, T, V). With a cache, `target` holds only the tokens that it has not seen."""
        start, new = 0 if cache is None else cache.length, target.shape[1]
        mask = None  # the newest position has no future to hide
        if new > 1 or self.config.window:
            mask = causal_mask(start, start + new, target.device, self.config.window)
        x = self.embedding(target)  # (B, T, D)
        x = self.decoder(x, Context(mask, source=source, cache=cache, dropout=dropout, tap=tap))
        logits = self.logits(x)
        show(tap, self.decoder.exit, logits=logits)
        return logits

    def logits(self, x: Tensor) -> Tensor:
        if self.config.scale_output:
            x = x * self.config.width**-0.5
        logits = self.match_embeddings(x) if self.unembedding is None else self.unembedding(x)
        return logits if self.output_bias is None else logits + self.output_bias

    def match_embeddings(self, x: Tensor) -> Tensor:
        """With a tied output, a token's logit is the dot product of x with that token's own embedding."""
        return F.linear(x, self.embedding.weight)

    def cross_attentions(self) -> list[CrossAttention]:
        return [module for module in self.decoder.modules() if isinstance(module, CrossAttention)]

    def empty_cache(self, hypotheses: int) -> SelfCache:
        config = self.config
        shape = (config.decoder_layers, 2, hypotheses, config.key_heads, 0, config.head_width)
        return SelfCache(self.embedding.weight.new_empty(shape))

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device


class LayerStack(nn.Module):
    """The encoder or the decoder: tell it the positions, then apply each layer in turn."""

    def __init__(self, config: Architecture, stack: Stack, layers: int) -> None:
        super().__init__()
        self.entry, self.exit = Site(stack, "input"), Site(stack, "output")
        self.scale = config.width**0.5 if config.scale_embedding else None
        self.positions = make_positions(config, both_ways=stack == "encoder")
        self.embedding_norm = make_norm(config) if config.embedding_norm else None
        self.layers = nn.ModuleList(Layer(config, stack, index) for index in range(layers))
        self.norm = make_norm(config) if config.norm_first else None

    def forward(self, x: Tensor, context: Context) -> Tensor:
        x = self.begin(x, context)
        for layer in self.layers:
            x = layer(x, context)
        if self.norm is not None:
            x = self.norm(x)
        return context.tap(self.exit, "stream", x)

    def begin(self, x: Tensor, context: Context) -> Tensor:
        start, new = 0, x.shape[1]
        if context.cache is not None:
            start = context.cache.grow(new)
        positions = self.positions(start, start + new)
        positions = context.tap(self.entry, "positions", positions)

        embedding = x if self.scale is None else x * self.scale
        positioned = embedding = context.tap(self.entry, "embedding", embedding)
        match self.positions:
            case AbsolutePositions():  # they go into the vectors
                positioned = embedding + positions
            case RelativePositions():  # they go into the scores
                context.bias = positions
            case RotaryPositions():  # they turn the queries and keys
                context.rotation = positions.cos(), positions.sin()
        stream = positioned if self.embedding_norm is None else self.embedding_norm(positioned)
        show(context.tap, self.entry, positioned=positioned, stream=stream)
        return drop(stream, context.dropout.outer)


class Layer(nn.Module):
    """An encoder layer is a decoder layer without the cross-attention."""

    def __init__(self, config: Architecture, stack: Stack, index: int) -> None:
        super().__init__()
        self.self_attention = Residual(config, SelfAttention(config, Site(stack, "self", index)))
        self.cross_attention = None
        if stack == "decoder" and config.encoder_layers:
            self.cross_attention = Residual(config, CrossAttention(config, Site(stack, "cross", index)))
        self.feed_forward = Residual(config, FeedForward(config, Site(stack, "feed-forward", index)))

    def forward(self, x: Tensor, context: Context) -> Tensor:
        x = self.self_attention(x, context)
        if self.cross_attention is not None:
            x = self.cross_attention(x, context)
        return self.feed_forward(x, context)


class Residual(nn.Module):
    """Add and norm: x + block(norm(x)) with pre-norm, and norm(x + block(x)) with post-norm."""

    def __init__(self, config: Architecture, block: SelfAttention | CrossAttention | FeedForward) -> None:
        super().__init__()
        self.site, self.norm_first = block.site, config.norm_first
        self.norm = make_norm(config)
        self.block = block

    def forward(self, x: Tensor, context: Context) -> Tensor:
        change = self.block(self.norm(x) if self.norm_first else x, context)
        change = context.tap(self.site, "output", change)
        total = x + drop(change, context.dropout.outer)
        stream = total if self.norm_first else self.norm(total)
        show(context.tap, self.site, sum=total, stream=stream)
        return stream


class FeedForward(nn.Module):
    """Works on each position alone: widen, apply the activation, narrow again."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__()
        self.site = site
        self.activation = ACTIVATIONS[config.activation]
        bias = config.bias if config.feed_forward_bias is None else config.feed_forward_bias
        self.up = nn.Linear(config.width, config.feed_forward, bias)
        self.gated = nn.Linear(config.width, config.feed_forward, bias) if config.gated else None
        self.down = nn.Linear(config.feed_forward, config.width, bias)

    def forward(self, x: Tensor, context: Context) -> Tensor:
        up = self.up(x)  # (B, T, feed_forward)
        gated = None if self.gated is None else self.gated(x)  # a second projection, which the activation gates
        activated = self.activation(up) if gated is None else self.activation(up) * gated
        show(context.tap, self.site, input=x, up=up, gated=gated, activated=activated)
        return self.down(drop(activated, context.dropout.inner))
