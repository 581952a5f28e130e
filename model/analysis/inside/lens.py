"""The logit lens."""

from dataclasses import dataclass
from typing import Any

import torch

from ...decoding.passes import replay
from ...decoding.run import Run, Step
from ...transformer.tap import Site
from .trace import engine_of

LENS_TOP = 5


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
