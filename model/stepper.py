"""The engine's stepper: one recorded forward pass for a batch of hypotheses. It never chooses a token."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .cache import SelfCache
from .checkpoint import Checkpoint
from .errors import AttnscopeError
from .run import TOP_TOKENS, Choice, Record, Step
from .tap import AttentionRecorder
from .tokens import Sentence

# For each source, the choices to feed back. None stands for the start token.
Hypotheses = Sequence[Sequence[Choice | None]]


class Stepper:
    """Runs the encoder once, and then keeps the KV cache in line with whichever hypotheses it is given."""

    @torch.inference_mode()
    def __init__(self, checkpoint: Checkpoint, sources: Sequence[Sentence]) -> None:
        self._name, self._model = checkpoint.name, checkpoint.model
        self._start_id = checkpoint.vocabulary.start_id
        self._lengths = [len(source.ids) for source in sources]
        ids, padding = pad([source.ids for source in sources], checkpoint.source_vocabulary.pad_id, self._model.device)
        self.cross_cache = self._model.encode(ids, padding)
        self._cache = self._model.empty_cache(0)
        self._rows: dict[Step | None, int] = {}  # the step whose keys and values end each row of the cache

    @torch.inference_mode()
    def keep_sources(self, indices: list[int]) -> None:
        """Go on with only these sources."""
        self.cross_cache = self.cross_cache.select(torch.tensor(indices, device=self._model.device))
        self._lengths = [self._lengths[index] for index in indices]

    @torch.inference_mode()
    def step(self, hypotheses: Hypotheses) -> list[tuple[list[Step], Tensor]]:
        """Feed back hypotheses of one length. For each source: the new steps, and their log-probabilities (n, V)."""
        # Every source gets the same number of rows; spare rows repeat its first hypothesis.
        width = max(len(group) for group in hypotheses)
        rows = [group[i if i < len(group) else 0] for group in hypotheses for i in range(width)]
        tokens = [choice.token if choice else self._start_id for choice in rows]
        self._arrange_cache([choice.step if choice else None for choice in rows])

        recorder = AttentionRecorder()
        target = torch.tensor(tokens, device=self._model.device)[:, None]
        log_probabilities = self._model.decode(target, self.cross_cache, self._cache, recorder)[:, 0].log_softmax(-1)
        own = torch.stack(recorder.weights["self"], dim=1)[:, :, :, 0]  # (rows, L, H, T)
        cross = torch.stack(recorder.weights["cross"], dim=1).permute(0, 3, 1, 2, 4).flatten(0, 1)  # (rows, L, H, S)
        log_probabilities, own, cross = _to_host(log_probabilities, own, cross)
        top = log_probabilities.topk(min(TOP_TOKENS, log_probabilities.shape[1]))
        own, cross, top_ids, top_values = own.numpy(), cross.numpy(), top.indices.numpy(), top.values.numpy()
        if np.isnan(top_values[:, 0]).any():
            raise AttnscopeError(
                f"{self._name} gives NaN instead of probabilities: its weights are damaged or diverged."
            )
        number = self._cache.length
        added = self._cache.filled[:, :, :, :, -1].clone().unbind(2)  # for each row: (L, 2, H, d_k)

        results = []
        for index, (group, length) in enumerate(zip(hypotheses, self._lengths)):
            first, steps = index * width, []
            for row, choice in enumerate(group, first):
                record = Record(own[row], cross[row, :, :, :length], top_ids[row], top_values[row], added[row])
                steps.append(Step(choice, tokens[row], number, record))
                self._rows[steps[-1]] = row
                if choice:
                    choice.child = steps[-1]
            results.append((steps, log_probabilities[first : first + len(group)]))
        return results

    def _arrange_cache(self, parents: list[Step | None]) -> None:
        """Make row i of the cache hold the keys and values along the path to parents[i]."""
        held, self._rows = self._rows, {}
        if parents[0] is None:
            self._cache = self._model.empty_cache(len(parents))
        elif all(parent in held for parent in parents):
            order = [held[parent] for parent in parents]
            if order != list(range(self._cache.filled.shape[2])):
                self._cache.select(torch.tensor(order, device=self._model.device))
        else:  # a branch from an earlier step
            self._cache = SelfCache(torch.stack([cached_along(parent) for parent in parents if parent], dim=2))


def cached_along(step: Step) -> Tensor:
    """One hypothesis's self cache after `step`: (L, 2, H, T, d_k)."""
    steps = [choice.step for choice in (step.parent.path() if step.parent else [])] + [step]
    return torch.stack([each.record.keys_values for each in steps], dim=3)


def pad(rows: Sequence[Sequence[int]], pad_id: int, device: torch.device) -> tuple[Tensor, Tensor | None]:
    """Ids (B, longest), and where they are padding, or None if nowhere."""
    lengths = [len(row) for row in rows]
    longest = max(lengths)
    ids = torch.tensor([[*row, *[pad_id] * (longest - len(row))] for row in rows], device=device)
    if min(lengths) == longest:
        return ids, None
    return ids, (torch.arange(longest) >= torch.tensor(lengths)[:, None]).to(device)


def _to_host(*tensors: Tensor) -> Sequence[Tensor]:
    """Copy from a GPU in one transfer, since each transfer waits for the device."""
    if tensors[0].device.type == "cpu":
        return tensors
    parts = torch.cat([tensor.flatten() for tensor in tensors]).cpu().split([tensor.numel() for tensor in tensors])
    # Cloned, or a step's small rows would keep the whole distribution alive.
    return [part.view(tensor.shape).clone() for part, tensor in zip(parts, tensors)]
