"""The shape of a Transformer: all that is needed to build one, and nothing about its weights."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..support.errors import AttnscopeError
from ..support.language import tr

Size = Annotated[int, Meta(ge=1, le=1_000_000)]
Count = Annotated[int, Meta(ge=1, le=128)]
Activation = Literal["relu", "gelu", "gelu-tanh", "silu"]
Positions = Literal["sinusoidal", "sinusoidal-halves", "learned", "relative", "rotary"]
Positive = Annotated[float, Meta(gt=0)]


class RotaryStretch(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Slows the rotations down, so that a model can read longer texts than it was first trained on."""

    factor: Positive
    # Wavelengths, in positions. Those below the first are left alone, and those between are blended. None slows all.
    between: tuple[Positive, Positive] | None = None


class Architecture(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The defaults are those of "Attention Is All You Need"."""

    vocabulary: Size
    source_vocabulary: Size | None = None  # None: source and target share one embedding
    width: Annotated[int, Meta(ge=1, le=16_384)] = 512
    heads: Count = 8
    key_value_heads: Count | None = None  # fewer than `heads`: groups of queries share keys and values
    head_width: Size = 64
    feed_forward: Size = 2048
    encoder_layers: Annotated[int, Meta(ge=0, le=128)] = 6  # 0: decoder-only, as GPT is
    decoder_layers: Count = 6

    norm: Literal["layer", "rms"] = "layer"
    norm_first: bool = False  # pre-norm, with one more norm at the end of each stack
    norm_epsilon: Positive = 1e-5
    embedding_norm: bool = False  # one more norm, before each stack's first layer
    activation: Activation = "relu"
    gated: bool = False
    bias: bool = True
    feed_forward_bias: bool | None = None  # None: as `bias`
    join_bias: bool | None = None  # of the matrix that joins the heads. None: as `bias`
    query_key_norm: bool = False  # each head's queries and keys are brought to a standard size
    window: Size | None = None  # a decoder position sees only so many of the last ones, itself included

    positions: Positions = "sinusoidal"
    max_positions: Annotated[int, Meta(ge=1, le=16_384)] = 1024
    relative_buckets: Annotated[int, Meta(ge=4, le=1024)] = 32
    relative_max_distance: Size = 128
    rotary_base: Positive = 10_000.0
    rotary_stretch: RotaryStretch | None = None

    scale_embedding: bool = True  # multiply embeddings by √width
    scale_scores: bool = True  # divide attention scores by √head_width
    scale_output: bool = False  # divide the last vector by √width
    tied_output: bool = True  # the embedding doubles as the projection to the vocabulary
    output_bias: bool = False  # a learned number added to each token's logit

    def __post_init__(self) -> None:
        if self.heads % self.key_heads:
            raise AttnscopeError(
                tr("{heads} heads can't be grouped evenly on {key_heads} key-value heads.").format(
                    heads=self.heads, key_heads=self.key_heads
                )
            )
        if self.positions == "rotary" and self.head_width % 2:
            raise AttnscopeError(
                tr("Rotary positions turn pairs of numbers, so a head can't be {head_width} wide.").format(
                    head_width=self.head_width
                )
            )
        if self.source_vocabulary and not self.encoder_layers:
            raise AttnscopeError(tr("A model with no encoder can't have a source vocabulary of its own."))

    @property
    def key_heads(self) -> int:
        return self.key_value_heads or self.heads

    def matrix_parameters(self) -> int:
        """All parameters but the norms, biases and positions, which are few. Needs no torch."""
        attention = 2 * (self.heads + self.key_heads) * self.head_width
        layer = attention + (3 if self.gated else 2) * self.feed_forward
        crossing = self.decoder_layers * attention if self.encoder_layers else 0
        embeddings = self.vocabulary * (1 if self.tied_output else 2) + (self.source_vocabulary or 0)
        return self.width * (embeddings + (self.encoder_layers + self.decoder_layers) * layer + crossing)


def head_width(width: int, heads: int) -> int:
    if heads < 1 or width % heads:
        raise AttnscopeError(
            tr("A width of {width} can't be split evenly among {heads} heads.").format(width=width, heads=heads)
        )
    return width // heads
