"""The operations of the decoder in one step, or of the encoder on one token, in order."""

from functools import lru_cache
from typing import NamedTuple

from ...transformer.architecture import Architecture
from ...transformer.tap import Stack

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
def operations(config: Architecture, stack: Stack = "decoder") -> tuple[Operation, ...]:
    found = [Operation("token", "input", 0, "token"), Operation("embedding", "input", 0, "embedding")]
    if config.positions not in ("relative", "rotary"):  # those two act inside attention
        found.append(Operation("position", "input", 0, "position"))
    if config.embedding_norm:
        found.append(Operation("norm", "input", 0, "norm"))
    parts = (
        ("self", "cross", "feed-forward") if config.encoder_layers and stack == "decoder" else ("self", "feed-forward")
    )
    for layer in range(config.decoder_layers if stack == "decoder" else config.encoder_layers):
        for part in parts:
            stages = ("up", "activation", "down") if part == "feed-forward" else ATTENTION_STAGES
            inner = [Operation(stage, part, layer, part) for stage in stages]
            if config.norm_first:
                found += [Operation("norm", part, layer, "norm"), *inner, Operation("add", part, layer, "add")]
            else:
                found += [*inner, *(Operation(name, part, layer, "add-norm") for name in ("add", "norm"))]
    ending = ["logits", "probabilities", "choice"] if stack == "decoder" else ["memory"]
    found += [Operation(name, "output", 0, name) for name in (["norm"] if config.norm_first else []) + ending]
    return (*found, Operation("feed-back", "output", 0, "choice")) if stack == "decoder" else tuple(found)
