"""The two vocabularies of a training."""

from collections.abc import Sequence

from tokenizers import Tokenizer, decoders, normalizers, processors

from ..checkpoint.tokens import WORD_START, Pair, Vocabulary
from ..formats.learned_vocabulary import learn_vocabulary, tidier
from ..formats.native import SPECIAL_TOKENS, vocabulary_of
from .recipe import Recipe

TYPOGRAPHY = "‘’“”„«»‐‑−\u00a0，？！：；（）"  # what a phone or an input method types in place of plain punctuation


def learn_vocabularies(pairs: Sequence[Pair], recipe: Recipe) -> tuple[Vocabulary, Vocabulary]:
    """The source's, which tidies what it reads, and the target's, which spells exactly as the pairs do."""
    sources, targets = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if not recipe.encoder_layers:
        return _for_lines(targets, recipe)
    if not recipe.shared_vocabulary:
        source = learn_vocabulary(sources, recipe.tokens, recipe.vocabulary, tidies=True)
        return source, learn_vocabulary(targets, recipe.tokens, recipe.vocabulary)
    tidy = tidier(sources)
    target = learn_vocabulary([*map(tidy.normalize_str, sources), *targets], recipe.tokens, recipe.vocabulary)
    reader = Tokenizer.from_str(target.tokenizer.to_str())
    reader.normalizer = tidy
    return vocabulary_of(reader), target


def _for_lines(lines: Sequence[str], recipe: Recipe) -> tuple[Vocabulary, Vocabulary]:
    """A prompt is the start of a line: it has the start token and no end, and is spelled as the lines are."""
    target = learn_vocabulary(lines, recipe.tokens, recipe.vocabulary)
    if recipe.tokens == "subwords":  # an output keeps the space that parts it from its prompt
        target.tokenizer.decoder = decoders.Metaspace(WORD_START, prepend_scheme="never")
    reader, tidy, start = Tokenizer.from_str(target.tokenizer.to_str()), tidier([]), SPECIAL_TOKENS[1]
    unknown = [each for each in TYPOGRAPHY if reader.token_to_id(each) is None]
    plain = [normalizers.Replace(each, tidy.normalize_str(each) or " ") for each in unknown]
    reader.normalizer = normalizers.Sequence([*plain, normalizers.Strip()])
    reader.post_processor = processors.TemplateProcessing(single=f"{start} $A", special_tokens=[(start, 1)])
    return vocabulary_of(reader), target
