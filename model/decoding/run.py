"""A run is a tree of steps. It only ever grows, so one thread can draw it while another decodes.

A step is one decoder position of one hypothesis. Its choices are the edges that leave it. A hypothesis is
named by its last choice, and its heatmaps are the attention rows of the steps along the way.
"""

import os
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import MASK_MISTAKES, Hidden, Settings
from ..checkpoint.tokens import CONTINUES, NEWLINE, SPACE, Sentence, is_word_character
from .eviction import kept_at

Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]
TOP_TOKENS = 100


class Fate(Enum):
    KEPT = "kept"  # fed back to the decoder
    PRUNED = "pruned"
    FINISHED = "finished"  # the end token
    CUT_OFF = "cut off"  # reached max_steps
    NOT_FINITE = "not finite"  # the model gave NaN
    FAILED = "failed"  # it was fed back, but the next step raised an error


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """What the model did at one step."""

    self_attention: Floats  # (layers, heads, positions so far); all positions where a given target leaks
    cross_attention: Floats  # (layers, heads, S); empty if the model has none
    top_ids: NDArray[np.int64]  # the TOP_TOKENS likeliest next tokens, likeliest first
    top_log_probabilities: Floats
    cache_bytes: int  # that one position takes in the cache
    keys_values: Tensor | None  # what this step added to the cache: (layers, 2, heads, d_k); saved runs leave it out
    offset: float = 0.0  # of the logits from the log-probabilities; noted only for a repetition penalty
    # For "self" and "cross", if a mask hid any of the row's keys: (layers, keys), True for those.
    masked: dict[str, Bools] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Prefill:
    """A prompt's positions before its last, which are all computed at once and predict nothing that is used."""

    self_attention: list[Floats]  # for each position: (layers, heads, positions so far)
    keys_values: Tensor | None  # (positions, layers, 2, heads, d_k)
    masked: list[Bools | None]  # for each position, as in a record


@dataclass(eq=False, repr=False)
class Step:
    parent: Choice | None  # the choice that this step reads; None for the start token
    token: int  # the token read
    number: int  # step n produces the nth token
    record: Record
    choices: list[Choice] = field(default_factory=list)
    draw_probabilities: Floats | None = None  # sampling: the top tokens' chances after temperature and cut-offs


@dataclass(eq=False, repr=False)
class Choice:
    step: Step
    token: int
    log_probability: float  # the model's own, before any filter
    fate: Fate
    by_user: bool = False
    forced: bool = False  # by a given target, or by the model's own generation settings
    draw_probability: float | None = None
    child: Step | None = None
    counted: float | None = None  # replaces log_probability in `total`: 0 if forced; renormalised; or penalised
    total: float = field(init=False)  # the sum of log-probabilities from the first step to here

    def __post_init__(self) -> None:
        own = self.log_probability if self.counted is None else self.counted
        self.total = own + (self.step.parent.total if self.step.parent else 0.0)

    @property
    def probability(self) -> float:
        return float(np.exp(self.log_probability))

    def score(self, length_penalty: float) -> float:
        """What beam search ranks ended hypotheses by. Without the division, short ones would always win."""
        return self.total / self.step.number**length_penalty

    def path(self) -> list[Choice]:
        """The choices from the first step to this one."""
        path, choice = [], self
        while choice is not None:
            path.append(choice)
            choice = choice.step.parent
        return path[::-1]


def is_cut(last: Choice, settings: Settings) -> bool:
    """Whether the step limit ended the hypothesis. Some models force their end token there."""
    forced_end = last.forced and settings.target is None and last.token == settings.forced_last
    return last.fate is Fate.CUT_OFF or forced_end


@dataclass(eq=False, repr=False)
class Search:
    """One application of the strategy: from the start, or from a token that the user took."""

    origin: Choice | None
    rounds: list[list[Choice]] = field(default_factory=list)  # the choices made at each step, best first
    best: Choice | None = None  # the leading hypothesis; once done, the winner
    done: bool = False


