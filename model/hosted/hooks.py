"""Where in transformers' module the tap is shown things, and the hooks that do it for the length of one call."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from torch import Tensor, nn

from ..transformer.tap import Part, Site, Stack, Tap
from .ear import Ear


@dataclass(frozen=True)
class Places:
    """In one stack."""

    attentions: dict[nn.Module, Part]
    embeddings: list[nn.Module] = field(default_factory=list)  # that look the tokens up
    blocks: list[nn.Module] = field(default_factory=list)  # the layers, if the stream between them can be read
    head: nn.Module | None = None  # the projection to the vocabulary


def here_only(hook: Callable[..., Any]) -> Callable[..., Any]:
    """A cancelled step may still be running in another thread, on the same module and with a tap of its own."""
    thread = threading.get_ident()
    return lambda *arguments: hook(*arguments) if threading.get_ident() == thread else None


@contextmanager
def listening(sites: dict[nn.Module, Callable[[], Site]], tap: Tap, batch: int) -> Iterator[None]:
    """An ear is on only inside these modules, since it slows down every operation."""
    ears: list[Ear] = []

    def enter(module: nn.Module, _: Any) -> None:
        ears.append(Ear(tap, sites[module](), batch))
        ears[-1].__enter__()

    def leave(*_: Any) -> None:
        ears.pop().__exit__(None, None, None)

    with ExitStack() as hooks:
        for module in sites:
            hooks.enter_context(module.register_forward_pre_hook(here_only(enter)))
            hooks.enter_context(module.register_forward_hook(here_only(leave)))
        try:
            yield
        finally:
            while ears:  # after an error
                leave()


@contextmanager
def tapped(places: Places, stack: Stack, tap: Tap, batch: int) -> Iterator[None]:
    unread = set(places.embeddings)
    calls, entry, exit_ = Counter[Part](), Site(stack, "input"), Site(stack, "output")

    def next_site(part: Part) -> Site:  # by call and not by module, since some models use one module many times
        calls[part] += 1
        return Site(stack, part, calls[part] - 1)

    def embedded(module: nn.Module, _: Any, output: Tensor) -> Tensor:
        if module not in unread:  # a second lookup is of padding
            return output
        unread.remove(module)
        return tap(entry, "embedding", output)

    def entering(_: nn.Module, args: Any, kwargs: Any) -> None:
        tap(entry, "stream", args[0] if args else kwargs["hidden_states"])

    def leaving(layer: int, _: nn.Module, __: Any, output: Any) -> None:
        tap(Site(stack, "feed-forward", layer), "stream", stream_in(output))

    def projecting(_: nn.Module, args: Any) -> tuple[Any, ...]:
        return tap(exit_, "stream", args[0]), *args[1:]

    with ExitStack() as hooks:
        for module in places.embeddings:
            hooks.enter_context(module.register_forward_hook(here_only(embedded)))
        for module in places.blocks[:1]:
            hooks.enter_context(module.register_forward_pre_hook(here_only(entering), with_kwargs=True))
        for layer, module in enumerate(places.blocks):
            hooks.enter_context(module.register_forward_hook(here_only(partial(leaving, layer))))
        if places.head is not None:
            hooks.enter_context(places.head.register_forward_pre_hook(here_only(projecting)))
        with listening({each: partial(next_site, part) for each, part in places.attentions.items()}, tap, batch):
            yield


def stream_in(output: Any) -> Tensor:
    """Of what a layer returned."""
    return output if isinstance(output, Tensor) else output[0]
