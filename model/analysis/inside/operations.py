"""The decoder's operations in one step, in order."""

from functools import lru_cache
from typing import NamedTuple

from ...transformer.architecture import Architecture

ATTENTION_STAGES = ("project", "scores", "softmax", "mix", "join")


class Operation(NamedTuple):
    name: str
    part: str  # "input", "self", "cross", "feed-forward" or "output"
    layer: int
    box: str  # of the diagram; with `part`, it names one

    @property
    def key(self) -> str:
        return f"{self.part}:{self.layer}:{self.name}"


@lru_cache(8)
def operations(config: Architecture) -> tuple[Operation, ...]:
    found = [Operation("token", "input", 0, "token"), Operation("embedding", "input", 0, "embedding")]
    if config.positions not in ("relative", "rotary"):  # those two act inside attention
        found.append(Operation("position", "input", 0, "position"))
    if config.embedding_norm:
        found.append(Operation("norm", "input", 0, "norm"))
    parts = ("self", "cross", "feed-forward") if config.encoder_layers else ("self", "feed-forward")
    for layer in range(config.decoder_layers):
        for part in parts:
            stages = ("up", "activation", "down") if part == "feed-forward" else ATTENTION_STAGES
            inner = [Operation(stage, part, layer, part) for stage in stages]
            if config.norm_first:
                found += [Operation("norm", part, layer, "norm"), *inner, Operation("add", part, layer, "add")]
            else:
                found += [*inner, *(Operation(name, part, layer, "add-norm") for name in ("add", "norm"))]
    ending = (["norm"] if config.norm_first else []) + ["logits", "probabilities", "choice"]
    return (
        *found,
        *(Operation(name, "output", 0, name) for name in ending),
        Operation("feed-back", "output", 0, "choice"),
    )
