"""One head's attention, as the matrices that it is computed from."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ...decoding.passes import replay
from ...decoding.run import Floats, Run, Step
from ...transformer.tap import Kind, Site
from ...transformer.transformer import Transformer
from .trace import NOT_VALUES, as_floats


@dataclass(frozen=True)
class Arithmetic:
    """One head's attention, stage by stage. Rows are queries; the step's own is `row`."""

    row: int
    queries: Floats  # (queries, d_k)
    unrotated_queries: Floats | None
    normed: bool  # whether the queries and keys were brought to a standard size, before any rotation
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
        if site.part in ("self", "cross") and (site.kind, site.layer) == (kind, layer) and name not in NOT_VALUES:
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
        contributions = as_floats((projected[:-1] - projected[-1]).norm(dim=-1))
    return Arithmetic(
        row=row,
        queries=as_floats(seen["queries"][head]),
        unrotated_queries=as_floats(seen["unrotated_queries"][head]) if "unrotated_queries" in seen else None,
        normed="unnormed_queries" in seen,
        keys=as_floats(seen["keys"][shared]),
        values=as_floats(seen["values"][shared]),
        stages={
            name: as_floats(seen[name][head])
            for name in ("scores", "scaled", "biased", "masked", "weights")
            if name in seen
        },
        weighted=as_floats(weighted),
        head=as_floats(seen["heads"][head, row]),
        joined=as_floats(seen["heads"][:, row].flatten()),
        projected=as_floats(seen["output"][row]) if "output" in seen else None,
        contributions=contributions,
    )
