"""The logit lens."""

from dataclasses import dataclass
from typing import Any

import torch

from ...decoding.passes import replay
from ...decoding.run import Run, Step
from ...hosted.network import Hosted
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...transformer.tap import Site
from .trace import engine_of

LENS_TOP = 5


@dataclass(frozen=True)
class Lens:
    """What the model would predict if it stopped after each sub-layer; a hosted model, after each layer."""

    sites: list[Site]
    top_ids: list[list[int]]
    top_probabilities: list[list[float]]
    probabilities: list[float]  # of the chosen token
    ranks: list[int]  # from 1


def check_lens(run: Run) -> None:
    if not isinstance(network := run.checkpoint.model, Hosted):
        engine_of(run)
    elif not network.places["decoder"].blocks:
        raise _no_stream()


def guesses_by_layer(run: Run) -> bool:
    """Whether the lens has a row for each layer of attention, and for no other layer."""
    network, traits = run.checkpoint.model, run.checkpoint.traits
    return (
        len(network.places["decoder"].blocks) == traits.heads["self"][0]
        if isinstance(network, Hosted)
        else traits.engine
    )


def _no_stream() -> AttnscopeError:
    return AttnscopeError(
        tr("This model's prediction isn't read from one stream of vectors, so the lens has none to read.")
    )


@torch.inference_mode()
def lens(run: Run, step: Step, token: int) -> Lens:
    network, position, streams = run.checkpoint.model, run.position(step), {}
    check_lens(run)

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.stack == "decoder" and name == "stream" and site.part != "output":
            streams[site] = value[0, position]
        return value

    logits = replay(run, step, listen)[position]
    x = torch.stack(list(streams.values()))  # (sub-layers, D)
    if isinstance(network, Hosted):
        source = torch.tensor([run.source.ids], device=network.device)
        read_out = network.read_out(x, None if network.traits.decoder_only else network.encode(source))
        if (read_out[-1] - logits).abs().max() > 1e-3 * logits.abs().max():
            raise _no_stream()
    else:
        model = engine_of(run)
        read_out = model.logits(x if model.decoder.norm is None else model.decoder.norm(x))
    probabilities = read_out.softmax(-1)
    top, chosen = probabilities.topk(min(LENS_TOP, probabilities.shape[1])), probabilities[:, token]
    ranks = 1 + (probabilities > chosen[:, None]).sum(-1)
    return Lens(list(streams), top.indices.tolist(), top.values.tolist(), chosen.tolist(), ranks.tolist())
