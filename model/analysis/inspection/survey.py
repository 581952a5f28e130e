"""Which heads do what: every head's measures, labels, importance and best sentences, over a corpus."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.settings import Settings
from ...decoding.run import Floats
from ...support.progress import Job, within
from ...support.remark import Remark
from ...transformer.tap import Kind
from ..hypothesis.heads import best_head, measure_rows, opening_scores
from ..hypothesis.maps import Head
from .corpus import Corpus, Example, Item, Link, read_corpus, spread
from .overview import named_weights

BEST_SENTENCES = 5
REFINING_STEPS = 32  # enough rows to judge a head by; an untrained model would never stop
# Importance takes a pass for each head, so it samples as many sentences as these limits allow, and at least one.
IMPORTANCE_SENTENCES, IMPORTANCE_SENTENCES_UNBATCHED = 64, 8
IMPORTANCE_PRODUCTS = 1e12  # heads × parameters × tokens


MEASURES = ("sharpness", "previous", "itself", "sink", "alignment", "importance")  # docs/inspecting.md defines them


@dataclass(frozen=True)
class Label:
    """A head has this label if `measure` lies from `lowest` to `highest`."""

    name: str
    measure: str
    lowest: float
    highest: float


LABELS = (
    Label("alignment", "alignment", 0.6, math.inf),
    Label("previous token", "previous", 0.5, math.inf),
    Label("sink", "sink", 0.6, math.inf),
    Label("diffuse", "sharpness", 0, 0.15),
    Label("unused", "importance", -1e-3, 1e-3),
)


@dataclass(frozen=True)
class Showcase:
    link: Link
    measure: str
    value: float  # of that measure, in that sentence


@dataclass(frozen=True)
class HeadReport:
    kind: Kind
    layer: int
    head: int
    measures: dict[str, float]  # all of MEASURES; NaN where one doesn't apply
    labels: tuple[str, ...]  # every label that fits, in the order of LABELS
    best: tuple[Showcase, ...]  # the sentences that show it best, best first

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""


@dataclass(frozen=True)
class Survey:
    heads: tuple[HeadReport, ...]
    grids: dict[Kind, dict[str, Floats]]  # the measures that apply to each kind: (layers, heads)
    alignment_head: tuple[int, int] | None
    sentences: int
    importance_sentences: int
    settings: Settings  # to open the links with
    notes: tuple[Remark, ...]

    def rows(self) -> list[list[object]]:
        """The table, header first, for `csv_bytes`."""
        rows: list[list[object]] = [["kind", "layer", "head", "labels", *MEASURES, "best_sentence", "best_step"]]
        for each in self.heads:
            best = (each.best[0].link.source, each.best[0].link.step) if each.best else (None, None)
            rows.append([each.kind, each.layer, each.head, ", ".join(each.labels), *each.measures.values(), *best])
        return rows


def survey_heads(
    checkpoint: Checkpoint, lines: Sequence[Example] | None = None, settings: Settings | None = None
) -> Job[Survey]:
    """Survey sentences or pairs; None stands for the checkpoint's examples."""
    corpus = yield from within(read_corpus(checkpoint, lines, settings), 0, 0.05)
    return (yield from within(survey_corpus(corpus), 0.05, 1))


def refine_heads(checkpoint: Checkpoint, settings: Settings | None = None) -> Job[dict[Kind, tuple[int, int]]]:
    """The heads to open on, as `pick_heads` chooses them, but for every kind and over the checkpoint's examples."""
    settings = settings or checkpoint.settings()
    settings = replace(settings, max_steps=min(settings.max_steps, max(REFINING_STEPS, settings.min_steps)))
    corpus = yield from within(read_corpus(checkpoint, None, settings), 0, 0.05)
    totals = {str(kind): np.zeros(shape, np.float32) for kind, shape in checkpoint.traits.heads.items()}
    for done, item in enumerate(corpus.items):
        yield from within(corpus.decode([item]), *(0.05 + 0.95 * (done + end) / len(corpus.items) for end in (0, 1)))
        for kind, weights in corpus.attention([item])[0].items():
            totals[kind] += np.nan_to_num(opening_scores(kind, weights, item.source.labels)) * weights.shape[2]
    return {kind: best_head(totals[kind]) for kind in checkpoint.traits.heads}


def survey_corpus(corpus: Corpus) -> Job[Survey]:
    yield from within(corpus.decode([item for item in corpus.items if not item.target]), 0, 0.3)
    tallies = yield from within(tally_rows(corpus, corpus.items), 0.3, 0.6)
    sample = _importance_sample(corpus)
    importance = yield from within(_importance(corpus, sample), 0.6, 1)

    grids: dict[Kind, dict[str, Floats]] = {
        kind: {name: tally.mean for name, tally in tallies[kind].items()} | {"importance": importance[kind]}
        for kind in importance
    }
    heads = [
        _report(Head(kind, *place), grids[kind], tallies[kind])
        for kind, shape in corpus.checkpoint.traits.heads.items()
        for place in np.ndindex(shape)
    ]
    aligned = best_head(grids["cross"]["alignment"]) if "cross" in grids else None
    return Survey(tuple(heads), grids, aligned, len(corpus.items), len(sample), corpus.settings, tuple(corpus.notes))