@dataclass(eq=False, repr=False)
class Run:
    checkpoint: Checkpoint
    typed: str  # the source as the user gave it
    source: Sentence  # with the prefix; for a decoder-only model, the prompt
    settings: Settings
    cached: bool  # whether a KV cache is really in use
    cross_cache_bytes: int = 0
    prefill: Prefill | None = None
    searches: list[Search] = field(default_factory=list)  # the strategy's own, then the user's branches
    # From a file: the maps that take a pass, by step and kind. The encoder's are under None.
    stored_maps: dict[Step | None, dict[str, Floats]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Run {self.source.text!r} -> {self.text!r}>"

    # These two belong to layers that stand on this one, so they are looked up only when called.

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a saved run, for `open_run` or the window."""
        import_module("attnscope.model.export.save_run").save_run(self, Path(path).expanduser())

    def _repr_html_(self) -> str:
        """In a notebook a run shows itself as a page to step through."""
        return import_module("attnscope.visualizer.shell.notebook").embedded_page(self)

    @property
    def path(self) -> list[Choice]:
        """The winning hypothesis."""
        best = self.searches[0].best
        return best.path() if best else []

    @property
    def text(self) -> str:
        return self.text_of(self.path)

    @property
    def output_tokens(self) -> list[str]:
        return self.labels_of(self.path)

    @property
    def hit_limit(self) -> bool:
        return is_cut(self.path[-1], self.settings)

    @property
    def done(self) -> bool:
        return all(search.done for search in self.searches)

    @property
    def branches(self) -> tuple[tuple[int, ...], ...]:
        """For each token that the user took, oldest first: the tokens up to and including it."""
        origins = [search.origin for search in self.searches if search.origin]
        return tuple(tuple(choice.token for choice in origin.path()) for origin in origins)

    @property
    def lead(self) -> tuple[int, ...]:
        return self.checkpoint.lead(self.source)

    @property
    def self_mask(self) -> Hidden:
        return MASK_MISTAKES.get(self.settings.mistake, self.checkpoint.traits.self_mask)

    @property
    def causal(self) -> bool:
        return self.checkpoint.traits.causal and self.settings.mistake not in MASK_MISTAKES

    def position(self, step: Step) -> int:
        """Where in the decoder's input the step's token stands, from 0."""
        return len(self.lead) + step.number - 2

    def is_given(self, step: Step) -> bool:
        """Whether the step belongs to the one pass over a given target."""
        return self.settings.target is not None and step.choices[0].forced and step.choices[0] in self.path

    def read_in_pass(self, step: Step) -> list[int]:
        """All that the decoder read when it computed `step`. Under a given target, that includes the future."""
        chosen = self.path[:-1] if self.is_given(step) else step.parent.path() if step.parent else []
        return [*self.lead, *(choice.token for choice in chosen)]

    def needs_pass(self, step: Step) -> bool:
        """Without a causal mask, earlier rows change at each step, so stacking their old values would hide the leak."""
        return not self.causal and not self.is_given(step)

    @property
    def drops_positions(self) -> bool:
        """Whether any layer's cache is limited, by the user or by the model's own sliding window."""
        return self.settings.limits_cache or bool(self.checkpoint.traits.windows)

    def kept_at(self, position: int, layer: int | None = None) -> NDArray[np.intp]:
        """The positions in a layer's cache, or in any layer's, once this one has been read."""
        traits = self.checkpoint.traits
        return kept_at(
            self.settings, position, traits.windows[layer] if traits.windows and layer is not None else traits.window
        )

    def layer_sizes(self, step: Step) -> dict[int | None, int]:
        """The bytes that a position takes, by the first of the layers that keep the same positions. None is all."""
        traits, sizes = self.checkpoint.traits, Counter[int | None]()
        if len(set(traits.windows)) < 2:
            return {None: step.record.cache_bytes}
        for window, size in zip(traits.windows, traits.cache_bytes):
            sizes[traits.windows.index(window)] += size
        return sizes

    def self_cache_bytes(self, step: Step) -> int:
        """The size of one hypothesis's keys and values after `step`."""
        return sum(
            size * len(self.kept_at(self.position(step), layer)) for layer, size in self.layer_sizes(step).items()
        )

    def text_of(self, path: list[Choice]) -> str:
        return self.checkpoint.vocabulary.text([each.token for each in path if each.fate is not Fate.NOT_FINITE])

    def labels_of(self, path: list[Choice]) -> list[str]:
        """The labels of the chosen tokens, which depend on what came before them."""
        labels = self.checkpoint.vocabulary.labels([*self.lead, *(each.token for each in path)])[len(self.lead) :]
        return [*labels[:-1], "NaN"] if path and path[-1].fate is Fate.NOT_FINITE else labels

    def label(self, token: int, step: Step | None = None) -> str:
        """As a candidate at `step`: where a line begins, it is having a space before it that gets a mark."""
        vocabulary = self.checkpoint.vocabulary
        label = vocabulary.label(token)
        if step is None or vocabulary.in_letters or not vocabulary.label(step.token).endswith(NEWLINE):
            return label
        if label.startswith(CONTINUES) and is_word_character(label[1:2]):
            return label[1:]
        return SPACE + label if is_word_character(label[:1]) else label
