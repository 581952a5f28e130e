"""How well a checkpoint translates a set of pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ..checkpoint import Checkpoint
from ..decoding import translate
from ..errors import AttnscopeError
from ..pairs import Pair
from ..run import Fate
from ..settings import Settings
from ..tokens import count_scripts
from .corpus import Corpus, Item, Link
from .jobs import Job, finish, part

WORST_SENTENCES = 10
SCORED_AT_ONCE = 50


@dataclass(frozen=True)
class Miss:
    source: str
    reference: str
    output: str
    chrf: float
    loss: float | None  # of the reference, in nats a token
    link: Link  # to the model's own output, at the step where it leaves the reference


@dataclass(frozen=True)
class Scores:
    pairs: int
    loss: float | None  # in nats a token; None if the model can't follow a target
    bleu: float
    chrf: float
    exact: float
    worst: tuple[Miss, ...]  # lowest chrF first


def evaluate(
    checkpoint: Checkpoint, pairs: Sequence[Pair], settings: Settings, progress: Callable[[int], object]
) -> dict[str, float]:
    """BLEU and chrF as sacrebleu computes them, and the share of exact outputs, all from 0 to 100."""
    by_index: dict[int, str] = {}
    for batch in translate(checkpoint, [source for source, _ in pairs], settings):
        by_index |= {index: checkpoint.vocabulary.text([each.token for each in path]) for index, path in batch.items()}
        if failed := [index for index, path in batch.items() if path[-1].fate is Fate.NOT_FINITE]:
            raise AttnscopeError(
                f"The model gave NaN instead of probabilities for pair {min(failed) + 1:,}, so it has no score."
            )
        progress(len(batch))
    outputs = [by_index[index] for index in range(len(pairs))]
    return finish(_text_scores(outputs, [target for _, target in pairs]))[0] | {"pairs": len(pairs)}


def score_corpus(corpus: Corpus) -> Job[Scores | None]:
    """None if there are no pairs. The corpus must have been decoded."""
    items = [item for item in corpus.items if item.reference is not None]
    if not items:
        return None
    losses = yield from part(_losses(corpus, [item for item in items if item.target]), 0, 0.6)
    outputs, references = [output_text(corpus, item) for item in items], [item.reference or "" for item in items]
    totals, each_chrf = yield from part(_text_scores(outputs, references), 0.6, 1)

    missed = [index for index in range(len(items)) if outputs[index] != references[index]]
    worst = []
    for index in sorted(missed, key=each_chrf.__getitem__)[:WORST_SENTENCES]:
        item = items[index]
        step = next((n for n, (a, b) in enumerate(zip(item.output, item.tokens), 1) if a != b), len(item.output))
        loss = losses[item] / len(item.tokens) if item in losses else None
        link = Link(item.text, None, step)
        worst.append(Miss(item.text, references[index], outputs[index], each_chrf[index], loss, link))
    loss = sum(losses.values()) / sum(len(item.tokens) for item in losses) if losses else None
    return Scores(len(items), loss, worst=tuple(worst), **totals)


def output_text(corpus: Corpus, item: Item) -> str:
    return corpus.checkpoint.vocabulary.text(item.output[:-1] if item.fate is Fate.NOT_FINITE else item.output)


def _losses(corpus: Corpus, items: list[Item]) -> Job[dict[Item, float]]:
    losses: dict[Item, float] = {}
    for batch in corpus.batches(items):
        losses |= {item: float(each.sum()) for item, each in zip(batch, corpus.losses(batch, corpus.tap()))}
        yield len(losses), len(items)
    return losses


def _text_scores(outputs: list[str], references: list[str]) -> Job[tuple[dict[str, float], list[float]]]:
    """The corpus's scores, and each sentence's chrF."""
    # Chinese has no spaces to find words by, so sacrebleu has a tokenizer for it.
    scripts = count_scripts(references)
    bleu, chrf = BLEU(trg_lang="zh" if 2 * scripts["Chinese"] > scripts.total() else ""), CHRF()
    # `corpus_score` in its two halves, as sacrebleu's own significance tests use it. In one piece it can't be
    # cancelled, and holds the n-grams of every reference at once.
    bleu_counts: list[Any] = []
    chrf_counts: list[Any] = []
    for start in range(0, len(outputs), SCORED_AT_ONCE):
        chunk = slice(start, start + SCORED_AT_ONCE)
        bleu_counts += bleu._extract_corpus_statistics(outputs[chunk], [references[chunk]])
        chrf_counts += chrf._extract_corpus_statistics(outputs[chunk], [references[chunk]])
        yield len(bleu_counts), len(outputs)
    totals = {
        "bleu": bleu._aggregate_and_compute(bleu_counts).score,
        "chrf": chrf._aggregate_and_compute(chrf_counts).score,
        "exact": 100 * sum(output == reference for output, reference in zip(outputs, references)) / len(outputs),
    }
    return totals, [chrf._aggregate_and_compute([counts]).score for counts in chrf_counts]
