"""The vectors that a source, or a prompt, enters the model as."""

from dataclasses import dataclass
from typing import Any

from ...decoding.passes import replay
from ...decoding.run import Floats, Run
from ...transformer.tap import Site
from .trace import as_floats, engine_of


@dataclass(frozen=True)
class Inputs:
    embeddings: Floats  # (S, D)
    positioned: Floats  # the same, with the positions added if the model adds them
    positions: Floats  # added: (S, D). Rotary: the cosine of each pair's angle. Relative: head 0's bias, (S, S)


def inputs_of(run: Run) -> Inputs:
    config, count, seen = engine_of(run).config, len(run.source.ids), {}
    entry = Site("encoder" if config.encoder_layers else "decoder", "input")

    def listen(site: Site, name: str, value: Any) -> Any:
        if site == entry:
            seen[name] = value
        return value

    replay(run, run.path[0].step, listen)
    positions = seen["positions"].detach()  # learned ones are a view of the weights
    if config.positions == "relative":
        positions = positions[0, :, :count]
    elif config.positions == "rotary":
        positions = positions[:, config.head_width // 2 :].cos()
    return Inputs(*(as_floats(each[:count]) for each in (seen["embedding"][0], seen["positioned"][0], positions)))
