"""What one pass through a stack hands to each of its layers, beside the vectors."""

from dataclasses import dataclass
from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor

from .cache import CrossCache, SelfCache
from .tap import Tap, untapped


class Dropout(NamedTuple):
    """The shares that training zeroes at random. Decoding drops nothing."""

    outer: float = 0.0  # of the embeddings, and of what each block adds to them
    inner: float = 0.0  # of attention weights and activations


NO_DROPOUT = Dropout()


@dataclass(slots=True)
class Context:
    mask: Tensor | None = None  # for self-attention: True where a query must not look
    bias: Tensor | None = None  # relative positions, added to the scores: (H, queries, keys)
    rotation: tuple[Tensor, Tensor] | None = None  # rotary positions, as cosines and sines: (T, d_k)
    source: CrossCache | None = None
    cache: SelfCache | None = None
    dropout: Dropout = NO_DROPOUT
    tap: Tap = untapped


def drop(x: Tensor, share: float) -> Tensor:
    return F.dropout(x, share) if share else x
