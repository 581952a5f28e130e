"""A recipe: all the settings of a training, as a TOML file gives them."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ..formats.learned_vocabulary import TokenKind
from ..support.errors import AttnscopeError
from ..support.files import reading
from ..support.language import tr
from ..transformer.architecture import Activation, Architecture, Count, Positions, Size, head_width

Share = Annotated[float, Meta(ge=0, lt=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Language = Annotated[str, Meta(pattern="^[a-z]{2,3}$")]
SHAPE = ("width", "heads", "feed_forward", "encoder_layers", "decoder_layers", "norm_first", "activation", "positions")


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    description: str = ""
    examples: tuple[str, ...] = ()  # sources for the window to offer; never trained on as such
    languages: Annotated[tuple[Language, ...], Meta(max_length=2)] = ()  # with two, a glossary is derived

    extra_pairs: tuple[str, ...] = ()  # more files of pairs, relative to the recipe
    extra_repeats: Annotated[int, Meta(ge=1, le=1000)] = 1
    casual: Share = 0.25  # how often a pair is shown in lower case or without its final stop
    tokens: TokenKind = "subwords"
    vocabulary: Annotated[int, Meta(ge=16, le=100_000)] = 6000
    shared_vocabulary: bool = True

    width: Annotated[int, Meta(ge=1, le=16_384)] = 192
    heads: Count = 4
    feed_forward: Size = 768
    encoder_layers: Annotated[int, Meta(ge=0, le=128)] = 3  # 0: a decoder-only model, which learns from lines
    decoder_layers: Count = 3
    norm_first: bool = True
    activation: Activation = "relu"
    positions: Positions = "sinusoidal"

    steps: Annotated[int, Meta(ge=1, le=100_000_000)] = 4000
    batch: Annotated[int, Meta(ge=1, le=65_536)] = 128  # pairs
    learning_rate: Annotated[float, Meta(gt=0, le=1e30)] = 2e-3
    warmup: Share = 0.08  # of the steps; the rate then falls linearly to 0
    weight_decay: Amount = 0.01
    label_smoothing: Share = 0.1
    # The last part of the steps goes without smoothing, which would leave that much probability on nonsense.
    unsmoothed: Share = 0.2
    dropout: Share = 0.0
    inner_dropout: Share = 0.0  # on attention weights and feed-forward activations
    consistency: Amount = 0.0  # R-Drop: how much two passes with different dropout must agree
    mistake: str | None = None  # train it broken: one of settings.MISTAKES
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    snapshots: tuple[Annotated[int, Meta(ge=1)], ...] | None = None  # steps; by default at 2%, 10% and 30%
    store: Literal["float32", "float16"] = "float32"

    def snapshot_steps(self) -> set[int]:
        if self.snapshots is not None:
            return set(self.snapshots)
        return {round(self.steps * share) for share in (0.02, 0.1, 0.3)} - {0}

    def architecture(self, source_vocabulary: int, vocabulary: int) -> Architecture:
        return Architecture(
            vocabulary=vocabulary,
            source_vocabulary=None if self.shared_vocabulary or not self.encoder_layers else source_vocabulary,
            head_width=head_width(self.width, self.heads),
            **{key: getattr(self, key) for key in SHAPE},
        )

    def changed(self, **changes: Any) -> Recipe:
        """A checked copy. Values may be text, as a command line gives them."""
        try:
            return msgspec.convert(msgspec.structs.asdict(self) | changes, Recipe, strict=False)
        except msgspec.ValidationError as error:
            raise AttnscopeError(tr("That is not a valid recipe: {error}").format(error=error)) from error


def read_recipe(path: Path) -> dict[str, Any]:
    """The settings that the file gives, to change a recipe with."""
    with reading(path):
        given = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        recipe = msgspec.convert(given, Recipe)
    return given | {"extra_pairs": [str(path.parent / name) for name in recipe.extra_pairs]}
