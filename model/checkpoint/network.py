"""What the rest of the program needs from a model, whether it is our Transformer or a user's own module."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from msgspec import Struct

from ..support.errors import AttnscopeError
from ..support.language import mark, reworded, tr
from ..transformer.tap import Tap, untapped

if TYPE_CHECKING:
    import torch
    from torch import Tensor

Kind = Literal["self", "cross", "encoder"]
# Words that go into a message's field, through `tr`.
FIELD_WORDS = (mark("self"), mark("cross"), mark("encoder"), mark("decoder"), mark("source"), mark("target"))
Hidden = Literal["future", "past", "nothing"]

# Traits are saved with a run and compared, so they hold English, which these templates translate for display.
_SUMMARY_PARTS = (
    mark("1 layer"),
    mark("{count} layers"),
    mark("1 head"),
    mark("{count} heads"),
    mark("{count} heads ({shared} KV)"),
    mark("{count} parameters"),
)
WARNINGS = {
    "widths": mark(
        "Keys and values have different widths. All are padded with zeros to {width}, "
        "so the size of the cache is overstated."
    ),
    "not finite": mark("The parameter {name} holds NaN or infinity."),
    "padding": mark(
        "The {kind} attention gives weight to padding or other added positions, which are not drawn, "
        "so its rows add up to less than 1."
    ),
    "vocabulary": mark("The model scores {scores} tokens, but target_vocab has {labels}."),
    "source": mark("The source is limited to {count} tokens. {reason}"),
    "target": mark("The target is limited to {count} tokens. {reason}"),
}


class Traits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    summary: str  # such as "6 layers · 8 heads · d = 512"
    heads: dict[Kind, tuple[int, int]]  # (layers, heads) of each kind of attention that the model has
    key_value_heads: int  # fewer than the self heads where queries are grouped
    max_source: int
    max_positions: int  # of the decoder, the start token or prompt included
    decoder_only: bool = False
    self_mask: Hidden = "future"  # what self-attention really can't see
    causal: bool = True  # whether no prediction depends on a later token
    engine: bool = True  # False for a probed module: no cache, no batches, and taps only inside attention
    warnings: tuple[str, ...] = ()


def worded_summary(traits: Traits) -> str:
    """`traits.summary` in the present language."""
    return " · ".join(reworded(part, _SUMMARY_PARTS) for part in traits.summary.split(" · "))


def worded_warnings(traits: Traits) -> list[str]:
    """`traits.warnings` in the present language."""
    return [reworded(warning, WARNINGS.values()) for warning in traits.warnings]


class Network(Protocol):
    @property
    def traits(self) -> Traits: ...

    @property
    def device(self) -> "torch.device": ...

    def encode(self, source: "Tensor", padding: "Tensor | None" = None, tap: Tap = untapped) -> Any:
        """Source ids (B, S) -> whatever `decode` needs of them. Not called for a decoder-only model."""
        ...

    def decode(self, target: "Tensor", source: Any, cache: Any = None, tap: Tap = untapped) -> "Tensor":
        """Target ids (B, T) -> logits (B, T, V)."""
        ...


class NoWeightsError(AttnscopeError):
    def __init__(self) -> None:
        super().__init__(tr("This needs the checkpoint's weights, and the saved run was opened without them."))


@dataclass(frozen=True)
class AbsentNetwork:
    """Stands in for the model of a saved run whose checkpoint is not at hand."""

    traits: Traits
    device: "torch.device"

    def encode(self, source: "Tensor", padding: "Tensor | None" = None, tap: Tap = untapped) -> Any:
        raise NoWeightsError

    def decode(self, target: "Tensor", source: Any, cache: Any = None, tap: Tap = untapped) -> "Tensor":
        return self.encode(target)
