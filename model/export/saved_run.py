"""A run as one file that can be stepped through without its checkpoint. docs/exporting.md describes the format."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import torch
from msgspec import Struct
from safetensors import safe_open
from safetensors.numpy import save

from ..analysis.inspection.overview import named_weights
from ..checkpoint.checkpoint import About, Checkpoint, Index
from ..checkpoint.network import AbsentNetwork, NoWeightsError, Traits
from ..checkpoint.settings import Settings
from ..checkpoint.tokens import START, Sentence, Vocabulary
from ..decoding.passes import log_probabilities_at, whole_maps
from ..decoding.run import Choice, Fate, Floats, Prefill, Record, Run, Search, Step
from ..support.errors import AttnscopeError
from ..support.files import reading, write_atomically
from ..support.language import mark, tr
from ..support.progress import Job, finish

FORMAT, VERSION, SUFFIX = "attnscope-run", 1, ".attnrun"
MAX_BYTES = 8 * 2**30
MAX_PASS_BYTES = 2**30  # a leaking model has whole maps for every step, so these grow with the cube of the length


class _Step(Struct, array_like=True):
    parent: Index | None  # a choice
    own_keys: Index  # the lengths of its attention rows
    cross_keys: Index
    sampled: bool


class _Choice(Struct, array_like=True):
    step: Index
    token: Index
    log_probability: float | None  # None is NaN
    total: float | None
    fate: Fate
    by_user: bool
    forced: bool
    draw_probability: float | None
    kept_text: Index  # the hypothesis's text is this much of its parent's, and then `added_text`
    added_text: str


class _Search(Struct):
    origin: Index | None
    rounds: list[list[Index]]
    best: Index


class Header(Struct):
    checkpoint: str
    fingerprint: int
    device: str
    traits: Traits
    about: About
    special_ids: tuple[int, int]  # start and end; −1 if there is none
    labels: dict[int, str]
    labels_in_context: dict[int, str]  # by choice, where a token's neighbours change its label
    typed: str
    source: Sentence
    settings: Settings
    cached: bool
    cache_bytes: tuple[Index, Index]  # of one position, and of the cross part
    steps: list[_Step]
    choices: list[_Choice]
    searches: list[_Search]
    selected: tuple[Index, Index]  # the last choice of the hypothesis, and the step number
    # Files from the first release have none of the rest.
    weights: str | None = None  # the name of an adapter's file of weights
    in_letters: tuple[bool, bool] = (False, False)  # of the source's vocabulary and the output's
    shown: dict[str, Any] = {}  # how the window was showing it


class Opened(NamedTuple):
    run: Run  # with a stand-in for its checkpoint
    tip: Choice  # the hypothesis and the step that were selected
    step: int
    shown: dict[str, Any]


def fingerprint(checkpoint: Checkpoint) -> int:
    """Tells checkpoints apart. Sums of the weights' bits, so the same on every device and in every layout."""
    if isinstance(checkpoint.vocabulary, StoredVocabulary):
        return checkpoint.vocabulary.header.fingerprint
    total = 0
    for _, weight in sorted(named_weights(checkpoint).items()):
        bits = weight.detach().float().cpu().numpy().view(np.uint32)
        total = (total * 1_000_003 + int(bits.sum(dtype=np.uint64))) % (2**61 - 1)
    return total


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
        facts = (
            choice.log_probability,
            choice.total,
            choice.fate,
            choice.by_user,
            choice.forced,
            choice.draw_probability,
        )
        stored.append(_Choice(numbers[choice.step], choice.token, *facts, kept, text[kept:]))

    checkpoint, records = run.checkpoint, [each.record for each in steps]
    tokens = {token for record in records for token in record.top_ids.tolist()} | {choice.token for choice in choices}
    labels = {token: run.label(token) for token in tokens | set(run.lead)}
    in_context = {}
    for end in [choice for choice in choices if choice.fate not in (Fate.KEPT, Fate.PRUNED)]:
        along = zip(end.path(), run.labels_of(end.path()))
        in_context |= {choices[choice]: label for choice, label in along if label != labels[choice.token]}
    home = str(Path.home())
    header = Header(
        checkpoint="~" + checkpoint.name[len(home) :]
        if Path(checkpoint.name).is_relative_to(home)
        else checkpoint.name,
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
            _Step(
                choices[each.parent] if each.parent else None,
                each.record.self_attention.shape[-1],
                each.record.cross_attention.shape[-1],
                each.draw_probabilities is not None,
            )
            for each in steps
        ],
        choices=stored,
        searches=[
            _Search(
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
    on_line = [choice.step for choice in tip.path()]
    left_out = yield from _add_passes(run, [*on_line[step - 1 : step], *on_line, *steps], numbers, arrays)
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES - 2**28:
        text = tr("This run is larger than {limit} GiB, which is the limit for a saved run. Lower its beams or steps.")
        raise AttnscopeError(text.format(limit=MAX_BYTES >> 30))
    notes = {"format": FORMAT, "version": str(VERSION), "run": msgspec.json.encode(header).decode()}
    write_atomically(path, save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, notes))
    return left_out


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


def open_run(path: Path) -> Opened:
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
            if notes["version"] != str(VERSION):
                raise AttnscopeError(
                    tr("{path} has format version {version}, which needs a newer attnscope.").format(
                        path=path, version=notes["version"][:20]
                    )
                )
            header = msgspec.json.decode(notes["run"], type=Header)
            return _rebuild(header, {name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    except AttnscopeError:
        raise
    except Exception as error:
        raise AttnscopeError(
            tr("{path} is damaged, or is not a saved attnscope run ({error}).").format(path=path, error=error)
        ) from error


def revive(run: Run, checkpoint: Checkpoint) -> Run | None:
    """The run, live again, if `checkpoint` is the very one that made it."""
    if checkpoint.traits != run.checkpoint.traits or fingerprint(checkpoint) != fingerprint(run.checkpoint):
        return None
    if checkpoint.source_vocabulary.encode(run.source.text).ids != run.source.ids:
        return None
    # The same weights may be run by other code, or with another activation, so one step is computed again.
    live, step = replace(run, checkpoint=checkpoint), run.path[-1].step
    again = log_probabilities_at(live, step)
    ids, stored = step.record.top_ids[:5], step.record.top_log_probabilities[:5]
    return live if ids.max() < len(again) and np.allclose(again[ids], stored, 0, 5e-3, equal_nan=True) else None


def _rebuild(header: Header, arrays: dict[str, Any]) -> Opened:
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
    ids, values, drawn = (arrays[name] for name in ("top_ids", "top_log_probabilities", "draw_probabilities"))
    _expect(ids.shape == values.shape == drawn.shape and ids.ndim == 2 and ids.size > 0, mark("the top tokens"))
    _expect(set(np.unique(ids).tolist()) <= header.labels.keys(), mark("the labels"))
    _expect(0 < len(source.ids) == len(source.labels) > max(header.settings.hide, default=0), mark("the source"))
    if prompt:
        run.prefill = Prefill(own[:prompt], header.cache_bytes[0], None)

    steps: list[Step] = []
    choices: list[Choice] = []
    for index, stored in enumerate(header.choices):
        if stored.step == len(steps):  # the first choice of a step brings the step with it
            at, parent = len(steps), header.steps[len(steps)].parent
            _expect((parent is None) == (at == 0), mark("the tree"))
            above = None if parent is None else choices[parent]
            record = Record(own[prompt + at], cross[at], ids[at], values[at], header.cache_bytes[0], None)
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
            over_decoder or cross == len(run.source.ids) * ("cross" in run.checkpoint.traits.heads),
            mark("the cross-attention"),
        )
    for kind, head in [("self", run.checkpoint.about.self_head), ("cross", run.checkpoint.about.cross_head)]:
        _expect(not head or all(a < b for a, b in zip(head, run.checkpoint.traits.heads[kind])), mark("the heads"))  # pyright: ignore[reportArgumentType]


def _rows(joined: Floats, heads: tuple[int, int], lengths: list[int]) -> list[Floats]:
    _expect(joined.dtype == np.float32 and joined.shape == (*heads, sum(lengths)), mark("the attention"))
    return np.split(joined, np.cumsum(lengths[:-1], dtype=int), axis=-1)


def _number(value: float | None) -> float:
    return float("nan") if value is None else value


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise ValueError(tr("{part} and the rest don't agree").format(part=tr(part)))


class StoredVocabulary(Vocabulary):
    """Knows the tokens and hypotheses of one saved run, and nothing else."""

    def __init__(self, header: Header, in_letters: bool) -> None:
        self.header, self._marks_words = header, not in_letters
        self.start_id, self.end_id = header.special_ids
        self.pad_id, self.unknown_id = self.end_id, None
        self._nodes: dict[tuple[int, int], tuple[int, _Choice, str | None]] = {}  # by (the parent node, the token)
        self._numbers: dict[Choice | None, int] = {None: 0}

    def learn(self, choice: Choice, stored: _Choice, label: str | None) -> None:
        key = self._numbers[choice.step.parent], choice.token
        self._numbers[choice] = self._nodes.setdefault(key, (len(self._nodes) + 1, stored, label))[0]

    def __len__(self) -> int:
        return max(self.header.labels) + 1

    def encode(self, text: str) -> Sentence:
        raise AttnscopeError(
            tr("A new run needs the checkpoint, and this saved run was opened without it. Choose one.")
        )

    def label(self, token: int) -> str:
        return self.header.labels.get(token, f"⟨{token}⟩")

    def labels(self, ids: Sequence[int]) -> list[str]:
        lead = self.header.source.labels if self.header.traits.decoder_only else (START,)
        return [*lead, *(label or self.label(stored.token) for stored, label in self._along(ids[len(lead) :]))]

    def text(self, ids: Sequence[int]) -> str:
        text = ""
        for stored, _ in self._along(ids):
            text = text[: stored.kept_text] + stored.added_text
        return text

    def _along(self, ids: Sequence[int]) -> list[tuple[_Choice, str | None]]:
        node, found = 0, []
        for token in ids:
            node, stored, label = self._nodes[node, token]
            found.append((stored, label))
        return found
