"""Counting the words of a training, for the checkpoint to know later what it has seen."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..checkpoint.lexicon import HAN, LETTERS, Lexicon, segmented
from ..checkpoint.normalising import SENTENCE, is_shouted, is_traditional
from ..checkpoint.tokens import Pair
from .glossary import learn_glossaries
from .recipe import Recipe


def is_usual(texts: Sequence[str], has_form: Callable[[str], object]) -> bool:
    """Whether enough of the texts have this form for a model to learn it."""
    sample = texts[:: max(1, len(texts) // 5000)]
    return sum(map(bool, map(has_form, sample))) > len(sample) / 25


def learn_lexicon(pairs: Sequence[Pair], recipe: Recipe, earlier: Lexicon | None) -> Lexicon:
    """`earlier` is that of the checkpoint that the training goes on from."""
    texts = [source or line for source, line in pairs]
    glossaries = dict(earlier.glossaries) if earlier else {}
    if len(recipe.languages) == 2 and recipe.encoder_layers:
        for (own, into), learned in zip([recipe.languages, recipe.languages[::-1]], learn_glossaries(pairs)):
            glossaries[own] = {into: glossaries.get(own, {}).get(into, {}) | learned}

    if earlier:  # without its counts, there is no telling what it has seen
        counts = dict(earlier.counts)
        for word, count in _count(texts).items() if counts else ():
            # The larger, and not the sum: the new pairs often hold the old ones.
            counts[earlier.usual(word) or word] = max(count, earlier.count(word))
        recases, simplifies = earlier.recases, earlier.simplifies
    else:
        counts = _count(texts) if recipe.tokens == "subwords" else {}
        recases = bool(counts and recipe.encoder_layers) and not is_usual(texts, HAN.search)
        simplifies = is_usual(texts, HAN.search) and not is_usual(texts, is_traditional)
    recases = recases and not is_usual(texts, is_shouted)
    return Lexicon(counts=counts, recases=recases, simplifies=simplifies, glossaries=glossaries)


def _count(texts: Sequence[str]) -> dict[str, int]:
    opening, inside = Counter[str](), Counter[str]()  # a capital at the start says nothing of the usual spelling
    names = Counter[tuple[str, str]]()
    # Repeating a sentence teaches little more of its words, so each counts once.
    for sentence in dict.fromkeys(each.strip() for text in texts for each in SENTENCE.findall(text)):
        words = [word for letters in LETTERS.findall(sentence) for word in segmented(letters)]
        opening.update(words[:1])
        inside.update(words[1:])
        names.update(pair for pair in pairwise(words[1:]) if pair[0].istitle() and pair[1].istitle())
    counts, usual = Counter[str](), {}
    for word, count in sorted(
        (opening + inside).items(), key=lambda item: inside[item[0]] * (1 + 2 * item[0].islower())
    ):
        counts[word.lower()] += count
        usual[word.lower()] = word
    double = {" ".join(name): n for name, n in names.items() if n > 2 and usual[name[0].lower()].islower()}
    return {usual[word]: count for word, count in sorted(counts.items()) if count > 1} | double
