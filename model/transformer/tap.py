"""The one way to watch or change a forward pass.

The Transformer hands every intermediate value to a tap, and carries on with whatever the tap returns.
Recording attention, dropout in training and every what-if are taps, so the model holds no code for them.
"""

from typing import Any, Literal, NamedTuple, Protocol

Stack = Literal["encoder", "decoder"]
Part = Literal["input", "self", "cross", "feed-forward", "output"]


class Site(NamedTuple):
    """A place in the model. The input and output of a stack have no layer, and use 0."""

    stack: Stack
    part: Part
    layer: int = 0


class Tap(Protocol):
    def __call__(self, site: Site, name: str, value: Any, /) -> Any: ...


def kind_at(site: Site) -> str:
    """The kind of attention at an attention site: "self", "cross" or "encoder"."""
    return "encoder" if site.stack == "encoder" else site.part


def untapped(site: Site, name: str, value: Any) -> Any:
    return value


def chain(*taps: Tap) -> Tap:
    """One tap that passes each value through `taps` in order."""
    taps = tuple(tap for tap in taps if tap is not untapped)
    if len(taps) <= 1:
        return taps[0] if taps else untapped

    def chained(site: Site, name: str, value: Any) -> Any:
        for tap in taps:
            value = tap(site, name, value)
        return value

    return chained


class AttentionRecorder:
    """Keeps the attention weights of a pass: for each kind, a (batch, heads, queries, keys) tensor a layer."""

    def __init__(self) -> None:
        self.weights: dict[str, list[Any]] = {"encoder": [], "self": [], "cross": []}

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name == "weights":
            self.weights[kind_at(site)].append(value)
        return value
