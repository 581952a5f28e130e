"""What a saved run's file holds. docs/exporting.md describes the format."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from ..analysis.inspection.overview import named_weights
from ..checkpoint.checkpoint import About, Checkpoint, Index
from ..checkpoint.network import Traits
from ..checkpoint.settings import MASK_MISTAKES, Settings
from ..checkpoint.tokens import START, Sentence, Vocabulary
from ..decoding.eviction import is_gone
from ..decoding.run import Choice, Fate
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..support.remark import remark

FORMAT, VERSION, SUFFIX = "attnscope-run", 4, ".attnrun"
MAX_BYTES = 8 * 2**30


class StoredStep(Struct, array_like=True):
    parent: Index | None  # a choice
    own_keys: Index  # the lengths of its attention rows
    cross_keys: Index
    sampled: bool


class StoredChoice(Struct, array_like=True):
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


class StoredSearch(Struct):
    origin: Index | None
    rounds: list[list[Index]]
    best: Index


class RunHeader(Struct):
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
    steps: list[StoredStep]
    choices: list[StoredChoice]
    searches: list[StoredSearch]
    selected: tuple[Index, Index]  # the last choice of the hypothesis, and the step number
    # A file of version 1 may lack the rest.
    weights: str | None = None  # the name of an adapter's file of weights
    in_letters: tuple[bool, bool] = (False, False)  # of the source's vocabulary and the output's
    shown: dict[str, Any] = {}  # how the window was showing it


def from_version_1(header: str) -> bytes:
    """Its traits were in English: a summary such as "4 layers · 4 heads · d = 256", and warnings as sentences."""
    fields = msgspec.json.decode(header)
    traits = fields["traits"]
    if size := re.search(r"d = (\d+)$|([\d,]+) parameters$", traits.pop("summary")):
        traits["width" if size[1] else "parameters"] = int((size[1] or size[2]).replace(",", ""))
    traits["warnings"] = [remark("sentence", text=text) for text in traits.get("warnings", ())]
    return msgspec.json.encode(fields)


def masks_of_version_3(header: RunHeader) -> dict[str, Any]:
    """Up to that version a run held no masks, and all that it could have had follow from its settings."""
    settings, traits, masks = header.settings, header.traits, {}
    first = len(header.source.ids) - 1 if traits.decoder_only else 0
    if settings.limits_cache or MASK_MISTAKES.get(settings.mistake, traits.self_mask) == "past":
        positions: list[int] = []
        for step in header.steps:
            positions.append(first if step.parent is None else positions[header.choices[step.parent].step] + 1)
        lengths = [*range(1, first + 1), *(step.own_keys for step in header.steps)]
        rows = [(position, np.arange(keys)) for position, keys in zip([*range(first), *positions], lengths)]
        masks["self"] = [is_gone(settings, at, keys) if settings.limits_cache else keys < at for at, keys in rows]
    if settings.hide:
        masks["cross"] = [np.isin(np.arange(step.cross_keys), settings.hide) for step in header.steps]
    return {f"{kind}_masked": np.tile(np.hstack(rows), (traits.heads[kind][0], 1)) for kind, rows in masks.items()}


class StoredVocabulary(Vocabulary):
    """Knows the tokens and hypotheses of one saved run, and nothing else."""

    def __init__(self, header: RunHeader, in_letters: bool) -> None:
        self.header, self._marks_words = header, not in_letters
        self.start_id, self.end_id = header.special_ids
        self.pad_id, self.unknown_id = self.end_id, None
        self._nodes: dict[tuple[int, int], tuple[int, StoredChoice, str | None]] = {}  # by (the parent node, the token)
        self._numbers: dict[Choice | None, int] = {None: 0}

    def learn(self, choice: Choice, stored: StoredChoice, label: str | None) -> None:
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

    def _along(self, ids: Sequence[int]) -> list[tuple[StoredChoice, str | None]]:
        node, found = 0, []
        for token in ids:
            node, stored, label = self._nodes[node, token]
            found.append((stored, label))
        return found


def fingerprint(checkpoint: Checkpoint) -> int:
    """Tells checkpoints apart. Sums of the weights' bits, so the same on every device and in every layout."""
    if isinstance(checkpoint.vocabulary, StoredVocabulary):
        return checkpoint.vocabulary.header.fingerprint
    total = 0
    for _, weight in sorted(named_weights(checkpoint).items()):
        bits = weight.detach().float().cpu().numpy().view(np.uint32)
        total = (total * 1_000_003 + int(bits.sum(dtype=np.uint64))) % (2**61 - 1)
    return total