class Tally:
    """One measure of one kind of attention: its mean over all rows so far, and each head's best sentences."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._sum, self._rows = np.zeros(shape), np.zeros(shape)
        self._items: list[Item] = []
        # For each head, a few of: merit, the sentence's mean, its index and the step to open.
        self._best = np.full((*shape, BEST_SENTENCES, 4), -np.inf)

    @property
    def mean(self) -> Floats:
        return (self._sum / np.where(self._rows, self._rows, np.nan)).clip(0).astype(np.float32)

    def add(self, rows: Floats, item: Item, steps: int, repeated: bool) -> None:
        """`rows` is (L, H, Q), and the last `steps` of them are steps. A `repeated` item is not shown again."""
        told = np.isfinite(rows)
        total, count = np.where(told, rows, 0).sum(axis=-1), told.sum(axis=-1)
        self._sum += total
        self._rows += count
        if repeated:
            return
        mean = total / np.maximum(count, 1)
        # Two imagined rows that show nothing keep very short sentences from winning by luck.
        merit = np.where(count, total / (count + 2), -np.inf)
        step = np.where(told, rows, -np.inf)[..., -steps:].argmax(axis=-1) + 1
        layers, heads = np.nonzero(merit > self._best[..., 0].min(axis=-1))
        if len(layers):
            entry = np.stack([merit, mean, np.full(mean.shape, len(self._items)), step], axis=-1)
            self._best[layers, heads, self._best[layers, heads, :, 0].argmin(axis=-1)] = entry[layers, heads]
            self._items.append(item)

    def best(self, head: Head, measure: str) -> tuple[Showcase, ...]:
        entries = sorted(self._best[head.layer, head.head].tolist(), reverse=True)
        return tuple(
            Showcase(self._items[int(index)].link(int(step), head), measure, mean)
            for merit, mean, index, step in entries
            if merit > -math.inf
        )


def tally_rows(corpus: Corpus, items: Sequence[Item]) -> Job[dict[str, dict[str, Tally]]]:
    """For each kind and measure, its tally over `items`."""
    tallies: dict[str, dict[str, Tally]] = {}
    seen, done = set(), 0
    for batch in corpus.batches(items):
        for item, maps in zip(batch, corpus.attention(batch)):
            for kind, weights in maps.items():
                causal = not np.triu(weights[0, 0], 1).any()
                steps = 1 if kind == "encoder" else len(item.tokens)  # the encoder is the same at every step
                for name, rows in measure_rows(kind, weights, item.source.labels, causal).items():
                    if name not in tallies.setdefault(kind, {}):
                        tallies[kind][name] = Tally(weights.shape[:2])
                    tallies[kind][name].add(rows, item, steps, item.text in seen)
            seen.add(item.text)
        done += len(batch)
        yield done, len(items)
    return tallies


def _report(head: Head, grids: dict[str, Floats], tallies: dict[str, Tally]) -> HeadReport:
    assert head.layer is not None and head.head is not None
    measures = {name: float(grids[name][head.layer, head.head]) if name in grids else math.nan for name in MEASURES}
    labels = [label for label in LABELS if label.lowest <= measures[label.measure] <= label.highest]
    shown = next((label.measure for label in labels if label.measure in tallies), "sharpness")
    names = tuple(label.name for label in labels)
    best = sorted(tallies[shown].best(head, shown), key=lambda each: -each.value)
    return HeadReport(head.kind, head.layer, head.head, measures, names, tuple(best))


def _importance_sample(corpus: Corpus) -> list[Item]:
    traits = corpus.checkpoint.traits
    heads = sum(layers * count for layers, count in traits.heads.values())
    parameters = sum(weight.numel() for weight in named_weights(corpus.checkpoint).values())
    tokens = sum(len(item.source.ids) + len(item.tokens) for item in corpus.items) / len(corpus.items)
    most = IMPORTANCE_SENTENCES if traits.batches and not corpus.settings.mistake else IMPORTANCE_SENTENCES_UNBATCHED
    return spread(corpus.items, max(1, min(most, int(IMPORTANCE_PRODUCTS / max(1, heads * parameters * tokens)))))


def _importance(corpus: Corpus, sample: list[Item]) -> Job[dict[Kind, Floats]]:
    shapes = corpus.checkpoint.traits.heads
    added: dict[Kind, Floats] = {kind: np.zeros(shape, np.float32) for kind, shape in shapes.items()}
    batches, tokens = list(corpus.batches(sample)), sum(len(item.tokens) for item in sample)
    done, total = 0, len(batches) * sum(each.size for each in added.values())
    for batch in batches:
        encoded = corpus.encode(batch, corpus.tap())
        before = np.concatenate(corpus.losses(batch, corpus.tap(), encoded))
        for kind, shape in shapes.items():
            for layer, head in np.ndindex(shape):
                after = corpus.losses(
                    batch, corpus.tap(f"{kind}:{layer}:{head}"), None if kind == "encoder" else encoded
                )
                with np.errstate(invalid="ignore"):  # an infinite loss leaves the importance unknown
                    added[kind][layer, head] += (np.concatenate(after) - before).sum() / tokens
                yield (done := done + 1), total
    return added
