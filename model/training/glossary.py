"""A glossary from pairs of sentences, by which words keep turning up together (IBM Model 1: Brown and others, 1993)."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checkpoint.lexicon import HAN, Glossary, segmented
from ..checkpoint.tokens import Pair

Ids = NDArray[np.int64]
MOST_PAIRS, LONGEST, ROUNDS = 200_000, 30, 5
WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
# A gloss is shown only on this much evidence.
LEAST_LINKS = 5
LINKED = 0.45  # of the word's occurrences have a link that both directions agree on
COVERED = 0.65  # of those links go to the senses shown
SENSE = 0.18  # of them go to each sense
MUTUAL = 0.04  # of a lesser sense's own links lead back to the word
PHRASE = 0.3  # of the links go to a sense of several words
CLINGING = {-1: 120, 1: 25}  # so many of the commonest words may not begin one, and not end one: "get up" is fine
MOST_SENSES, MOST_BYTES = 3, 17


class _Sense(NamedTuple):
    text: str
    links: int
    mutual: float


class _Side(NamedTuple):
    """One language's sentences, end to end."""

    words: list[str]  # by id, in lower case
    spellings: list[str]
    ids: Ids
    starts: Ids
    lengths: Ids

    @classmethod
    def of(cls, sentences: Sequence[list[str]]) -> _Side:
        numbers: dict[str, int] = {}
        inside = Counter(word for sentence in sentences for word in sentence[1:])
        # Mr. Brown is not brown: a capital where there is mostly none makes it another word, which nobody looks up.
        ids = [
            numbers.setdefault(word if at and inside[word] < 5 * inside[word.lower()] else word.lower(), len(numbers))
            for sentence in sentences
            for at, word in enumerate(sentence)
        ]
        usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
        lengths = np.array([len(sentence) for sentence in sentences])
        spellings = [usual.get(word, word) for word in numbers]
        return cls(list(numbers), spellings, np.array(ids), lengths.cumsum() - lengths, lengths)


