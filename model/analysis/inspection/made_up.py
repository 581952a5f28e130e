"""Sentences and tokens for trying a model that comes with none."""

import random
from collections.abc import Sequence

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.tokens import Vocabulary, is_special
from ...support.errors import AttnscopeError

STOCK_SENTENCES = (
    "The children are playing in the garden.",
    "I have read the book that you gave me.",
    "A man in a blue shirt is standing on the street.",
    "We will meet again tomorrow morning.",
)


def ordinary_tokens(vocabulary: Vocabulary) -> list[int]:
    """Tokens that are text, from the start of the vocabulary, where the common ones tend to be."""
    markers = {vocabulary.start_id, vocabulary.end_id}
    tokens = range(min(len(vocabulary), 400))
    return [token for token in tokens if token not in markers and not is_special(vocabulary.label(token))] or [*tokens]


def made_up_sentences(checkpoint: Checkpoint) -> list[str]:
    """Sentences for a model that has no examples: plain English if it knows the words, or else some of its tokens."""
    vocabulary, generator = checkpoint.source_vocabulary, random.Random(0)
    labels = [vocabulary.label(token).strip("·␣") for token in ordinary_tokens(vocabulary)]
    labels = [label for label in labels if label] or ["a"]
    drawn = [generator.sample(labels, min(count, len(labels))) for count in (6, 5, 7, 4, 8, 3)]
    candidates = [STOCK_SENTENCES, *([gap.join(each) for each in drawn] for gap in (" ", ""))]

    def known(texts: Sequence[str]) -> float:
        """The share of tokens that are text, in those sentences that the model can read at all."""
        shares = []
        for text in texts:
            try:
                sentence = checkpoint.read(text)
            except AttnscopeError:
                continue
            words = sum(not is_special(label) for label in sentence.labels)
            shares.append(words / max(1, words + sum("unk" in label.lower() for label in sentence.labels)))
        return sum(shares) / len(shares) if shares else -1

    return list(max(candidates, key=lambda texts: min(known(texts), 0.9)))
