"""Pairs as padded batches of ids. A batch depends only on the seed and the step, so training can resume."""

import random
from collections.abc import Sequence
from itertools import batched, chain

import numpy as np
from numpy.typing import NDArray

from ..checkpoint.tokens import Pair, Vocabulary
from ..support.errors import AttnscopeError
from ..support.language import tr
from .recipe import Recipe

Ids = NDArray[np.int64]
TOKENS_A_PAIR = 48  # batches of longer pairs hold fewer of them, which bounds the memory


def casually(pair: Pair, generator: random.Random) -> Pair:
    """The pair as somebody in a hurry would type its source."""
    source, target = pair
    lower, bare = generator.choice([(True, False), (False, True), (False, True), (True, True)])
    if bare and len(source) > 1:
        if source[-1] in ".。" and target[-1] in ".。" and len(target) > 1:
            source, target = source[:-1], target[:-1]
        elif source[-1] in "?？":  # still a question, so the target keeps its mark
            source = source[:-1]
    return source.lower() if lower else source, target


class Sequences:
    """Many id sequences in one flat array."""

    def __init__(self, texts: list[str], vocabulary: Vocabulary) -> None:
        rows: list[list[int]] = []
        for batch in batched(texts, 20_000, strict=False):
            rows += [each.ids for each in vocabulary.tokenizer.encode_batch_fast(batch)]
        self.lengths = np.array([len(row) for row in rows])
        self._starts = self.lengths.cumsum() - self.lengths
        self._ids = np.fromiter(chain.from_iterable(rows), np.int64)
        self._pad_id = vocabulary.pad_id

    def padded(self, indices: Ids) -> Ids:
        lengths = self.lengths[indices, None]
        columns = np.arange(lengths.max())
        ids = self._ids.take(self._starts[indices, None] + columns, mode="clip")
        return np.where(columns < lengths, ids, self._pad_id)


class Batches:
    def __init__(
        self, pairs: Sequence[Pair], source: Vocabulary, target: Vocabulary, recipe: Recipe, limit: int
    ) -> None:
        self._count, self._recipe = len(pairs), recipe
        generator = random.Random(recipe.seed)
        # Pair i's casual twin is pair count + i.
        self._casual = recipe.casual if recipe.encoder_layers else 0.0
        both = [*pairs, *(casually(pair, generator) for pair in pairs if self._casual)]
        self._sources = Sequences([pair[0] for pair in both], source)
        self._targets = Sequences([pair[1] for pair in both], target)
        self._lengths = np.maximum(self._sources.lengths, self._targets.lengths)
        if self._lengths.max() > limit:
            index = int(self._lengths.argmax())
            message = (
                tr("Pair {number:,} (“{text}…”) has {count:,} tokens; a model takes {limit:,} at most.")
                if recipe.encoder_layers
                else tr("The line “{text}…” has {count:,} tokens; a model takes {limit:,} at most. Split it.")
            )
            number, text = index % self._count + 1, (both[index][0] or both[index][1])[:30]
            raise AttnscopeError(message.format(number=number, text=text, count=self._lengths[index], limit=limit))
        self._epoch, self._first_step, self._batches = -1, 0, []

    def at(self, step: int) -> tuple[Ids, Ids]:
        """Sources (B, S) and targets (B, T), each with its end token. Steps must not go backwards."""
        while step >= self._first_step + len(self._batches):
            self._first_step += len(self._batches)
            self._epoch += 1
            self._batches = self._shuffle()
        indices = self._batches[step - self._first_step]
        return self._sources.padded(indices), self._targets.padded(indices)

    def _shuffle(self) -> list[Ids]:
        generator, size = np.random.default_rng([self._recipe.seed, self._epoch]), self._recipe.batch
        indices = np.arange(self._count) + self._count * (generator.random(self._count) < self._casual)
        # Similar lengths waste little on padding; the noise keeps the batches varied.
        indices = indices[np.argsort(self._lengths[indices] + 3 * generator.random(self._count))]
        batches = []
        for batch in np.array_split(indices, -(-self._count // size)):
            parts = -(-len(batch) * self._lengths[batch].max() // (size * TOKENS_A_PAIR))
            batches += np.array_split(batch, min(parts, len(batch)))
        return [batches[index] for index in generator.permutation(len(batches))]
