"""Two pairs in one batch, and the masks that keep the padding out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...checkpoint.tokens import PADDING, START
from ...decoding.decoder import Decoder, prepare
from ...decoding.passes import forward
from ...decoding.run import Run
from ...decoding.stepper import pad
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...transformer.attention import causal_mask
from ...transformer.tap import Site
from .trace import engine_of

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class PaddedBatch:
    """The masks of the pair with the shorter target, in a batch of two. True is hidden."""

    source: tuple[str, ...]  # labels, with the padding
    read: tuple[str, ...]
    causal: Mask  # (T, T)
    target_padding: Mask  # (T, T)
    combined: Mask  # (T, T)
    source_padding: Mask  # (T, S)
    difference: float  # the largest between its probabilities in the batch and alone


@torch.inference_mode()
def padded_batch(run: Run, tokens: Sequence[int], other_source: str, other_target: str) -> PaddedBatch:
    """With no `other_target`, the model's own output for `other_source` serves."""
    model, checkpoint = engine_of(run), run.checkpoint
    if checkpoint.traits.decoder_only:
        raise AttnscopeError(tr("This model has no encoder, so it has no pairs to pad."))
    settings = checkpoint.settings(**run.settings.reading)
    source, settings = prepare(checkpoint, other_source, settings)
    if other_target.strip():
        other = list(checkpoint.read_target(other_target, source).ids)
    else:
        other = [
            choice.token
            for choice in Decoder.start(checkpoint, other_source, replace(settings, max_steps=32, min_steps=0))
            .finish()
            .path
        ]
    pairs = sorted([(run.source, list(tokens)), (source, other)], key=lambda pair: (len(pair[1]), len(pair[0].ids)))
    reads = [[*run.lead, *target[:-1]] for _, target in pairs]
    sources, source_padding = pad([each.ids for each, _ in pairs], checkpoint.source_vocabulary.pad_id, model.device)
    targets, target_padding = pad(reads, checkpoint.vocabulary.pad_id, model.device)
    length, width = targets.shape[1], sources.shape[1]
    causal = causal_mask(0, length, model.device)
    padding = torch.zeros_like(targets, dtype=torch.bool) if target_padding is None else target_padding
    combined = causal | padding[:, None, None, :]  # (2, 1, T, T)

    def apply_padding(site: Site, name: str, value: Any) -> Any:
        return combined if (site.stack, site.part, name) == ("decoder", "self", "mask") else value

    together = model.decode(targets, model.encode(sources, source_padding), None, apply_padding)[0, : len(reads[0])]
    alone = forward(checkpoint, pairs[0][0].ids, reads[0])
    hidden_source = np.arange(width) >= len(pairs[0][0].ids)
    return PaddedBatch(
        source=(*pairs[0][0].labels, *[PADDING] * width)[:width],
        read=(START, *checkpoint.vocabulary.labels(reads[0])[1:], *[PADDING] * length)[:length],
        causal=causal.cpu().numpy(),
        target_padding=padding[0].expand(length, -1).cpu().numpy(),
        combined=combined[0, 0].cpu().numpy(),
        source_padding=np.tile(hidden_source, (length, 1)),
        difference=float((together.softmax(-1) - alone.softmax(-1)).abs().max()),
    )
