"""Steppers: one recorded forward pass for a batch of hypotheses. They never choose a token."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import MASK_MISTAKES, Settings
from ..checkpoint.tokens import Sentence
from ..transformer.cache import SelfCache
from ..transformer.tap import AttentionRecorder, Site, chain
from .ranking import largest
from .run import TOP_TOKENS, Choice, Prefill, Record, Step
from .what_if import what_if_tap

# For each source, the choices to feed back. None stands for the start token or the prompt.
Hypotheses = Sequence[Sequence[Choice | None]]


class Outputs(NamedTuple):
    """What a forward pass gave, for some number of rows."""

    logits: Tensor  # (rows, V)
    own: Tensor  # (rows, L, H, T)
    cross: Tensor  # (rows, L, H, S)
    keys_values: Tensor  # (rows, L, 2, H, d_k)


def make_stepper(checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> "Stepper":
    return (CachedStepper if uses_cache(checkpoint, settings) else PassStepper)(checkpoint, sources, settings)


def uses_cache(checkpoint: Checkpoint, settings: Settings) -> bool:
    """A cache assumes that earlier positions never change, which a leaking mask makes false."""
    miswired = settings.mistake in (*MASK_MISTAKES, "cross-to-decoder")
    return checkpoint.traits.engine and not settings.no_cache and not miswired


class Stepper:
    """Runs the encoder once, on being made. Only a CachedStepper with an encoder takes more than one source."""

    @torch.inference_mode()
    def __init__(self, checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> None:
        self._model = checkpoint.model
        self._tap = what_if_tap(self._model, settings)
        self._lead = checkpoint.lead(sources[0])
        self._first = self._lead[-1]  # the token that step 1 reads
        self._lengths = [len(source.ids) for source in sources]
        self._encoded: Any = None
        self.prefill: Prefill | None = None  # set by the first step, if there is a prompt
        self.cross_cache_bytes = 0
        if not checkpoint.traits.decoder_only:
            ids, padding = pad([each.ids for each in sources], checkpoint.source_vocabulary.pad_id, self._model.device)
            self._encoded = self._model.encode(ids, padding, self._tap)
            self.cross_cache_bytes = getattr(self._encoded, "nbytes", 0) if checkpoint.traits.engine else 0

    @torch.inference_mode()
    def step(self, hypotheses: Hypotheses) -> list[tuple[list[Step], Tensor]]:
        """Feed back hypotheses of one length. For each source: the new steps, and their log-probabilities (n, V)."""
        # Every source gets the same number of rows; spare rows repeat its first hypothesis.
        width = max(len(group) for group in hypotheses)
        rows = [group[i if i < len(group) else 0] for group in hypotheses for i in range(width)]
        records, log_probabilities = self._record(self._forward(rows), width)
        results = []
        for first, group in zip(range(0, len(rows), width), hypotheses):
            steps = [self._attach(choice, record) for choice, record in zip(group, records[first:])]
            results.append((steps, log_probabilities[first : first + len(group)]))
            self._remember(steps, first)
        return results

    @torch.inference_mode()
    def whole_pass(self, tokens: Sequence[int], causal: bool) -> tuple[list[Record], Tensor]:
        """Teacher forcing: every step that predicts `tokens`, at once. Records, and log-probabilities (T, V)."""
        outputs = self._pass([*self._lead, *tokens[:-1]], len(tokens))
        return self._record(outputs, len(tokens), growing=causal)

    def _attach(self, choice: Choice | None, record: Record) -> Step:
        if choice is None:
            return Step(None, self._first, 1, record)
        choice.child = Step(choice, choice.token, choice.step.number + 1, record)
        return choice.child

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        raise NotImplementedError

    def _remember(self, steps: list[Step], first_row: int) -> None:
        pass

    def _read_by(self, choice: Choice | None) -> list[int]:
        return [*self._lead, *(each.token for each in (choice.path() if choice else []))]

    def _pass(self, read: list[int], last: int, cache: SelfCache | None = None) -> Outputs:
        """One hypothesis, all positions at once. The rows of the result are its `last` positions."""
        recorder = _PassRecorder(last)
        target = torch.tensor([read], device=self._model.device)
        logits = self._model.decode(target, self._encoded, cache, chain(self._tap, recorder))[0, -last:]
        own = torch.cat(recorder.weights["self"]).permute(2, 0, 1, 3)  # (T, L, H, T)
        crossed = recorder.weights["cross"]
        cross = torch.cat(crossed).permute(2, 0, 1, 3) if crossed else own.new_zeros(len(own), 0, 0, 0)
        kept = torch.cat(recorder.keys_values).unflatten(0, (-1, 2)).permute(3, 0, 1, 2, 4)  # (T, L, 2, H, d_k)
        self.cross_cache_bytes = self.cross_cache_bytes or recorder.cross_bytes
        if self.prefill is None and (count := len(self._lead) - 1):
            rows = [own[position, :, :, : position + 1].cpu().numpy().copy() for position in range(count)]
            self.prefill = Prefill(rows, kept[0].nbytes, kept[:count].clone())
        # Cloned, or a step's rows would keep the whole matrices alive.
        return Outputs(
            logits, *(each[-last:].clone(memory_format=torch.contiguous_format) for each in (own, cross, kept))
        )

    def _record(self, outputs: Outputs, rows_a_source: int, growing: bool = False) -> tuple[list[Record], Tensor]:
        log_probabilities, own, cross = _to_host(outputs.logits.log_softmax(-1), outputs.own, outputs.cross)
        own, cross, everything = own.numpy(), cross.numpy(), log_probabilities.numpy()
        records = []
        for row, added in enumerate(outputs.keys_values.unbind()):
            seen = own.shape[-1] - (len(own) - 1 - row) * growing
            length = self._lengths[row // rows_a_source] if len(self._lengths) > 1 else None  # without the padding
            attention = own[row, :, :, :seen], cross[row, :, :, :length]
            top = largest(everything[row], TOP_TOKENS)
            records.append(Record(*attention, top, everything[row, top], added.nbytes, added))
        return records, log_probabilities


class PassStepper(Stepper):
    """Without a cache: each step recomputes the whole prefix, and keeps only the newest row."""

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        return _joined([self._pass(self._read_by(choice), 1) for choice in rows])


class CachedStepper(Stepper):
    """Keeps the KV cache in line with whichever hypotheses it is given."""

    _model: Any
    _cache: SelfCache
    _rows: dict[Step, int]  # the step whose keys and values end each row of the cache

    def __init__(self, checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> None:
        super().__init__(checkpoint, sources, settings)
        self._rows = {}

    @torch.inference_mode()
    def keep_sources(self, indices: list[int]) -> None:
        """Go on with only these sources."""
        self._encoded = self._encoded.select(torch.tensor(indices, device=self._model.device))
        self._lengths = [self._lengths[index] for index in indices]

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        held, self._rows = self._rows, {}
        if rows[0] is None:
            self._cache = self._model.empty_cache(len(rows))
            if len(self._lead) > 1:
                return self._pass(list(self._lead), 1, self._cache)
        elif not all(choice and choice.step in held for choice in rows):  # a branch, or a search that one interrupted
            caches = [self._model.empty_cache(1) for _ in rows]
            outputs = _joined([self._pass(self._read_by(choice), 1, cache) for choice, cache in zip(rows, caches)])
            self._cache = SelfCache(torch.cat([cache.filled for cache in caches], dim=2))
            return outputs
        elif (order := [held[choice.step] for choice in rows if choice]) != list(range(self._cache.hypotheses)):
            self._cache.select(torch.tensor(order, device=self._model.device))

        recorder = AttentionRecorder()
        target = torch.tensor([[choice.token if choice else self._first] for choice in rows], device=self._model.device)
        logits = self._model.decode(target, self._encoded, self._cache, chain(self._tap, recorder))[:, 0]
        own = torch.stack(recorder.weights["self"], dim=1)[:, :, :, 0]  # (rows, L, H, T)
        if crossed := recorder.weights["cross"]:  # (sources, H, beams, S) a layer -> (rows, L, H, S)
            cross = torch.stack(crossed, dim=1).permute(0, 3, 1, 2, 4).flatten(0, 1)
        else:
            cross = own.new_zeros(len(rows), 0, 0, 0)
        return Outputs(logits, own, cross, self._cache.filled[:, :, :, :, -1].permute(2, 0, 1, 3, 4).clone())

    def _remember(self, steps: list[Step], first_row: int) -> None:
        self._rows |= {step: row for row, step in enumerate(steps, first_row)}


class _PassRecorder(AttentionRecorder):
    def __init__(self, last: int) -> None:
        super().__init__()
        self._last = last
        self.keys_values: list[Tensor] = []  # keys and then values of each layer: (1, H, T, d_k)
        self.cross_bytes = 0

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if site.stack == "encoder":  # a probed module runs its encoder again in every pass
            return value
        if name in ("keys", "values"):
            if site.part == "self":
                self.keys_values.append(value)
            else:
                self.cross_bytes += value.nbytes
        elif name == "stream" and site.part == "output":
            return value[:, -self._last :]  # spares projecting the earlier positions to the vocabulary
        return super().__call__(site, name, value)


def _joined(outputs: list[Outputs]) -> Outputs:
    return Outputs(*(torch.cat(parts) for parts in zip(*outputs)))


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
    first, *rows = (part.view(tensor.shape) for part, tensor in zip(parts, tensors))
    return [first, *(each.clone() for each in rows)]  # or a step's small rows would keep the whole distribution alive
