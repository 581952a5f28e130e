"""The insides of one step: every value that the forward pass makes for it, taken from one tapped pass."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..errors import AttnscopeError
from ..language import tr
from ..network import Kind, NoWeightsError
from ..run import Floats, Run, Step
from ..tap import Site, kind_at
from ..transformer import Transformer
from .passes import replay

BY_HEAD = ("queries", "unrotated_queries", "scores", "scaled", "biased", "masked", "weights", "heads")
LENS_TOP = 5

Key = tuple[str, int, str]  # (part, layer, name), as tapped in the decoder


def engine_of(run: Run) -> Transformer:
    if not run.checkpoint.has_weights:
        raise NoWeightsError
    if not isinstance(run.checkpoint.model, Transformer):
        raise AttnscopeError(tr("An adapter lets attnscope see attention alone, and this needs the rest of the model."))
    return run.checkpoint.model


def _floats(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy().copy()  # a copy, or a row would keep its whole matrix alive


def trace(run: Run, step: Step) -> dict[Key, Floats]:
    """The decoder's values at the step's position: a vector each, or one for each head; and all keys and values."""
    config, position, values = engine_of(run).config, run.position(step), {}

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.stack == "decoder" and name not in ("mask", "unrotated_keys"):
            if name == "positions":
                row = value[:, position] if config.positions == "relative" else value[position]
            elif name in ("keys", "values"):
                row = value[0]  # (H, keys, d_k)
            else:
                row = value[0, :, position] if name in BY_HEAD else value[0, position]
            values[site.part, site.layer, name] = _floats(row)
        return value

    logits = replay(run, step, listen)[position]
    return values | {("output", 0, "probabilities"): _floats(logits.softmax(-1))}


@dataclass(frozen=True)
class Arithmetic:
    """One head's attention, stage by stage. Rows are queries; the step's own is `row`."""

    row: int
    queries: Floats  # (queries, d_k)
    unrotated_queries: Floats | None
    keys: Floats  # (keys, d_k)
    values: Floats
    stages: dict[str, Floats]  # "scores" to "weights", those that the model has: (queries, keys)
    weighted: Floats  # each value times the row's weight for it: (keys, d_k)
    head: Floats  # their sum: (d_k), or 0 if the head is switched off
    joined: Floats  # all heads: (H * d_k)
    projected: Floats | None  # (D); a probed module doesn't show it
    contributions: Floats | None  # the norm of each weighted value, once projected: (keys)

    @property
    def row_sums(self) -> Floats:
        return self.stages["weights"].sum(axis=-1)

    def terms(self, query: int, key: int) -> Floats:
        return self.queries[query] * self.keys[key]


@torch.inference_mode()
def arithmetic(run: Run, step: Step, kind: Kind, layer: int, head: int) -> Arithmetic:
    seen: dict[str, Tensor] = {}

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.part in ("self", "cross") and (kind_at(site), site.layer) == (kind, layer) and name != "mask":
            seen[name] = value[0]
        return value

    replay(run, step, listen)
    row, count = run.position(step), len(seen["weights"])
    shared = head * len(seen["keys"]) // count  # grouped queries share a key head
    weighted = seen["weights"][head, row, :, None] * seen["values"][shared]
    contributions = None
    if isinstance(model := run.checkpoint.model, Transformer):
        site = Site("decoder", "self" if kind == "self" else "cross", layer)
        (output,) = (
            each.output for each in model.modules() if getattr(each, "site", None) == site and hasattr(each, "output")
        )
        alone = weighted.new_zeros(len(weighted) + 1, count, weighted.shape[1])  # the last row stays 0: the bias
        alone[:-1, head] = weighted * seen["heads"][head, row].any()
        projected = output(alone.flatten(1))  # pyright: ignore[reportCallIssue]
        contributions = _floats((projected[:-1] - projected[-1]).norm(dim=-1))
    return Arithmetic(
        row=row,
        queries=_floats(seen["queries"][head]),
        unrotated_queries=_floats(seen["unrotated_queries"][head]) if "unrotated_queries" in seen else None,
        keys=_floats(seen["keys"][shared]),
        values=_floats(seen["values"][shared]),
        stages={
            name: _floats(seen[name][head])
            for name in ("scores", "scaled", "biased", "masked", "weights")
            if name in seen
        },
        weighted=_floats(weighted),
        head=_floats(seen["heads"][head, row]),
        joined=_floats(seen["heads"][:, row].flatten()),
        projected=_floats(seen["output"][row]) if "output" in seen else None,
        contributions=contributions,
    )


@dataclass(frozen=True)
class Lens:
    """What the model would predict if it stopped after each sub-layer."""

    sites: list[Site]
    top_ids: list[list[int]]
    top_probabilities: list[list[float]]
    probabilities: list[float]  # of the chosen token
    ranks: list[int]  # from 1


@torch.inference_mode()
def lens(run: Run, step: Step, token: int) -> Lens:
    model, position, streams = engine_of(run), run.position(step), {}

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.stack == "decoder" and name == "stream" and site.part != "output":
            streams[site] = value[0, position]
        return value

    replay(run, step, listen)
    x = torch.stack(list(streams.values()))  # (sub-layers, D)
    probabilities = model.logits(x if model.decoder.norm is None else model.decoder.norm(x)).softmax(-1)
    top, chosen = probabilities.topk(min(LENS_TOP, probabilities.shape[1])), probabilities[:, token]
    ranks = 1 + (probabilities > chosen[:, None]).sum(-1)
    return Lens(list(streams), top.indices.tolist(), top.values.tolist(), chosen.tolist(), ranks.tolist())


def reach(values: Floats) -> float:
    """The largest finite magnitude, which a colour scale has to cover."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))
