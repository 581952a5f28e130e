"""The sentences of a file on which one checkpoint does better or worse than another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...checkpoint.checkpoint import Checkpoint
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job, finish, within
from .corpus import BATCH_TOKENS, Example, read_corpus
from .fitting import settings_for
from .scores import comparable, misses, output_text
from .snapshots import LARGE_BATCH, check_examples

Options = dict[str, Any]


@dataclass(frozen=True)
class Change:
    source: str
    reference: str | None
    output: str
    other_output: str
    chrf: float | None  # None without a reference
    other_chrf: float | None

    @property
    def gain(self) -> float:
        return (self.chrf or 0) - (self.other_chrf or 0)


@dataclass(frozen=True)
class Changes:
    """Better and worse are said of the first checkpoint, by chrF. The greatest changes come first."""

    better: tuple[Change, ...]
    worse: tuple[Change, ...]
    different: tuple[Change, ...]  # with equal scores, or with no reference to judge by
    same: int
    left_out: int  # lines that either can't read
    judged: bool  # whether there were references

    @property
    def changed(self) -> list[Change]:
        return sorted([*self.better, *self.worse, *self.different], key=lambda each: -abs(each.gain))


def compare_sentences(checkpoint: Checkpoint, other: Checkpoint, pairs: Sequence[Example], **options: Any) -> Changes:
    """Decode each source with both checkpoints, and say where `checkpoint` does better or worse than `other`."""
    check_examples(pairs)
    return finish(changes((checkpoint, options), (other, options), pairs, LARGE_BATCH))


def changes(
    first: tuple[Checkpoint, Options],
    second: tuple[Checkpoint, Options],
    lines: Sequence[Example],
    batch_tokens: int = BATCH_TOKENS,
) -> Job[Changes]:
    ours = yield from within(_judged(*first, lines, batch_tokens), 0, 0.5)
    theirs = yield from within(_judged(*second, lines, batch_tokens), 0.5, 1)
    keys = [(line, None) if isinstance(line, str) else (line[0], line[1]) for line in lines]
    both = [
        Change(*key, ours[key][0], theirs[key][0], ours[key][1], theirs[key][1])
        for key in keys
        if key in ours and key in theirs
    ]
    if not both:
        raise AttnscopeError(tr("There is no sentence in the file that both checkpoints can read."))
    changed = sorted((each for each in both if each.output != each.other_output), key=lambda each: -abs(each.gain))
    return Changes(
        better=tuple(each for each in changed if each.gain > 0),
        worse=tuple(each for each in changed if each.gain < 0),
        different=tuple(each for each in changed if each.gain == 0),
        same=len(both) - len(changed),
        left_out=len(lines) - len(both),
        judged=both[0].reference is not None,
    )


def _judged(
    checkpoint: Checkpoint, options: Options, lines: Sequence[Example], batch_tokens: int
) -> Job[dict[tuple[str, str | None], tuple[str, float | None]]]:
    """For each source and reference, the output and its chrF."""
    settings, _ = settings_for(checkpoint, lines, options)
    corpus = yield from within(read_corpus(checkpoint, lines, settings, batch_tokens), 0, 0.03)
    yield from within(corpus.decode(corpus.items), 0.03, 0.9)
    outputs = [output_text(corpus, item) for item in corpus.items]
    texts = comparable(checkpoint.vocabulary, outputs, [item.reference or "" for item in corpus.items])
    missed = yield from within(misses(*texts), 0.9, 1)
    return {
        (item.text, item.reference): (output, None if item.reference is None else missed.get(index, 100.0))
        for index, (item, output) in enumerate(zip(corpus.items, outputs))
    }
