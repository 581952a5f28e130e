"""The same hypothesis decoded with and without the cache: the work of each, and what the cache holds."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ...checkpoint.settings import Settings
from ...decoding.passes import replay
from ...decoding.run import Choice, Fate, Floats, Run
from ...decoding.stepper import make_stepper, uses_cache
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...transformer.tap import Site
from .trace import engine_of


def step_along(run: Run, tokens: Sequence[int], settings: Settings) -> Iterator[Tensor]:
    """Feed `tokens` back one at a time, outside the run's tree. The encoder runs now, and each step when asked.

    Gives each step's log-probabilities (V).
    """
    stepper, choice = make_stepper(run.checkpoint, [run.source], settings), None

    def advance(token: int) -> Tensor:
        nonlocal choice
        (((step,), log_probabilities),) = stepper.step([[choice]])
        choice = Choice(step, token, float(log_probabilities[0, token]), Fate.KEPT)
        return log_probabilities[0]

    return map(advance, tokens)


@dataclass(frozen=True)
class Work:
    """For each step, with the cache (True) and without it. The encoder runs once either way, and isn't counted."""

    multiplications: dict[bool, list[int]] = field(default_factory=lambda: {True: [], False: []})
    differences: list[float] = field(default_factory=list)  # the largest, between the two's probabilities


class _Counter(TorchFunctionMode):
    """Counts the multiplications of the matrix products that are really carried out."""

    multiplications = 0

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if getattr(func, "__name__", "") in ("mm", "bmm", "matmul", "__matmul__", "linear"):
            self.multiplications += result.numel() * args[0].shape[-1]
        return result


def measure_work(run: Run, tokens: Sequence[int]) -> Generator[None, None, Work]:
    engine_of(run)
    work = Work()
    settings = {cached: replace(run.settings, no_cache=not cached) for cached in (True, False)}
    if not uses_cache(run.checkpoint, settings[True]):
        raise AttnscopeError(tr("With this mistake earlier positions change at every step, so nothing can be cached."))
    steppers = {cached: step_along(run, tokens, settings[cached]) for cached in settings}
    for _ in tokens:
        outputs = []
        for cached, stepper in steppers.items():
            with _Counter() as counter:
                outputs.append(next(stepper))
            work.multiplications[cached].append(counter.multiplications)
            yield
        work.differences.append(float((outputs[0].exp() - outputs[1].exp()).abs().max()))
    return work


def cached_matrices(run: Run, path: Sequence[Choice], kind: str, layer: int) -> Floats:
    """A layer's keys and values, all heads side by side: (2, positions, H * d_k)."""
    stored = [choice.step.record.keys_values for choice in path]
    if run.prefill:
        stored = [*([None] if run.prefill.keys_values is None else run.prefill.keys_values), *stored]
    kept = [each[layer].flatten(1) for each in stored if each is not None]
    if kind == "self" and len(kept) == len(stored):
        return torch.stack(kept, dim=1).cpu().numpy()

    def listen(site: Site, name: str, value: Any) -> Any:
        if site == Site("decoder", "self" if kind == "self" else "cross", layer) and name in ("keys", "values"):
            found.append(value[0].transpose(0, 1).flatten(1))
        return value

    found: list[Tensor] = []
    replay(run, path[-1].step, listen)  # steps don't keep the cross part, nor saved runs either part
    return torch.stack(found).cpu().numpy()
