"""A pass: one forward over a whole path. What is large and seldom seen is recomputed this way, on request."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..checkpoint.checkpoint import Checkpoint
from ..transformer.tap import Tap, chain, untapped
from .recording import AttentionRecorder, RowRecorder
from .run import Bools, Floats, Run, Step
from .what_if import what_if_tap


@torch.inference_mode()
def forward(checkpoint: Checkpoint, source: Sequence[int], read: Sequence[int], tap: Tap = untapped) -> Tensor:
    """Logits (T, V) for a decoder that reads `read`. A decoder-only model ignores `source`."""
    model, encoded = checkpoint.model, None
    if not checkpoint.traits.decoder_only:
        encoded = model.encode(torch.tensor([source], device=model.device), None, tap)
    return model.decode(torch.tensor([read], device=model.device), encoded, None, tap)[0]


def replay(run: Run, step: Step, tap: Tap = untapped) -> Tensor:
    """The pass behind `step`, with the run's what-ifs: logits (T, V)."""
    tap = chain(what_if_tap(run.checkpoint.model, run.settings), tap)
    return forward(run.checkpoint, run.source.ids, run.read_in_pass(step), tap)


def log_probabilities_at(run: Run, step: Step) -> Floats:
    """The step's whole distribution: (V)."""
    return replay(run, step)[run.position(step)].log_softmax(-1).cpu().numpy()


def attention_of(checkpoint: Checkpoint, source: Sequence[int], read: Sequence[int]) -> dict[str, Floats]:
    """For each kind of attention that the model has: (layers, heads, queries, keys)."""
    forward(checkpoint, source, read, recorder := AttentionRecorder())
    return _stacked(recorder)


def attention_at(run: Run, step: Step) -> dict[str, Floats]:
    """The same, for the pass behind a step of a run."""
    replay(run, step, recorder := AttentionRecorder())
    return _stacked(recorder)


def encoder_maps(run: Run, step: Step) -> tuple[Floats, Bools | None]:
    """The encoder's attention, and what its masks hid, if it has any: (layers, queries, keys)."""
    replay(run, step, recorder := RowRecorder())
    masked = recorder.masked("encoder")
    return _stacked(recorder)["encoder"], None if masked is None else masked[0].cpu().numpy()


def whole_maps(run: Run, step: Step, kinds: Sequence[str]) -> dict[str, Floats]:
    """The same again, for these kinds. A saved run brings along those that it showed."""
    stored = run.stored_maps.get(None, {}) | run.stored_maps.get(step, {})
    wanted = [kind for kind in kinds if kind in run.checkpoint.traits.heads]
    found = stored if stored.keys() >= set(wanted) else attention_at(run, step)
    return {kind: found[kind] for kind in wanted}


def _stacked(recorder: AttentionRecorder) -> dict[str, Floats]:
    return {kind: batch[0] for kind, batch in recorder.stacked().items()}
