"""From a saved run's file back to a run, which can be stepped through without its checkpoint."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import torch
from safetensors import safe_open

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.network import AbsentNetwork
from ..decoding.passes import log_probabilities_at
from ..decoding.run import Bools, Choice, Fate, Floats, Prefill, Record, Run, Search, Step
from ..support.errors import AttnscopeError
from ..support.files import reading
from ..support.language import mark, tr
from .run_file import (
    FORMAT,
    MAX_BYTES,
    VERSION,
    RunHeader,
    StoredVocabulary,
    fingerprint,
    from_version_1,
    masks_of_version_3,
)


class Opened(NamedTuple):
    run: Run  # with a stand-in for its checkpoint
    tip: Choice  # the hypothesis and the step that were selected
    step: int
    shown: dict[str, Any]


def read_run(path: Path) -> Opened:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise AttnscopeError(
                tr("{path} is larger than {limit} GiB, which is the limit for a saved run.").format(
                    path=path, limit=MAX_BYTES >> 30
                )
            )
    try:
        with safe_open(path, "np") as file:
            notes = file.metadata() or {}
            if notes.get("format") != FORMAT:
                raise AttnscopeError(tr("{path} is not a saved attnscope run.").format(path=path))
            if notes["version"] not in map(str, range(1, VERSION + 1)):  # 3 only adds optional keys to 2
                raise AttnscopeError(
                    tr("{path} has format version {version}, which needs a newer attnscope.").format(
                        path=path, version=notes["version"][:20]
                    )
                )
            text = from_version_1(notes["run"]) if notes["version"] == "1" else notes["run"]
            header = msgspec.json.decode(text, type=RunHeader)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return _rebuild(header, arrays, int(notes["version"]))
    except AttnscopeError:
        raise
    except Exception as error:
        raise AttnscopeError(
            tr("{path} is damaged, or is not a saved attnscope run ({error}).").format(path=path, error=error)
        ) from error


def revive(run: Run, checkpoint: Checkpoint) -> Run | None:
    """The run, live again, if `checkpoint` is the very one that made it."""
    if not checkpoint.traits.same_shape(run.checkpoint.traits) or fingerprint(checkpoint) != fingerprint(
        run.checkpoint
    ):
        return None
    if not checkpoint.reads_alike(run.source, run.settings):
        return None
    # The same weights may be run by other code, or with another activation, so one step is computed again.
    live, step = replace(run, checkpoint=checkpoint), run.path[-1].step
    again = log_probabilities_at(live, step)
    ids, stored = step.record.top_ids[:5], step.record.top_log_probabilities[:5]
    return live if ids.max() < len(again) and np.allclose(again[ids], stored, 0, 5e-3, equal_nan=True) else None


def _rebuild(header: RunHeader, arrays: dict[str, Any], version: int) -> Opened:
    traits, source = header.traits, header.source
    source_vocabulary, vocabulary = (StoredVocabulary(header, each) for each in header.in_letters)
    network = AbsentNetwork(traits, torch.device(header.device))
    checkpoint = Checkpoint(
        header.checkpoint, network, source_vocabulary, vocabulary, header.about, weights=header.weights
    )
    run = Run(checkpoint, header.typed, source, header.settings, header.cached, header.cache_bytes[1])
    prompt = len(run.lead) - 1
    own = _rows(
        arrays["self_attention"], traits.heads["self"], [*range(1, prompt + 1), *(s.own_keys for s in header.steps)]
    )
    cross = _rows(arrays["cross_attention"], traits.heads.get("cross", (0, 0)), [s.cross_keys for s in header.steps])
    if version < 4:  # only now that the sizes are known to be the arrays' own
        arrays |= masks_of_version_3(header)
    masks = {"self": _masks(arrays.get("self_masked"), own), "cross": _masks(arrays.get("cross_masked"), cross)}
    layers = traits.heads["self"][0]
    _expect(len(traits.windows) in (0, layers) and len(traits.cache_bytes) in (0, layers), mark("the heads"))
    ids, values, drawn = (arrays[name] for name in ("top_ids", "top_log_probabilities", "draw_probabilities"))
    _expect(ids.shape == values.shape == drawn.shape and ids.ndim == 2 and ids.size > 0, mark("the top tokens"))
    _expect(set(np.unique(ids).tolist()) <= header.labels.keys(), mark("the labels"))
    _expect(0 < len(source.ids) == len(source.labels) > max(header.settings.hide, default=0), mark("the source"))
    if prompt:
        run.prefill = Prefill(own[:prompt], None, masks["self"][:prompt])

    steps: list[Step] = []
    choices: list[Choice] = []
    for index, stored in enumerate(header.choices):
        if stored.step == len(steps):  # the first choice of a step brings the step with it
            at, parent = len(steps), header.steps[len(steps)].parent
            _expect((parent is None) == (at == 0), mark("the tree"))
            above = None if parent is None else choices[parent]
            hidden = {"self": masks["self"][prompt + at], "cross": masks["cross"][at]}
            masked = {kind: mask for kind, mask in hidden.items() if mask is not None}
            record = Record(own[prompt + at], cross[at], ids[at], values[at], header.cache_bytes[0], None, 0, masked)
            step = Step(above, above.token if above else run.lead[-1], above.step.number + 1 if above else 1, record)
            step.draw_probabilities = drawn[at] if header.steps[at].sampled else None
            if above:
                above.child = step
            steps.append(step)
        choice = Choice(steps[stored.step], stored.token, _number(stored.log_probability), stored.fate)
        choice.by_user, choice.forced, choice.draw_probability = stored.by_user, stored.forced, stored.draw_probability
        choice.total = _number(stored.total)
        _expect(choice.token in header.labels, mark("the labels"))
        choice.step.choices.append(choice)
        choices.append(choice)
        vocabulary.learn(choice, stored, header.labels_in_context.get(index))
    for each in header.searches:
        rounds = [[choices[index] for index in round_] for round_ in each.rounds]
        run.searches.append(
            Search(None if each.origin is None else choices[each.origin], rounds, choices[each.best], True)
        )
    _check_tree(run, steps, choices)
    _take_passes(run, steps, arrays)
    return Opened(run, choices[header.selected[0]], max(1, header.selected[1]), header.shown)


def _take_passes(run: Run, steps: list[Step], arrays: dict[str, Any]) -> None:
    source = len(run.source.ids)
    places: dict[str, tuple[Step | None, Any, int, int]] = {"encoder_attention": (None, "encoder", source, source)}
    for number, step in enumerate(steps):
        read = run.position(step) + 1
        places[f"self_pass_{number}"] = step, "self", read, read
        places[f"cross_pass_{number}"] = step, "cross", read, step.record.cross_attention.shape[-1]
    for name in places.keys() & arrays.keys():
        (step, kind, *size), maps = places[name], arrays[name]
        shape = (*run.checkpoint.traits.heads[kind], *size)
        _expect(maps.dtype == np.float32 and maps.shape == shape, mark("the attention"))
        run.stored_maps.setdefault(step, {})[kind] = maps


def _check_tree(run: Run, steps: list[Step], choices: list[Choice]) -> None:
    _expect(all((choice.fate is Fate.KEPT) == (choice.child is not None) for choice in choices), mark("the tree"))
    searched = [
        each for search in run.searches for round_ in [[search.origin], *search.rounds] for each in round_ if each
    ]
    _expect(len(searched) == len(choices) == len(set(searched)), mark("the searches"))
    given = len(run.lead) + len(run.path) - 1
    for step in steps:
        own, cross = step.record.self_attention.shape[-1], step.record.cross_attention.shape[-1]
        _expect(own == run.position(step) + 1 or (own == given and not run.causal), mark("the self-attention"))
        over_decoder = run.settings.mistake == "cross-to-decoder" and 0 < cross <= max(given, own)
        _expect(
            over_decoder or cross == (len(run.source.ids) if "cross" in run.checkpoint.traits.heads else 0),
            mark("the cross-attention"),
        )
    for kind, head in [("self", run.checkpoint.about.self_head), ("cross", run.checkpoint.about.cross_head)]:
        _expect(not head or all(a < b for a, b in zip(head, run.checkpoint.traits.heads[kind])), mark("the heads"))  # pyright: ignore[reportArgumentType]


def _rows(joined: Floats, heads: tuple[int, int], lengths: list[int]) -> list[Floats]:
    _expect(joined.dtype == np.float32 and joined.shape == (*heads, sum(lengths)), mark("the attention"))
    return np.split(joined, np.cumsum(lengths[:-1], dtype=int), axis=-1)


def _masks(joined: Bools | None, rows: list[Floats]) -> list[Bools | None]:
    if joined is None:
        return [None] * len(rows)
    ends = np.cumsum([row.shape[-1] for row in rows])
    _expect(joined.dtype == np.bool_ and joined.shape == (len(rows[0]), ends[-1]), mark("the attention"))
    return [mask if mask.any() else None for mask in np.split(joined, ends[:-1], axis=-1)]


def _number(value: float | None) -> float:
    return float("nan") if value is None else value


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise ValueError(tr("{part} and the rest don't agree").format(part=tr(part)))
