"""Drills in which "it" becomes er, sie or es. The nouns and their genders are read off the training pairs."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .names import written_lines, written_pairs
from .swaps import Pair

ENGLISH_NOUN = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]his|[Tt]hat|[Mm]y|[Yy]our|[Hh]is|[Oo]ur)(?= (\w+)(?: (\w+))?)")
GERMAN_NOUN = re.compile(r"(?<= )[A-ZÄÖÜ][a-zäöüß]+")
# Determiners that give a singular noun's gender away. A masculine must be seen in two cases: Löwe becomes Löwen.
TELLING = {
    "masculine": r"einen|den|meinen|deinen|seinen|diesen",
    "nominative": r"Der|Dieser|[Ee]in|[Mm]ein|[Dd]ein|[Ss]ein|ist der",
    "feminine": r"[Ee]ine|einer|zur",
    "neuter": r"[Dd]as|[Dd]ieses|ins",
}
NO_THINGS = (  # people and times, which nobody calls "it"
    "second minute hour day week weekend month year morning afternoon evening night moment time while weather "
    "man woman boy girl child baby kid friend father mother brother sister son daughter wife husband uncle aunt "
    "teacher doctor boss king queen lady person guy cousin lawyer girlfriend boyfriend dad mom grandfather family "
    "grandmother driver dentist nurse waiter waitress thief actor actress singer writer poet liar police owner"
)
# By gender: masculine, feminine and neuter.
SUBJECT, OBJECT = ("er", "sie", "es"), ("ihn", "sie", "es")
DETERMINERS = {  # nominative, accusative and dative
    "the": ("der die das", "den die das", "dem der dem"),
    "this": ("dieser diese dieses", "diesen diese dieses", "diesem dieser diesem"),
    **{
        english: (f"{stem} {stem}e {stem}", f"{stem}en {stem}e {stem}", f"{stem}em {stem}er {stem}em")
        for english, stem in {"a": "ein", "my": "mein", "his": "sein", "your": "dein", "our": "unser"}.items()
    },
}
ADJECTIVES = {"old": "alt", "new": "neu", "small": "klein", "big": "groß", "red": "rot", "black": "schwarz"}
VERB_LAST = {" because": "weil", " although": "obwohl", " when": "als", ", even though": "obwohl", " since": "da"}
VERB_LAST |= {" after": "nachdem", " before": "bevor", " while": "während", ", as": "da"}
VERB_SECOND = {", but": ", aber", " but": ", aber", " and": ", und", ", and": ", und", ".": "."}


class Noun(NamedTuple):
    english: str
    german: str
    gender: int


def nouns_in(pairs: Sequence[Pair]) -> list[Noun]:
    english, german, together = Counter[str](), Counter[str](), Counter[Pair]()
    signs: dict[str, Counter[str]] = defaultdict(Counter)
    counts = Counter(word for source, _ in pairs for word in re.findall(r"\w+", source))
    after_a_noun = {"", *(word for word, _ in counts.most_common(150))}  # "the traffic accident" is no traffic
    for source, target in pairs:
        words = {word for word, after in ENGLISH_NOUN.findall(source) if word.islower() and after in after_a_noun}
        nouns = set(GERMAN_NOUN.findall(target))
        english.update(words)
        german.update(nouns)
        together.update((word, noun) for word in words for noun in nouns)
        for sign, determiners in TELLING.items():
            for noun in re.findall(rf"\b(?:{determiners}) ([A-ZÄÖÜ]\w+)", target):
                signs[noun][sign] += 1

    found: dict[str, Noun] = {}
    for (word, noun), count in sorted(together.items(), key=lambda item: (-item[1], item[0])):
        seen = [signs[noun][sign] for sign in ("masculine", "feminine", "neuter")]
        gender = seen.index(max(seen))
        sure = max(seen) >= 2 and max(seen) > 0.8 * sum(seen) and (gender > 0 or signs[noun]["nominative"] > 0)
        translates = count >= 3 and count > 0.45 * english[word] and count > 0.15 * german[noun]
        if sure and translates and word not in NO_THINGS.split() and not re.search(r"[^su]s$", word):
            found.setdefault(word, Noun(word, noun, gender))
    return list(found.values())


class Pronouns:
    def __init__(self, pairs: Sequence[Pair], generator: random.Random) -> None:
        self._random = generator
        held_out = {line.split("\t")[0] for line in written_lines("nouns.check.tsv")}
        nouns = {noun.english: noun for noun in nouns_in(pairs) if noun.english not in held_out}
        self._nouns = [[noun for noun in nouns.values() if noun.gender == gender] for gender in range(3)]
        self._openings = written_pairs("en-de.openings.tsv")
        self._sequels = written_pairs("en-de.sequels.tsv")
        # Real sentences with one noun give the variety that no template has.
        self._real: list[list[Pair]] = [[], [], []]
        for source, target in pairs:
            if source[-1] == target[-1] == "." and len(source) < 45 and not re.search(r"\b[Ii]t\b|[,?!]|\. ", source):
                named = [nouns[each] for found in ENGLISH_NOUN.findall(source) for each in found if each in nouns]
                german = set(GERMAN_NOUN.findall(target)) - {"Tom", "Maria", "Mary", "Sie"}
                if len(named) == 1 and german == {named[0].german} and "," not in target:
                    self._real[named[0].gender].append((source[:-1], target[:-1]))

    def draw(self) -> Pair:
        choice, gender = self._random.choice, self._random.choice([0, 0, 0, 1, 1, 1, 2, 2])
        source, target = choice(self._real[gender]) if self._random.random() < 0.45 else self._opening(gender)
        english, german = choice(self._sequels)
        subject, verb, rest = german.replace("ES", SUBJECT[gender]).replace("IHN", OBJECT[gender]).split("|")
        if self._random.random() < 0.55:
            link = choice([" because"] * 7 + list(VERB_LAST))
            return f"{source}{link} {english}.", " ".join(
                f"{target}, {VERB_LAST[link]} {subject} {rest} {verb}.".split()
            )
        link = choice([".", ".", *VERB_SECOND])
        german = f"{subject} {verb} {rest}".strip()
        if link == ".":
            english, german = _opened(english), _opened(german)
        return f"{source}{link} {english}.", f"{target}{VERB_SECOND[link]} {german}."

    def _opening(self, gender: int) -> Pair:
        choice, noun = self._random.choice, self._random.choice(self._nouns[gender])
        source, target = choice(self._openings)
        case = next(index for index, mark in enumerate(["NOM", "ACC", "DAT"]) if mark in target)
        determiner = choice(["the"] * 8 + ["a"] + list(DETERMINERS))
        english, german = noun.english, noun.german
        if self._random.random() < 0.2:
            adjective, strong = choice(list(ADJECTIVES)), determiner not in ("the", "this")
            ending = "en" if case == 2 or (case, gender) == (1, 0) else ("er", "e", "es")[gender] if strong else "e"
            english, german = f"{adjective} {english}", f"{ADJECTIVES[adjective]}{ending} {german}"
        german = f"{DETERMINERS[determiner][case].split()[gender]} {german}"
        english = f"{'an' if determiner == 'a' and english[0] in 'aeio' else determiner} {english}"
        return _opened(source.replace("NOUN", english)), _opened(re.sub("NOM|ACC|DAT", german, target))


def _opened(text: str) -> str:
    return text[0].upper() + text[1:]
