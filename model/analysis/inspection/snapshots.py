"""Which snapshot of a training to keep, by their scores on the user's own pairs."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.timeline import Snapshot, Timeline, Validation
from ...loading import load
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job, finish, within
from .corpus import BATCH_TOKENS, Example, read_corpus
from .fitting import settings_for
from .scores import continuations, mean_loss, score_corpus, target_losses

MEASURES = ("loss", "bleu", "chrf", "exact")
LARGE_BATCH = 1024  # tokens, where no key press is waiting


@dataclass(frozen=True)
class Scored:
    snapshot: Snapshot
    loss: float | None = None  # in nats a token; None if the model can't follow a target
    bleu: float | None = None  # these three are None unless the pairs were decoded
    chrf: float | None = None
    exact: float | None = None
    error: str | None = None  # why it has no scores


@dataclass(frozen=True)
class Scoreboard:
    timeline: Timeline
    scores: tuple[Scored, ...] = ()  # in the timeline's order, as far as they have been made

    @property
    def usual_measure(self) -> str:
        return usual_measure([each.loss for each in self.scores])

    def validation(self, measure: str | None = None) -> Validation:
        measure = measure or self.usual_measure
        if measure not in MEASURES:
            raise AttnscopeError(tr("The measure must be one of {list}.").format(list=", ".join(MEASURES)))
        values = [getattr(each, measure) for each in self.scores]
        values += [None] * (len(self.timeline.snapshots) - len(values))
        return self.timeline.validated(measure, measure != "loss", values)

    def best(self, measure: str | None = None) -> Scored | None:
        index = self.validation(measure).best
        return None if index is None else self.scores[index]


def usual_measure(losses: Sequence[float | None]) -> str:
    return "loss" if any(each is not None for each in losses) else "chrf"


def score_snapshots(checkpoint: Checkpoint, pairs: Sequence[Example], **options: Any) -> Scoreboard:
    """Score every snapshot of the checkpoint's timeline. A decoder-only model may be given lines, for a loss alone."""
    timeline = checkpoint.timeline
    if not timeline.snapshots:
        raise AttnscopeError(tr("{name} has no snapshots.").format(name=checkpoint.name))

    def get(snapshot: Snapshot) -> Checkpoint:
        if snapshot == timeline.snapshots[timeline.current]:
            return checkpoint
        return load(snapshot.name, checkpoint.device, timeline.weights, timeline.tokenizer)

    checkpoint.settings(**options)  # a bad option is the caller's error, and not each snapshot's
    check_scorable(checkpoint, pairs)
    jobs = (score_snapshot(each, get, pairs, options, True, LARGE_BATCH) for each in timeline.snapshots)
    return Scoreboard(timeline, tuple(map(finish, jobs)))


def check_scorable(checkpoint: Checkpoint, lines: Sequence[Example]) -> None:
    check_examples(lines)
    if isinstance(lines[0], str) and not checkpoint.traits.decoder_only:
        raise AttnscopeError(tr("Scores need pairs of a source and its target, and these are single sentences."))


def check_examples(lines: Sequence[Example]) -> None:
    if isinstance(lines, str | os.PathLike) or not lines:
        raise AttnscopeError(tr("Give a list of (source, target) pairs, or of sentences."))


def score_snapshot(
    snapshot: Snapshot,
    get: Callable[[Snapshot], Checkpoint],
    lines: Sequence[Example],
    options: dict[str, Any],
    decoded: bool,
    batch_tokens: int = BATCH_TOKENS,
) -> Job[Scored]:
    try:
        return Scored(snapshot, **(yield from measures(get(snapshot), lines, options, decoded, batch_tokens)))
    except AttnscopeError as error:  # a file that was cut short must not cost the others their turn
        return Scored(snapshot, error=str(error))


def measures(
    checkpoint: Checkpoint, lines: Sequence[Example], options: dict[str, Any], decoded: bool, batch_tokens: int
) -> Job[dict[str, Any]]:
    """Decoding takes far longer than a loss, so it is done only if it is wanted, or there can be no loss."""
    plain = [line for line in lines if isinstance(line, str)]
    pairs = continuations(plain) if plain else lines
    settings, _ = settings_for(checkpoint, pairs, options)
    corpus = yield from within(read_corpus(checkpoint, pairs, settings, batch_tokens), 0, 0.05)
    if plain or (not decoded and any(item.target for item in corpus.items)):
        return {"loss": mean_loss((yield from within(target_losses(corpus), 0.05, 1)))}
    yield from within(corpus.decode(corpus.items), 0.05, 0.8)
    scores = yield from within(score_corpus(corpus), 0.8, 1)
    return {measure: getattr(scores, measure) for measure in MEASURES}
