"""The one way to watch or change a forward pass.

Each part does its mathematics, and then `show`s the tap what it computed. A few values, above all what goes into
attention, are `offer`ed instead: the pass goes on with whatever the tap hands back. Recording and every what-if are
taps, so the model holds no code for them.
"""

from typing import Any, Literal, NamedTuple, Protocol

Stack = Literal["encoder", "decoder"]
Part = Literal["input", "self", "cross", "feed-forward", "output"]
Kind = Literal["self", "cross", "encoder"]  # of attention


class Tap(Protocol):
    def __call__(self, site: Site, name: str, value: Any, /) -> Any: ...


class Site(NamedTuple):
    """A place in the model. The input and output of a stack have no layer, and use 0."""

    stack: Stack
    part: Part
    layer: int = 0

    @property
    def kind(self) -> Kind:
        """Of the attention that is here."""
        return "encoder" if self.stack == "encoder" else "cross" if self.part == "cross" else "self"


def show(tap: Tap, site: Site, **values: Any) -> None:
    """None stands for a value that this model doesn't have."""
    for name, value in values.items():
        if value is not None:
            tap(site, name, value)


def offer(tap: Tap, site: Site, **values: Any) -> list[Any]:
    return [tap(site, name, value) for name, value in values.items()]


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
