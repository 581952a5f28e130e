"""The two vocabularies of a training."""

from collections.abc import Sequence

from tokenizers import Tokenizer

from ..checkpoint.tokens import Pair, Vocabulary
from ..formats.learned_vocabulary import learn_vocabulary, tidier
from ..formats.native import vocabulary_of
from .recipe import Recipe


def learn_vocabularies(pairs: Sequence[Pair], recipe: Recipe) -> tuple[Vocabulary, Vocabulary]:
    """The source's, which tidies what it reads, and the target's, which spells exactly as the pairs do."""
    sources, targets = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if not recipe.shared_vocabulary:
        source = learn_vocabulary(sources, recipe.tokens, recipe.vocabulary, tidies=True)
        return source, learn_vocabulary(targets, recipe.tokens, recipe.vocabulary)
    tidy = tidier(sources)
    target = learn_vocabulary([*map(tidy.normalize_str, sources), *targets], recipe.tokens, recipe.vocabulary)
    reader = Tokenizer.from_str(target.tokenizer.to_str())
    reader.normalizer = tidy
    return vocabulary_of(reader), target
