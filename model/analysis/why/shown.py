"""Evidence and parts, laid out as the views show them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...decoding.run import Floats
from ..hypothesis.heatmaps import Heatmap, heatmap
from ..hypothesis.hypothesis import Hypothesis
from ..hypothesis.maps import Head, stack
from ..hypothesis.words import words_of
from .evidence import Evidence
from .parts import Parts, Term


def input_labels(hypothesis: Hypothesis, evidence: Evidence) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of the evidence's `source` and its `output`."""
    first = evidence.sources if hypothesis.run.checkpoint.traits.decoder_only else 0
    return hypothesis.run.source.labels, hypothesis.labels[first : first + len(evidence.output)]


def word_at(hypothesis: Hypothesis, evidence: Evidence, position: int) -> str:
    """The whole word that one of the evidence's tokens is in."""
    checkpoint, later = hypothesis.run.checkpoint, position >= evidence.sources
    labels, at = input_labels(hypothesis, evidence)[later], position - later * evidence.sources
    near, letters = max(0, at - 20), (checkpoint.vocabulary if later else checkpoint.source_vocabulary).in_letters
    return next(word.label for word in words_of(labels[near : at + 20], letters) if word.stop > at - near)


def shares_over(hypothesis: Hypothesis, steps: Sequence[Evidence], head: Head) -> Floats:
    """Each step's shares on the tokens that are this head's keys: (positions, keys). A prompt's rows are empty."""
    sources = 0 if hypothesis.run.checkpoint.traits.decoder_only else steps[0].sources
    keys = slice(sources) if hypothesis.over_source(head.kind) else slice(sources, None)
    return stack([np.zeros(0, np.float32)] * hypothesis.prompt + [each.shares[keys] for each in steps])


def evidence_map(hypothesis: Hypothesis, index: int, head: Head, shares: Floats) -> Heatmap:
    shown = steps_only(heatmap(hypothesis, index, head, shares))
    return replace(shown, masked=shown.masked & (shown.values == 0))  # a hidden token still acts through the encoder


def steps_only(shown: Heatmap) -> Heatmap:
    """Without a prompt's rows, which predict nothing."""
    cut, rows = shown.prompt_rows, shown.rows
    rows = replace(
        rows, starts=rows.starts[cut:], stops=rows.stops[cut:], labels=rows.labels[cut:], room=rows.room - cut
    )
    return replace(
        shown, values=shown.values[cut:], masked=shown.masked[cut:], rows=rows, reads=shown.reads[cut:], prompt_rows=0
    )


class Bar(NamedTuple):
    term: Term | None  # None for all that have no bar of their own
    start: float
    value: float


def waterfall(parts: Parts, count: int, wanted: Collection[str] = ()) -> list[Bar]:
    """The largest parts and those `wanted`, in the model's order, and then the rest as one: `count` bars at most."""
    ranked = sorted(parts.terms, key=lambda term: (term.name not in wanted, -abs(term.value)))
    rest = ranked[count - 1 :] if len(ranked) > count else []
    left_out = set(rest)
    bars: list[tuple[Term | None, float]] = [(term, term.value) for term in parts.terms if term not in left_out]
    bars += [(None, sum(term.value for term in rest))] if rest else []
    starts = accumulate((value for _, value in bars), initial=0.0)
    return [Bar(term, start, value) for (term, value), start in zip(bars, starts)]
