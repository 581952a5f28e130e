"""Finding the attention, the embeddings and the layers in a module, by watching it read a few made-up tokens."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..support.language import tr
from ..transformer.tap import Part, Site
from .hooks import Places, listening, stream_in


class UnfitError(Exception):
    """Why a model can't be shown truthfully, as the end of a sentence that begins with its name."""


class Call(NamedTuple):
    module: nn.Module
    part: Part
    values: dict[str, Tensor]  # as an ear shows them


def examine(module: Any, run: Callable[[], Any], ids: Tensor) -> tuple[Places, list[Call]]:
    """Of the stack that `run` gives `ids` (1, T) to. Attention to any other number of keys is taken for cross."""
    length, called, given = ids.shape[1], [], {}
    shown: dict[int, list[tuple[str, Tensor]]] = {}

    def site_for(candidate: nn.Module) -> Site:
        called.append(candidate)
        return Site("decoder", "self", len(called) - 1)

    def note(site: Site, name: str, value: Any) -> Any:
        shown.setdefault(site.layer, []).append((name, value))
        return value

    def keep(part: nn.Module, args: Any, output: Any) -> None:
        given.setdefault(part, []).append((args[0] if args else None, output))

    candidates = [each for each in module.modules() if re.search("Attention|Attn|MLA", type(each).__name__)]
    with ExitStack() as hooks, listening({each: partial(site_for, each) for each in candidates}, note, 1):
        for each in module.modules():
            hooks.enter_context(each.register_forward_hook(keep))
        run()
    heard = [(called[call], notes) for call, notes in shown.items() if "heads" in dict(notes)]
    modules = {each for each, _ in heard}
    innermost = [(each, notes) for each, notes in heard if len(modules.intersection(each.modules())) == 1]
    calls = [_call(each, notes, length) for each, notes in innermost]

    def is_stream(value: Any) -> bool:
        return isinstance(value, Tensor) and value.ndim == 3 and value.shape[:2] == (1, length)

    once = {part: notes[0] for part, notes in given.items() if len(notes) == 1}
    embeddings: list[nn.Module] = [
        part
        for part, ((read, output), *_) in given.items()
        if isinstance(part, nn.Embedding) and isinstance(read, Tensor) and read.equal(ids) and is_stream(output)
    ]
    blocks = _layers(module, {call.module for call in calls}) if calls else []
    readable = all(each in once and is_stream(stream_in(once[each][1])) for each in blocks)
    head = module.get_output_embeddings()
    head = head if head in once and is_stream(once[head][0]) else None
    return Places({call.module: call.part for call in calls}, embeddings, blocks if readable else [], head), calls


def check_drawable(calls: list[Call], run: Callable[[], Any], length: int, source_length: int = 0) -> None:
    """Each call must have a row for each token, and a column for each token or for each of the source's."""
    for queries, keys in (call.values["weights"].shape[2:] for call in calls):
        if queries != length or keys not in (length, source_length):
            text = tr(
                "attends in blocks, or to more than its tokens ({queries} queries by {keys} keys for {length} tokens), "
                "so its weights can't be matched to tokens."
            )
            raise UnfitError(text.format(queries=queries, keys=keys, length=length))
    if not any(call.part == "self" for call in calls):
        with _SoftmaxSeen() as softmax:
            run()
        raise UnfitError(
            tr("computes its attention in a way of its own, which attnscope can't follow.")
            if softmax.seen
            else tr("has no softmax attention: it carries a state from token to token, so there are no maps to draw.")
        )


class _SoftmaxSeen(TorchFunctionMode):
    seen = False

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        self.seen |= getattr(func, "__name__", "") in ("softmax", "logsumexp") and result.ndim > 3
        return result


def _call(module: nn.Module, notes: list[tuple[str, Tensor]], length: int) -> Call:
    values = dict(notes)
    if len(notes) > len(values):
        raise UnfitError(tr("combines several attention maps in each head, so no one map is what the head did."))
    return Call(module, "self" if values["weights"].shape[3] == length else "cross", values)


def _layers(module: nn.Module, attentions: set[nn.Module]) -> list[nn.Module]:
    """The outermost list that holds all the attention."""
    lists = (each for each in module.modules() if isinstance(each, nn.ModuleList))
    return list(next((each for each in lists if attentions <= set(each.modules())), []))
