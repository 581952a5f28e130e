"""The shape of a Transformer: all that is needed to build one, and nothing about its weights."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .errors import AttnscopeError

Size = Annotated[int, Meta(ge=1, le=1_000_000)]
Count = Annotated[int, Meta(ge=1, le=128)]
Activation = Literal["relu", "gelu", "gelu-tanh", "silu"]
Positions = Literal["sinusoidal", "learned", "relative"]


class Architecture(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The defaults are those of "Attention Is All You Need"."""

    vocabulary: Size
    source_vocabulary: Size | None = None  # None: source and target share one embedding
    width: Annotated[int, Meta(ge=1, le=16_384)] = 512
    heads: Count = 8
    head_width: Size = 64
    feed_forward: Size = 2048
    encoder_layers: Count = 6
    decoder_layers: Count = 6

    norm: Literal["layer", "rms"] = "layer"
    norm_first: bool = False  # pre-norm, with one more norm at the end of each stack
    norm_epsilon: Annotated[float, Meta(gt=0)] = 1e-5
    activation: Activation = "relu"
    gated: bool = False
    bias: bool = True

    positions: Positions = "sinusoidal"
    max_positions: Annotated[int, Meta(ge=1, le=16_384)] = 1024
    relative_buckets: Annotated[int, Meta(ge=4, le=1024)] = 32
    relative_max_distance: Size = 128

    scale_embedding: bool = True  # multiply embeddings by √width
    scale_scores: bool = True  # divide attention scores by √head_width
    scale_output: bool = False  # divide the last vector by √width
    tied_output: bool = True  # the embedding doubles as the projection to the vocabulary

    def summary(self) -> str:
        layers = f"{self.decoder_layers}"
        if self.encoder_layers != self.decoder_layers:
            layers = f"{self.encoder_layers} + {layers}"
        return f"{layers} layers · {self.heads} heads · d = {self.width}"


def head_width(width: int, heads: int) -> int:
    if width % heads:
        raise AttnscopeError(f"A width of {width} can't be split evenly among {heads} heads.")
    return width // heads
