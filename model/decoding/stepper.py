"""Steppers: one recorded forward pass for a batch of hypotheses. They never choose a token."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import CACHE_LIMITS, UNCACHED_MISTAKES, Settings
from ..checkpoint.tokens import Sentence
from ..transformer.tap import Site, chain
from .eviction import kept_at
from .ranking import largest
from .recording import PassRecorder, RowRecorder, last_positions, to_host
from .run import TOP_TOKENS, Bools, Choice, Prefill, Record, Step
from .what_if import what_if_tap

# For each source, the choices to feed back. None stands for the start token or the prompt.
Hypotheses = Sequence[Sequence[Choice | None]]


class Outputs(NamedTuple):
    """What a forward pass gave, for some number of rows."""

    logits: Tensor  # (rows, V)
    own: Tensor  # (rows, L, H, T)
    cross: Tensor  # (rows, L, H, S)
    keys_values: Tensor  # (rows, L, 2, H, d_k)
    own_masked: Tensor | None  # (rows, L, T)
    cross_masked: Tensor | None  # (rows, L, S)


def make_stepper(checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> Stepper:
    return (CachedStepper if uses_cache(checkpoint, settings) else PassStepper)(checkpoint, sources, settings)


def uses_cache(checkpoint: Checkpoint, settings: Settings) -> bool:
    """A cache assumes that earlier positions never change, which a leaking mask makes false."""
    traits = checkpoint.traits
    # A hosted model's cache is transformers' to trim, so there a mask over a whole pass stands in for a limit.
    has_one = traits.engine or (bool(traits.cache_bytes) and not settings.limits_cache)
    return has_one and not settings.no_cache and settings.mistake not in UNCACHED_MISTAKES


class Stepper:
    """Runs the encoder once, on being made. Only a CachedStepper with an encoder takes more than one source."""

    @torch.inference_mode()
    def __init__(self, checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> None:
        self._model, self._traits, self._settings = checkpoint.model, checkpoint.traits, settings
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
            self.cross_cache_bytes = getattr(self._encoded, "nbytes", 0)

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

    def _pass(self, read: list[int], last: int, cache: Any = None) -> Outputs:
        """One hypothesis, all positions at once. The rows of the result are its `last` positions."""
        recorder = PassRecorder(last)
        target = torch.tensor([read], device=self._model.device)
        logits = self._model.decode(target, self._encoded, cache, chain(self._tap, recorder))[0, -last:]
        own = torch.cat(recorder.of("self")).permute(2, 0, 1, 3)  # (T, L, H, T)
        crossed = recorder.of("cross")
        cross = torch.cat(crossed).permute(2, 0, 1, 3) if crossed else own.new_zeros(len(own), 0, 0, 0)
        kept = torch.cat(recorder.keys_values).unflatten(0, (-1, 2)).permute(3, 0, 1, 2, 4)  # (T, L, 2, H, d_k)
        self.cross_cache_bytes = self.cross_cache_bytes or recorder.cross_bytes
        masks = [each if each is None else each[0].transpose(0, 1) for each in map(recorder.masked, ("self", "cross"))]
        if self.prefill is None and (count := len(self._lead) - 1):
            rows = [own[position, :, :, : position + 1].cpu().numpy().copy() for position in range(count)]
            hidden = _on_host(masks[0])
            masked = [_if_any(hidden, position, position + 1) for position in range(count)]
            self.prefill = Prefill(rows, kept[:count].clone(), masked)
        # Cloned, or a step's rows would keep the whole matrices alive.
        own, cross, kept = (each[-last:].clone(memory_format=torch.contiguous_format) for each in (own, cross, kept))
        return Outputs(logits, own, cross, kept, *(each if each is None else each[-last:] for each in masks))

    def _record(self, outputs: Outputs, rows_a_source: int, growing: bool = False) -> tuple[list[Record], Tensor]:
        log_probabilities, own, cross = to_host(outputs.logits.log_softmax(-1), outputs.own, outputs.cross)
        own, cross = own.numpy(), cross.numpy()
        values, top = largest(log_probabilities, TOP_TOKENS)
        offsets, records = [0.0] * len(top), []
        if self._settings.repetition_penalty != 1:
            offsets = (outputs.logits.amax(-1).cpu().numpy() - values[:, 0]).tolist()
        own_masked, cross_masked = _on_host(outputs.own_masked), _on_host(outputs.cross_masked)
        # Of one position. A hosted model's cache may hold less than attention reads, as when it is compressed.
        size = sum(self._traits.cache_bytes) or outputs.keys_values[0].nbytes
        for row, added in enumerate(outputs.keys_values.unbind()):
            seen = own.shape[-1] - (len(own) - 1 - row if growing else 0)
            length = self._lengths[row // rows_a_source] if len(self._lengths) > 1 else None  # without the padding
            attention = own[row, :, :, :seen], cross[row, :, :, :length]
            masks = {"self": _if_any(own_masked, row, seen), "cross": _if_any(cross_masked, row, length)}
            masked = {kind: mask for kind, mask in masks.items() if mask is not None}
            records.append(Record(*attention, top[row], values[row], size, added, offsets[row], masked))
        return records, log_probabilities


class PassStepper(Stepper):
    """Without a cache: each step recomputes the whole prefix, and keeps only the newest row."""

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        return _joined([self._pass(self._read_by(choice), 1) for choice in rows])


class UnrecordedStepper(Stepper):
    """Without a cache, where only the tokens are wanted. Listening would take most of a user's module's time."""

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        reads = (torch.tensor([self._read_by(choice)], device=self._model.device) for choice in rows)
        logits = torch.cat([self._model.decode(read, self._encoded, None, self._tap)[:, -1] for read in reads])
        nothing = logits.new_zeros(len(rows), 0, 0, 0)
        return Outputs(logits, nothing, nothing, nothing, None, None)


class CachedStepper(Stepper):
    """Keeps the KV cache in line with whichever hypotheses it is given."""

    _model: Any
    _cache: Any  # the engine's, or a hosted model's
    _rows: dict[Step, int]  # the step whose keys and values end each row of the cache

    def __init__(self, checkpoint: Checkpoint, sources: Sequence[Sentence], settings: Settings) -> None:
        super().__init__(checkpoint, sources, settings)
        self._rows = {}
        self._kept = np.arange(0)  # the positions that a limited cache holds
        # With the entries really gone, a single step needs no mask.
        self._step_tap = what_if_tap(self._model, replace(settings, **CACHE_LIMITS))
        self._limited = self._traits.engine and bool(settings.limits_cache or self._traits.window)

    @torch.inference_mode()
    def keep_sources(self, indices: list[int]) -> None:
        """Go on with only these sources."""
        self._encoded = self._encoded.select(torch.tensor(indices, device=self._model.device))
        self._lengths = [self._lengths[index] for index in indices]

    def _forward(self, rows: list[Choice | None]) -> Outputs:
        held, self._rows = self._rows, {}
        position = len(self._lead) - 1 + (rows[0].step.number if rows[0] else 0)
        if rows[0] is None:
            self._cache = self._model.empty_cache(len(rows))
            if len(self._lead) > 1:
                outputs = self._pass(list(self._lead), 1, self._cache)
                self._evict(position)
                return outputs
        elif not all(choice and choice.step in held for choice in rows):  # a branch, or a search that one interrupted
            self._refill(rows)
        elif (order := [held[choice.step] for choice in rows if choice]) != list(range(self._cache.hypotheses)):
            shared = 0 if self._limited else len(self._lead) - 1 + _shared_steps(held)
            self._cache.select(
                torch.tensor(order, device=self._model.device), shared if len(held) == self._cache.hypotheses else 0
            )

        return self._one_position(rows, position)

    def _refill(self, rows: list[Choice | None]) -> None:
        """A new cache, with all that these hypotheses have read but their last token."""
        if self.prefill is None and len(self._lead) > 1:
            self._pass(list(self._lead), 1)
        self._cache = self._model.empty_cache(len(rows))
        before = torch.tensor([self._read_by(choice)[:-1] for choice in rows], device=self._model.device)
        self._model.decode(before, self._encoded, self._cache, chain(self._tap, partial(last_positions, 1)))

    def _one_position(self, rows: list[Choice | None], position: int) -> Outputs:
        device, recorder = self._model.device, RowRecorder()
        target = torch.tensor([[choice.token if choice else self._first] for choice in rows], device=device)
        tap, kept = chain(self._step_tap, recorder.__call__), None  # Python calls a method faster than an object
        if self._limited:
            self._evict(position)
            kept = torch.from_numpy(self._kept).to(device)
            tap = chain(partial(_bias_of, kept), tap) if self._model.config.positions == "relative" else tap
        logits = self._model.decode(target, self._encoded, self._cache, tap)[:, 0]
        own = torch.stack(recorder.of("self"), dim=1).squeeze(3)  # (rows, L, H, T)
        # (sources, L, beams, keys) -> (rows, L, keys)
        masks = [
            each if each is None else each.transpose(1, 2).flatten(0, 1)
            for each in map(recorder.masked, ("self", "cross"))
        ]
        if kept is not None:  # a row has a place for every position, and what is gone is as good as masked
            own = own.new_zeros(*own.shape[:3], position + 1).index_copy_(3, kept, own)
            masks[0] = torch.ones_like(own[:, :, 0], dtype=torch.bool).index_fill_(2, kept, False)
        if crossed := recorder.of("cross"):  # (sources, H, beams, S) a layer -> (rows, L, H, S)
            cross = torch.stack(crossed, dim=1).permute(0, 3, 1, 2, 4).flatten(0, 1)
        else:
            cross = own.new_zeros(len(rows), 0, 0, 0)
        return Outputs(logits, own, cross, self._cache.newest, *masks)

    def _evict(self, position: int) -> None:
        """Throw away what this position may not see."""
        if self._limited:
            held = self._kept if self._cache.dropped else np.arange(self._cache.length)
            self._kept = kept_at(self._settings, position, self._traits.window)
            if not (stays := np.isin(held, self._kept)).all():
                self._cache.keep(torch.from_numpy(np.flatnonzero(stays)).to(self._model.device))

    def _remember(self, steps: list[Step], first_row: int) -> None:
        self._rows |= {step: row for row, step in enumerate(steps, first_row)}


def _bias_of(kept: Tensor, site: Site, name: str, value: Any) -> Any:
    """Relative positions give a number for every key so far, and only those of the kept ones are wanted."""
    return value[..., kept] if name == "positions" else value


def _shared_steps(steps: Iterable[Step]) -> int:
    """How many steps these hypotheses, which are of one length, have in common."""
    ancestors = set(steps)
    while len(ancestors) > 1:
        ancestors = {step.parent.step for step in ancestors if step.parent}
    return ancestors.pop().number if ancestors else 0


def _joined(outputs: list[Outputs]) -> Outputs:
    joined: list[Any] = [None if parts[0] is None else torch.cat(parts) for parts in zip(*outputs)]
    return Outputs(*joined)


def _on_host(masks: Tensor | None) -> Bools | None:
    return None if masks is None else masks.cpu().numpy()


def _if_any(masks: Bools | None, row: int, keys: int | None) -> Bools | None:
    return masks[row, :, :keys].copy() if masks is not None and masks[row, :, :keys].any() else None


def pad(rows: Sequence[Sequence[int]], pad_id: int, device: torch.device) -> tuple[Tensor, Tensor | None]:
    """Ids (B, longest), and where they are padding, or None if nowhere."""
    lengths = [len(row) for row in rows]
    longest = max(lengths)
    ids = torch.tensor([[*row, *[pad_id] * (longest - len(row))] for row in rows], device=device)
    if min(lengths) == longest:
        return ids, None
    return ids, (torch.arange(longest) >= torch.tensor(lengths)[:, None]).to(device)
