"""What is wrong with a checkpoint: every check, in one report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.settings import Settings
from ...support.progress import Job, within
from ...support.remark import Remark
from ..hypothesis.unlabelled import unlabelled
from . import symptoms, wiring
from .corpus import Corpus, Example, Item, read_corpus, spread
from .findings import KINDS, Finding
from .order import order_blind
from .overview import Overview, overview_of
from .scores import Scores, cut_note, score_corpus
from .source_mask import source_masked
from .start_and_end import missing_start_or_end

SAMPLED_SENTENCES = 6


@dataclass(frozen=True)
class Health:
    findings: tuple[Finding, ...]  # causes before symptoms
    scores: Scores | None  # None without pairs
    overview: Overview
    sentences: int  # whose outputs were checked
    sampled_sentences: int  # for the experiments, and the checks on attention
    settings: Settings  # to open the links with
    notes: tuple[Remark, ...]


def check_health(
    checkpoint: Checkpoint, lines: Sequence[Example] | None = None, settings: Settings | None = None
) -> Job[Health]:
    """Check on sentences or pairs; None stands for the checkpoint's examples."""
    corpus = yield from within(read_corpus(checkpoint, lines, settings), 0, 0.05)
    return (yield from within(check_corpus(corpus), 0.05, 1))


def check_corpus(corpus: Corpus) -> Job[Health]:
    notes, sample = [*corpus.notes, *unlabelled(corpus.checkpoint)], spread(corpus.items, SAMPLED_SENTENCES)
    yield from within(corpus.decode(corpus.items), 0, 0.6)
    found = [symptoms.unknown_tokens(corpus), (yield from within(symptoms.not_finite(corpus, sample), 0.6, 0.62))]
    found += yield from within(symptoms.bad_outputs(corpus), 0.62, 0.65)
    found += yield from within(_check_sample(corpus, sample, notes), 0.65, 0.72)
    untrained = any(each and each.kind == "flat-attention" for each in found)
    found.append((yield from within(missing_start_or_end(corpus, untrained), 0.72, 0.8)))
    scores = yield from within(score_corpus(corpus), 0.8, 1)
    if scores and scores.cut:
        notes.append(cut_note(scores.cut, scores.pairs, corpus.decoding))
    findings = tuple(sorted(filter(None, found), key=lambda finding: KINDS.index(finding.kind)))
    return Health(findings, scores, overview_of(corpus), len(corpus.items), len(sample), corpus.settings, tuple(notes))


def _check_sample(corpus: Corpus, sample: list[Item], notes: list[Remark]) -> Job[list[Finding | None]]:
    maps = []
    for item in sample:
        maps.append((item, corpus.attention([item])[0]))
        yield len(maps), 2 * len(sample)
    flat = symptoms.flat_attention(maps)
    trials = [wiring.Trial(corpus, item) for item in sample]
    # Of those with the most room for tokens, the one that is quickest to run.
    trial = min(trials, key=lambda each: (-len(each.tokens), len(each.item.source.ids)))
    checks: list[Callable[[], Finding | None]] = [
        partial(symptoms.rows_not_normalised, maps, corpus.checkpoint.traits),
        partial(order_blind, trial),
        partial(wiring.future_leak, trial),
        partial(wiring.ignores_source, trials, untrained=flat is not None),
        partial(wiring.labels_not_shifted, trials),
        # A causal mask on the source hides the padding at its end too, and would pass for a padding mask.
        lambda: source_masked(trials) or wiring.padding_matters(trial, notes),
    ]
    found = [flat]
    for done, check in enumerate(checks, 1):
        found.append(check())
        yield len(checks) + done, 2 * len(checks)
    return found
