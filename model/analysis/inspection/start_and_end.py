"""Whether an adapter's `encode` leaves out a start or end token that its model was trained with.

Nothing fails when it does: the model only gets worse. So the tokens are put back, to see if it gets better.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.tokens import NO_TOKEN
from ...decoding.passes import forward
from ...probe.vocabulary import AdapterVocabulary
from ...support.errors import AttnscopeError
from ...support.progress import Job
from ...support.remark import remark
from .corpus import Corpus, Item, Link, spread
from .findings import Finding


@dataclass(frozen=True)
class Test:
    """What it takes to be convinced, over at most so many `sentences`."""

    evidence: str
    sentences: int
    share: float  # of the loss, that must go
    errors: float  # standard errors, that the gain must reach


# Without references there is only the model's doubt about its own output, which says less.
BY_REFERENCES, BY_DOUBT = Test("loss falls", 48, 0.03, 3), Test("doubt falls", 12, 0.3, 2)
LEAST_GAIN = 0.02  # nats a token
PROMPT_SHARE = 0.25  # any language model may like a start token a little, trained with one or not
DOUBT_STEPS = 24


def missing_start_or_end(corpus: Corpus, untrained: bool) -> Job[Finding | None]:
    """The corpus must have been decoded."""
    vocabulary, traits = corpus.checkpoint.source_vocabulary, corpus.checkpoint.traits
    if not isinstance(vocabulary, AdapterVocabulary):  # any other tokenizer came with its model
        return None
    start, end = vocabulary.markers()
    items = list({item.text: item for item in corpus.items}.values())
    if all(start in item.source.ids[:1] for item in items):
        start = NO_TOKEN
    if traits.decoder_only or all(end in item.source.ids[1:] for item in items):
        end = NO_TOKEN
    choices = {"start": ([start], []), "end": ([], [end]), "both": ([start], [end])}
    choices = {name: added for name, added in choices.items() if NO_TOKEN not in added[0] + added[1]}
    followed = [item for item in items if item.target]
    test = BY_REFERENCES if followed else BY_DOUBT
    items = spread(followed or items, test.sentences)
    if not choices or len(items) < 2 or (untrained and not followed):
        return None

    losses = np.full((1 + len(choices), len(items)), np.nan)  # nats a token: as things are, and with each choice
    for column, item in enumerate(items):
        for row, (before, after) in enumerate([([], []), *choices.values()]):
            source = _marked(item.source.ids, before, after, vocabulary.pad_id)
            if len(source) <= traits.max_source:
                with suppress(AttnscopeError):  # the module has no room for them, or no embedding
                    losses[row, column] = _loss(corpus, item, source)
            yield column * len(losses) + row + 1, losses.size
    measured = np.isfinite(losses).all(axis=0)
    losses, items = losses[:, measured], [items[at] for at in np.flatnonzero(measured)]
    if len(items) < 2 or (best := _convincing(losses, test, corpus.checkpoint)) is None:
        return None
    was, now = losses[[0, best]].mean(axis=1).tolist()
    variant, (before, after) = list(choices.items())[best - 1]
    shown = " ".join([*map(vocabulary.piece, before), "…", *map(vocabulary.piece, after)])
    evidence = remark(test.evidence, shown=shown, was=was, now=now, count=len(items))
    link = _link(items[int(np.argmax(losses[0] - losses[best]))])
    return Finding("missing-start-or-end", evidence, link, variant)


def _convincing(losses: NDArray[np.float64], test: Test, checkpoint: Checkpoint) -> int | None:
    """The row of `losses` that is surely better than the first, if there is one."""
    gains = losses[0] - losses
    means = gains.mean(axis=1)
    best = int((means >= 0.95 * means.max()).argmax())  # one token, where two do no better
    share = max(test.share, PROMPT_SHARE * checkpoint.traits.decoder_only)
    error = gains[best].std(ddof=1) / losses.shape[1] ** 0.5
    learned = losses[best].mean() < 0.9 * np.log(len(checkpoint.vocabulary))  # or it is no better than guessing
    return best if learned and means[best] >= max(LEAST_GAIN, share * losses[0].mean(), test.errors * error) else None


def _marked(ids: Sequence[int], before: list[int], after: list[int], padding: int) -> tuple[int, ...]:
    """Any padding stays last, and gives up its room."""
    count = len(ids)
    while count > 1 and ids[count - 1] == padding:
        count -= 1
    return (*before, *ids[:count], *after, *ids[count + len(before) + len(after) :])


def _loss(corpus: Corpus, item: Item, source: tuple[int, ...]) -> float:
    """Of the reference, or failing that of the likeliest token at each step."""
    item = replace(item, source=replace(item.source, ids=source))
    if item.target:
        return float(corpus.losses([item], corpus.tap())[0].mean())
    checkpoint, losses = corpus.checkpoint, []
    read = list(checkpoint.lead(item.source))
    for _ in range(min(DOUBT_STEPS, checkpoint.room(item.source), corpus.settings.max_steps)):
        chance, token = torch.max(forward(checkpoint, source, read, corpus.tap())[-1].log_softmax(-1), -1)
        losses.append(-float(chance))
        read.append(int(token))
        if read[-1] in checkpoint.vocabulary.end_ids:
            break
    return float(np.mean(losses))


def _link(item: Item) -> Link:
    """To where the output leaves the reference, or else to its end."""
    wrong = (step for step, (got, wanted) in enumerate(zip(item.output, item.tokens), 1) if got != wanted)
    return Link(item.text, None, next(wrong, len(item.output)))
