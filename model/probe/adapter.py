"""What a user tells us about their own model. docs/adapters.md is the manual."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from torch import Tensor, nn

from ..support.errors import AttnscopeError
from ..support.language import tr


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Adapter:
    module: nn.Module
    # Ids (1, S) and (1, T) -> logits, log-probabilities or probabilities (1, T, V). Decoder-only: the source is None.
    forward: Callable[[Any, Tensor], Any]
    encode: Callable[[str], Any]  # source text -> ids, special tokens included
    source_vocab: Sequence[str] | None  # id -> label; None for a decoder-only model
    target_vocab: Sequence[str]
    start_id: int | None = None  # a decoder-only model needs none
    end_id: int | None  # None if the model never ends its output
    encode_target: Callable[[str], Any] | None = None
    detokenize: Callable[[list[int]], str] | None = None
    max_source: int | None = None
    max_steps: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.module, nn.Module):
            raise AttnscopeError(
                tr("module must be a torch.nn.Module, not {type}.").format(type=type(self.module).__name__)
            )
        for name in ("forward", "encode", "encode_target", "detokenize"):
            function = getattr(self, name)
            if not callable(function) and (function is not None or name in ("forward", "encode")):
                raise AttnscopeError(
                    tr("{name} must be a function, not {type}.").format(name=name, type=type(function).__name__)
                )
        for name in ["target_vocab"] if self.decoder_only else ["source_vocab", "target_vocab"]:
            object.__setattr__(self, name, _labels(name, getattr(self, name)))
        if self.start_id is None and not self.decoder_only:
            raise AttnscopeError(tr("start_id must be given, unless the model is decoder-only (source_vocab=None)."))
        last = len(self.target_vocab) - 1
        bounds = {"start_id": (0, last), "end_id": (0, last), "max_source": (1, 10**9), "max_steps": (1, 10**9)}
        for name, (lowest, highest) in bounds.items():
            if (value := getattr(self, name)) is None:
                continue
            if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
                raise AttnscopeError(
                    tr("{name} must be a whole number from {lowest} to {highest:,}, not {value!r}.").format(
                        name=name, lowest=lowest, highest=highest, value=value
                    )
                )
            object.__setattr__(self, name, int(value))

    @property
    def decoder_only(self) -> bool:
        return self.source_vocab is None


def _labels(name: str, vocabulary: Any) -> tuple[str, ...]:
    try:
        labels = tuple(vocabulary[token] for token in range(len(vocabulary)))
    except TypeError, LookupError:
        labels = ()
    if len(labels) < 2 or not all(isinstance(label, str) for label in labels):
        raise AttnscopeError(
            tr("{name} must be a list of at least two strings, in which each token stands at its id.").format(name=name)
        )
    return labels
