"""How well a checkpoint translates a set of pairs."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.settings import Settings
from ...checkpoint.tokens import Pair, Vocabulary, count_scripts
from ...decoding.batching import translate
from ...decoding.run import Fate, is_cut
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job, within
from ...support.remark import Remark, remark
from .corpus import Corpus, Item, Link, read_corpus

WORST_SENTENCES = 10
# Scripts with no spaces to find words by. Japanese counts as one for all its Chinese characters.
UNSPACED = ("Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")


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
    cut: int  # outputs that reached the step limit
    worst: tuple[Miss, ...]  # lowest chrF first


def evaluate(
    checkpoint: Checkpoint, pairs: Sequence[Pair], settings: Settings, progress: Callable[[int], object]
) -> dict[str, float]:
    """BLEU and chrF as sacrebleu computes them, and the share of exact outputs, all from 0 to 100."""
    by_index: dict[int, str] = {}
    cut = 0
    for batch in translate(checkpoint, [source for source, _ in pairs], settings):
        by_index |= {index: checkpoint.vocabulary.text([each.token for each in path]) for index, path in batch.items()}
        if failed := [index for index, path in batch.items() if path[-1].fate is Fate.NOT_FINITE]:
            raise AttnscopeError(
                f"The model gave NaN instead of probabilities for pair {min(failed) + 1:,}, so it has no score."
            )
        cut += sum(is_cut(path[-1], settings) for path in batch.values())
        progress(len(batch))
    outputs = [by_index[index] for index in range(len(pairs))]
    texts = comparable(checkpoint.vocabulary, outputs, [target for _, target in pairs])
    return _text_scores(*texts) | {"pairs": len(pairs), "cut": cut}


def bits_a_character(
    checkpoint: Checkpoint, lines: Sequence[str], settings: Settings
) -> Job[tuple[dict[str, float], list[Remark]]]:
    """How surprised a decoder-only model is by each line after its first word. The notes say what was left out."""
    corpus = yield from read_corpus(checkpoint, continuations(lines), settings, batch_tokens=1024)
    losses = yield from target_losses(corpus)
    nats, characters = sum(losses.values()), sum(len(item.reference or "") for item in losses)
    if not (characters and math.isfinite(nats)):
        raise AttnscopeError("The model gave no probabilities for these lines, so it has no score.")
    return {"bits_per_character": nats / math.log(2) / characters, "lines": len(losses)}, corpus.notes


def continuations(lines: Sequence[str]) -> list[Pair]:
    """Each line as its first word, which is given, and the rest."""
    pairs = [(found[1], found[2]) for line in lines if (found := re.fullmatch(r"(\S+)(\s.+)", line))]
    if not pairs:
        raise AttnscopeError(tr("No line has more than one word, and the first word of each is given."))
    return pairs


def cut_note(cut: int, count: int, settings: Settings) -> Remark:
    return remark("cut", cut=cut, count=count, limit=settings.max_steps)


def score_corpus(corpus: Corpus) -> Job[Scores | None]:
    """None if there are no pairs. The corpus must have been decoded."""
    items = [item for item in corpus.items if item.reference is not None]
    if not items:
        return None
    losses = yield from within(target_losses(corpus), 0, 0.6)
    outputs, references = [output_text(corpus, item) for item in items], [item.reference or "" for item in items]
    written, wanted = comparable(corpus.checkpoint.vocabulary, outputs, references)
    each_chrf = yield from within(misses(written, wanted), 0.6, 1)
    worst = []
    for index in sorted(each_chrf, key=each_chrf.__getitem__)[:WORST_SENTENCES]:
        item = items[index]
        step = next((n for n, (a, b) in enumerate(zip(item.output, item.tokens), 1) if a != b), len(item.output))
        loss = losses[item] / len(item.tokens) if item in losses else None
        link = Link(item.text, None, step)
        worst.append(Miss(item.text, references[index], outputs[index], each_chrf[index], loss, link))
    cut = sum(item.fate is Fate.CUT_OFF for item in items)
    return Scores(len(items), mean_loss(losses), cut=cut, worst=tuple(worst), **_text_scores(written, wanted))


def output_text(corpus: Corpus, item: Item) -> str:
    return corpus.checkpoint.vocabulary.text(item.output[:-1] if item.fate is Fate.NOT_FINITE else item.output)


def mean_loss(losses: dict[Item, float]) -> float | None:
    """In nats a token."""
    return sum(losses.values()) / sum(len(item.tokens) for item in losses) if losses else None


def target_losses(corpus: Corpus) -> Job[dict[Item, float]]:
    """The summed loss of each reference that the model can follow."""
    items, losses = [item for item in corpus.items if item.target], dict[Item, float]()
    for batch in corpus.batches(items):
        losses |= {item: float(each.sum()) for item, each in zip(batch, corpus.losses(batch, corpus.tap()))}
        yield len(losses), len(items)
    return losses


def comparable(vocabulary: Vocabulary, *texts: list[str]) -> list[list[str]]:
    """A model whose tokenizer tidied its targets never saw their own spelling, so it isn't held to that."""
    return [list(map(vocabulary.as_learned, each)) for each in texts]


def misses(outputs: list[str], references: list[str]) -> Job[dict[int, float]]:
    """The chrF of each output that differs from its reference."""
    found, chrf = {}, CHRF()
    for index, (output, reference) in enumerate(zip(outputs, references)):
        if output != reference:
            found[index] = chrf.sentence_score(output, [reference]).score
        if index % 50 == 0 or index + 1 == len(outputs):
            yield index + 1, len(outputs)
    return found


def _text_scores(outputs: list[str], references: list[str]) -> dict[str, float]:
    scripts = count_scripts(references)
    unspaced, chinese = sum(scripts[name] for name in UNSPACED), scripts["Chinese"]
    tokenize = "13a"
    if 4 * (unspaced + chinese) > scripts.total():  # one such character says as much as several letters
        tokenize = "char" if 10 * unspaced > chinese else "zh"
    # Where no reference has four words, no 4-gram can match, and even perfect outputs would score 0.
    order = max(1, min(4, max(len(words.split()) for words in map(BLEU(tokenize=tokenize).tokenizer, references))))
    return {
        "bleu": BLEU(force=True, tokenize=tokenize, max_ngram_order=order).corpus_score(outputs, [references]).score,
        "chrf": CHRF().corpus_score(outputs, [references]).score,
        "exact": 100 * sum(output == reference for output, reference in zip(outputs, references)) / len(outputs),
    }
