"""A pass: one forward over a whole path, which gives full attention matrices."""

from collections.abc import Sequence

import torch

from ..checkpoint import Checkpoint
from ..run import Floats
from ..tap import AttentionRecorder


@torch.inference_mode()
def attention_of(checkpoint: Checkpoint, source: Sequence[int], read: Sequence[int] = ()) -> dict[str, Floats]:
    """For "encoder" and, if the decoder reads anything, "self" and "cross": (layers, heads, queries, keys)."""
    model, recorder = checkpoint.model, AttentionRecorder()
    encoded = model.encode(torch.tensor([source], device=model.device), tap=recorder)
    if read:
        model.decode(torch.tensor([read], device=model.device), encoded, tap=recorder)
    return {kind: torch.cat(layers).cpu().numpy() for kind, layers in recorder.weights.items() if layers}
