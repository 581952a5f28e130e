"""Where a user's module looks its tokens up, so that their embeddings can be scaled."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ..support.errors import AttnscopeError
from ..support.language import tr


class Lookup(NamedTuple):
    call: int  # among a pass's embedding lookups
    start: int  # where the tokens begin among its ids, which may be padded
    gates: slice  # of the source's tokens and the target's, end to end


class Gated(TorchFunctionMode):
    """Multiplies each token's embedding by its gate, and notes the ids of every lookup."""

    def __init__(self, lookups: Sequence[Lookup] = (), gates: Tensor | None = None) -> None:
        super().__init__()
        self._lookups, self.gates = lookups, torch.empty(0) if gates is None else gates
        self.ids: list[Tensor] = []

    def __enter__(self) -> Gated:
        self.ids = []
        return super().__enter__()

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if func is F.embedding:
            for call, start, part in self._lookups:
                if call == len(self.ids):
                    gates = self.gates[part].to(result)
                    padded = F.pad(gates, (start, args[0].numel() - start - len(gates)), value=1)
                    result = result * padded.view(*args[0].shape, 1)
            self.ids.append(args[0].flatten())
        return result


def find_embeddings(runner: Any, source: list[int] | None, target: list[int]) -> list[Lookup]:
    """A sentence's lookups are those whose ids change with its last token. Positions' and the other's don't."""

    def ids_of(source: list[int] | None, target: list[int]) -> list[list[int]]:
        runner(source, target, heard := Gated())
        return [each.tolist() for each in heard.ids]

    def changed(tokens: list[int], labels: Sequence[str]) -> list[int]:
        middle = len(labels) // 2  # which is seldom a special token
        return [*tokens[:-1], middle - (tokens[-1] == middle)]

    adapter, usual, first, lookups = runner.adapter, ids_of(source, target), len(source or ()), []
    sides = [(target, first, ids_of(source, changed(target, adapter.target_vocab)))]
    if source:
        sides.append((source, 0, ids_of(changed(source, adapter.source_vocab or ()), target)))
    for tokens, offset, other in sides:
        found = [
            Lookup(call, stop - len(tokens), slice(offset, offset + len(tokens)))
            for call, (ids, others) in enumerate(zip(usual, other))
            for stop in range(len(tokens), min(len(ids), len(others)) + 1)
            if ids[stop - 1] != others[stop - 1] and ids[stop - len(tokens) : stop] == tokens
        ]
        if not found:
            raise AttnscopeError(
                tr("This needs the adapter's model to look its tokens up, as given, in an nn.Embedding.")
            )
        lookups += found
    return lookups
