"""Writing a run, with all its beams and branches, to one file."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors.numpy import save

from ..checkpoint.checkpoint import About
from ..checkpoint.network import NoWeightsError
from ..decoding.passes import whole_maps
from ..decoding.run import Choice, Fate, Record, Run, Step
from ..support.errors import AttnscopeError
from ..support.files import write_atomically
from ..support.language import tr
from ..support.progress import Job, finish
from .origins import remember_origin, travelling_name
from .run_file import FORMAT, MAX_BYTES, VERSION, RunHeader, StoredChoice, StoredSearch, StoredStep, fingerprint

MAX_PASS_BYTES = 2**30  # a leaking model has whole maps for every step, so these grow with the cube of the length


def save_run(run: Run, path: Path, tip: Choice | None = None, step: int = 1) -> None:
    finish(saving(run, path, tip or run.path[-1], step, {}))


def saving(run: Run, path: Path, tip: Choice, step: int, shown: dict[str, Any]) -> Job[int]:
    """Gives the number of steps whose maps had to be left out. The run may branch after the first yield."""
    if not run.done:
        raise AttnscopeError(tr("The run is still being decoded. Save it once it has finished."))
    steps, choices, texts = [run.path[0].step], {}, {None: ""}
    for each in steps:  # grows as it goes, so parents come before their children
        for choice in each.choices:
            choices[choice] = len(choices)
            steps += [choice.child] if choice.child else []
    numbers, stored = {each: index for index, each in enumerate(steps)}, []
    for choice in choices:
        before, text = texts[choice.step.parent], texts.setdefault(choice, run.text_of(choice.path()))
        kept = len(before) if text.startswith(before) else 0
        fields = (
            choice.log_probability,
            choice.total,
            choice.fate,
            choice.by_user,
            choice.forced,
            choice.draw_probability,
        )
        stored.append(StoredChoice(numbers[choice.step], choice.token, *fields, kept, text[kept:]))

    checkpoint, records = run.checkpoint, [each.record for each in steps]
    tokens = {token for record in records for token in record.top_ids.tolist()} | {choice.token for choice in choices}
    labels = {token: run.label(token) for token in tokens | set(run.lead)}
    in_context = {choices[choice]: label for choice, label in _labels_in_context(run, list(choices), labels).items()}
    header = RunHeader(
        checkpoint=travelling_name(checkpoint.name),
        fingerprint=fingerprint(checkpoint),
        device=checkpoint.device,
        traits=checkpoint.traits,
        about=About(self_head=checkpoint.about.self_head, cross_head=checkpoint.about.cross_head),
        special_ids=(checkpoint.vocabulary.start_id, checkpoint.vocabulary.end_id),
        labels=labels,
        labels_in_context=in_context,
        typed=run.typed,
        source=run.source,
        settings=run.settings,
        cached=run.cached,
        cache_bytes=(records[0].cache_bytes, run.cross_cache_bytes),
        steps=[
            StoredStep(
                choices[each.parent] if each.parent else None,
                each.record.self_attention.shape[-1],
                each.record.cross_attention.shape[-1],
                each.draw_probabilities is not None,
            )
            for each in steps
        ],
        choices=stored,
        searches=[
            StoredSearch(
                choices.get(each.origin), [[choices[c] for c in round_] for round_ in each.rounds], choices[each.best]
            )
            for each in run.searches
        ],
        selected=(choices[tip], step),
        weights=checkpoint.weights and Path(checkpoint.weights).name,
        in_letters=(checkpoint.source_vocabulary.in_letters, checkpoint.vocabulary.in_letters),
        shown=shown,
    )
    prompt = run.prefill.self_attention if run.prefill else []
    top_ids = np.stack([record.top_ids for record in records])
    arrays = {  # rows end to end along the last axis
        "self_attention": np.concatenate([*prompt, *(record.self_attention for record in records)], axis=-1),
        "cross_attention": np.concatenate([record.cross_attention for record in records], axis=-1),
        "top_ids": top_ids,
        "top_log_probabilities": np.stack([record.top_log_probabilities for record in records]),
        "draw_probabilities": np.stack(
            [np.zeros(top_ids.shape[1], np.float32) if (d := each.draw_probabilities) is None else d for each in steps]
        ),
    }
    arrays |= _masks(run, records)
    on_line = [choice.step for choice in tip.path()]
    left_out = yield from _add_passes(run, [*on_line[step - 1 : step], *on_line, *steps], numbers, arrays)
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES - 2**28:
        text = tr("This run is larger than {limit} GiB, which is the limit for a saved run. Lower its beams or steps.")
        raise AttnscopeError(text.format(limit=MAX_BYTES >> 30))
    notes = {"format": FORMAT, "version": str(VERSION), "run": msgspec.json.encode(header).decode()}
    write_atomically(path, save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, notes))
    if checkpoint.has_weights:
        remember_origin(header.fingerprint, checkpoint.name)
    return left_out


def _labels_in_context(run: Run, choices: list[Choice], alone: dict[int, str]) -> dict[Choice, str]:
    """Those that differ from their token's alone. On a shared step, a hypothesis that ended has the last word."""

    def may_differ(choice: Choice) -> bool:  # it follows a marker or a line break, or holds part of a character
        return "⟨" in alone[choice.token] or not alone[choice.step.token][-1:].isalnum()

    found: dict[Choice, str] = {}
    for end in [choice for choice in choices if choice.fate not in (Fate.KEPT, Fate.PRUNED)]:
        found.update(zip(end.path(), run.labels_of(end.path())))
    for choice in reversed(choices):  # children first
        if choice not in found and may_differ(choice):
            for each, label in zip(choice.path(), run.labels_of(choice.path())):
                found.setdefault(each, label)
    return {choice: label for choice, label in found.items() if label != alone[choice.token]}


def _masks(run: Run, records: list[Record]) -> dict[str, Any]:
    """Laid out as the rows are, less the heads. Only for a kind of which something was masked."""
    prompt = list(zip(run.prefill.self_attention, run.prefill.masked)) if run.prefill else []
    kinds = {
        "self": [*prompt, *((each.self_attention, each.masked.get("self")) for each in records)],
        "cross": [(each.cross_attention, each.masked.get("cross")) for each in records],
    }
    return {
        f"{kind}_masked": np.hstack(
            [np.zeros(row.shape[::2], np.bool_) if mask is None else mask for row, mask in rows]
        )
        for kind, rows in kinds.items()
        if any(mask is not None for _, mask in rows)
    }


def _add_passes(run: Run, steps: list[Step], numbers: dict[Step, int], arrays: dict[str, Any]) -> Job[int]:
    """The maps that the rows can't give: the encoder's, and a leaking model's for as many of `steps` as fit."""
    with suppress(NoWeightsError):  # it was opened from a file that lacks them too
        arrays |= {f"{kind}_attention": maps for kind, maps in whole_maps(run, steps[0], ["encoder"]).items()}
    leaking, room = [step for step in dict.fromkeys(steps) if run.needs_pass(step)], MAX_PASS_BYTES
    for done, step in enumerate(leaking):
        if room < 0:
            return len(leaking) - done
        yield done, len(leaking)
        with suppress(NoWeightsError):
            for kind, maps in whole_maps(run, step, ["self", "cross"]).items():
                arrays[f"{kind}_pass_{numbers[step]}"] = maps
                room -= maps.nbytes
    return 0