def learn_glossaries(pairs: Sequence[Pair]) -> tuple[Glossary, Glossary]:
    """Of the sources' words, and of the targets'."""
    # One sentence with three translations is one piece of evidence.
    distinct = [
        (source, target) for target, source in {target: source for source, target in dict(pairs).items()}.items()
    ]
    split = [(_split(source), _split(target)) for source, target in distinct[:: -(-len(distinct) // MOST_PAIRS)]]
    split = [pair for pair in split if all(0 < len(side) <= LONGEST for side in pair)]
    if not split:
        return {}, {}
    source, target = _Side.of([pair[0] for pair in split]), _Side.of([pair[1] for pair in split])
    to_target, to_source = _partners(source, target), _partners(target, source)
    return _glossary(source, target, to_target, to_source), _glossary(target, source, to_source, to_target)


def _split(text: str) -> list[str]:
    return [word for letters in WORD.findall(text.replace("’", "'")) for word in segmented(letters)]


def _partners(own: _Side, other: _Side) -> Ids:
    """For each word of `own`, the place in `other.ids` of the word that explains it best, or -1 for none."""
    sentence = np.repeat(np.arange(len(own.lengths)), own.lengths)
    options = other.lengths[sentence] + 1  # the last is "none"
    firsts = options.cumsum() - options
    word = np.repeat(np.arange(len(own.ids)), options)  # from here on, one entry for each word and option
    option, size = np.arange(len(word)) - firsts[word], options[word] - 1
    place = np.where(option < size, other.starts[sentence][word] + option, -1)
    partner = np.where(place >= 0, other.ids[place], len(other.words))
    couples, couple = np.unique(partner * len(own.words) + own.ids[word], return_inverse=True)
    along = ((np.arange(len(own.ids)) - own.starts[sentence] + 0.5) / own.lengths[sentence])[word]
    nearness = np.where(place >= 0, np.exp(-1.5 * np.abs(along - (option + 0.5) / size)), 0.7)

    explainer, chance = couples // len(own.words), np.ones(len(couples))
    for _ in range(ROUNDS):
        share = chance[couple] * nearness
        counts = np.bincount(couple, share / np.add.reduceat(share, firsts)[word])
        # The constant keeps a rare word from explaining all the words of its few sentences.
        chance = counts / (np.bincount(explainer, counts)[explainer] + 3)
    share = chance[couple] * nearness
    best = np.flatnonzero(share == np.maximum.reduceat(share, firsts)[word])
    return place[best[np.unique(word[best], return_index=True)[1]]]


def _glossary(own: _Side, other: _Side, forth: Ids, back: Ids) -> Glossary:
    agreed = np.flatnonzero((forth >= 0) & (back[forth] == np.arange(len(forth))))
    occurrences, place = np.bincount(own.ids), forth[agreed]
    # A compound explains the neighbours of its partner too: Kreditkarte is "credit card". Articles cling to anything.
    rank, padded = np.argsort(np.argsort(-np.bincount(other.ids)))[other.ids], np.append(back, -1)
    before, after = (
        (padded[place + by] == agreed) & (rank.take(place + by, mode="clip") >= least) for by, least in CLINGING.items()
    )
    ids = other.ids.tolist()
    linked = zip(own.ids[agreed].tolist(), place.tolist(), before.tolist(), after.tolist())
    found_with = Counter((word, ids[at], tuple(ids[at - left : at + right + 1])) for word, at, left, right in linked)
    totals = np.bincount(own.ids[agreed])
    senses: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for (word, partner, phrase), count in found_with.items():
        senses[word][phrase if count >= max(LEAST_LINKS, PHRASE * totals[word]) else (partner,)] += count

    links = Counter(other.ids[place].tolist())
    glossary = {}
    for word, counted in senses.items():
        # A frequent word such as "dass" often goes untranslated, and there is still no doubt what it means.
        if counted.total() >= (LINKED / 2 if counted.total() > 200 else LINKED) * occurrences[word]:
            found = [
                _Sense(_phrase([other.spellings[each] for each in sense]), count, count / max(1, links[sense[0]]))
                for sense, count in counted.most_common(20)
            ]
            # Of a long or rare word, a common little one is only a part: wiederzusehen is more than "again".
            part = (
                (len(own.words[word]) > 8 or counted.total() < 20)
                and " " not in found[0].text
                and found[0].mutual < MUTUAL
            )
            gloss = "" if part and links[counted.most_common(1)[0][0][0]] > 300 else _gloss(found, counted.total())
            if gloss.lower() not in ("", own.words[word]) and not _misleads(
                own.spellings[word], gloss, counted.total()
            ):
                glossary[own.words[word]] = gloss
    return {word: gloss for word, gloss in sorted(glossary.items()) if word == word.lower()}


def _phrase(words: list[str]) -> str:
    return ("" if HAN.search(words[0]) else " ").join(words)


def _gloss(found: list[_Sense], total: int) -> str:
    """The commonest senses, or "" if they leave doubt. "read" and "reading" are one sense."""
    senses, plain = Counter[str](), [each for each in found if "'" not in each.text and each.links >= SENSE * total]
    for index, each in enumerate([*plain, *(each for each in found if each not in plain)]):
        akin = next((sense for sense in senses if _akin(sense, each.text)), None)
        # A common word that only now and then lands here is no sense: "mochte" does not mean "didn't".
        if akin or not index or each.mutual >= MUTUAL:
            senses[akin or each.text] += each.links
    kept = [(sense, n) for sense, n in senses.most_common(MOST_SENSES) if n >= max(LEAST_LINKS, SENSE * total)]
    while len(kept) > 1 and sum(len(sense.encode()) + 1 for sense, _ in kept) > MOST_BYTES:
        kept.pop()
    return "/".join(sense for sense, _ in kept) if sum(n for _, n in kept) >= COVERED * total else ""


def _akin(first: str, second: str) -> bool:
    if "'" in second and first.endswith(second.partition("'")[2]):  # not and don't, have and I've
        return True
    if set(first.split()) & set(second.split()):
        return True
    short, long = sorted((first.lower().partition("'")[0], second.lower().partition("'")[0]), key=len)
    if HAN.search(short):
        return not set(short).isdisjoint(long)
    return long in (short, short + "s") or (len(short) > 3 and long.startswith(short.removesuffix("e")))


def _misleads(word: str, gloss: str, links: int) -> bool:
    """The dictionary that finds Chinese words cuts some apart (史 is no "Steve"), and joins others (不怕, "afraid")."""
    chinese, other = (word, gloss) if HAN.search(word) else (gloss, word)
    if not HAN.search(chinese):
        return False
    loses_negation = re.search("^[不没别]|不[^/]$", chinese) and not re.search(
        "n't|no|never|^(un|in|im|dis)|less", other
    )
    return bool(loses_negation) or (links < (50 if len(word) == 1 else 20) and other[0].isupper())
