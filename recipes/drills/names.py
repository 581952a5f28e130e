"""Names of people, places and brands. Most are made up or rare, so that the only way to get them right is to copy."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Literal

Kind = Literal["man", "woman", "place", "brand"]
LOCALES = "en_US en_GB en_IE en_IN en_NZ en_KE en_NG de_DE fr_FR es_ES it_IT pt_BR nl_NL pl_PL sv_SE fi_FI tr_TR id_ID"
WRITTEN = Path(__file__).parent.parent / "written"
KNOWN_ACCENTS = "äöüßéèáà"  # those that the vocabulary has


def written_lines(name: str) -> list[str]:
    return (WRITTEN / name).read_text(encoding="utf-8").splitlines()


def written_pairs(name: str) -> list[tuple[str, str]]:
    return [(source, target) for source, target in (line.split("\t") for line in written_lines(name))]


def faker_names(locales: str, field: str) -> list[str]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales.split()]
    return _plain(name for provider in providers for name in getattr(provider, field, ()))


def _plain(names: Iterable[str]) -> list[str]:
    def unaccented(letter: str) -> str:
        return letter if letter in KNOWN_ACCENTS else unicodedata.normalize("NFD", letter)[0]

    spelled = {"".join(map(unaccented, name)) for name in names}
    return sorted(name for name in spelled if re.fullmatch(rf"[A-Z][A-Za-z{KNOWN_ACCENTS}' -]{{1,16}}", name))


class Names:
    def __init__(self, pairs: list[tuple[str, str]], generator: random.Random) -> None:
        self._random = generator
        words = Counter(word for source, _ in pairs for word in re.findall(r"(?<= )[A-Za-z]{3,}", source))
        changed = Counter(
            word for source, target in pairs for word in re.findall(r"(?<= )[A-Z]\w+", source) if word not in target
        )
        # Monday and Munich are translated, and the names that the checks use must stay unseen.
        self._barred = {word for word, count in changed.items() if count > words[word] / 2}
        self._barred |= {word for line in written_lines("names.check.tsv") for word in line.split()[1:]}
        self._common = {word.title() for word, count in words.items() if word.islower() and count > 8}
        self._words = [word.title() for word, count in sorted(words.items()) if word.islower() and 2 < count < 900]
        self._words = [word for word in self._words if not word.endswith(("ed", "ing", "ly"))]
        self._first = {
            "man": faker_names(LOCALES, "first_names_male"),
            "woman": faker_names(LOCALES, "first_names_female"),
        }
        self._last = faker_names(LOCALES, "last_names")
        towns = import_module("faker.providers.geo").Provider.land_coords
        self._places = _plain(town[2] for town in towns)
        self._brands = written_lines("brands.txt")
        self._next: dict[str, list[str]] = defaultdict(list)  # the letters that follow two letters
        for name in [*self._last, *self._places * 10, *self._words]:
            if name.isalpha():
                spelled = f"  {name.lower()} "
                for index in range(2, len(spelled)):
                    self._next[spelled[index - 2 : index]].append(spelled[index])

    def draw(self, kind: Kind, opens: bool = False) -> str:
        """`opens` is for the first word of a sentence, where a capital says nothing: there a name is no common word."""
        while True:
            name = self._person(kind) if kind in ("man", "woman") else self._thing(kind)
            if not (self._barred.intersection(name.split()) or (opens and name in self._common)):
                return name

    def _person(self, kind: str) -> str:
        choice, chance = self._random.choice, self._random.random()
        first = choice(self._first[kind]) if self._random.random() < 0.6 else self._made_up()
        if chance < 0.55:
            return first
        last = choice(self._last) if chance < 0.78 else choice(self._words) if chance < 0.92 else self._made_up()
        return f"{first} {last}"

    def _thing(self, kind: str) -> str:
        choice, chance = self._random.choice, self._random.random()
        if chance < 0.2:
            return choice(self._places if kind == "place" else self._brands)
        if chance < 0.62:
            return self._made_up()
        if chance < 0.72:
            return choice(self._last)
        if chance < 0.8:
            return choice(self._words)
        if chance < 0.92 or kind == "place":
            leads = ["San", "New", "Port", "Los", "Santa", "El"] if kind == "place" else self._words
            first = choice([choice(leads), choice(self._words), self._made_up()])
            return first + choice("    -") + choice([choice(self._words), self._made_up()])
        capitals = "".join(self._random.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=self._random.randint(2, 4)))
        word = choice(self._words)
        return choice([capitals, capitals, choice(self._words) + word, choice("ie") + word, word + capitals])

    def _made_up(self) -> str:
        choice = self._random.choice
        if self._random.random() < 0.35:  # spellings that no list favours, such as Qazvu
            syllables = range(self._random.randint(2, 4))
            onsets, vowels, codas = "bcdfghjklmnpqrstvwxyz", "aaeeiioouuy", "bcdfghklmnnprrstvxz"
            parts = (choice(onsets) + choice(vowels) + choice(["", "", choice(codas)]) for _ in syllables)
            return "".join(parts)[choice([0, 0, 0, 1]) :].title()
        name = "  "
        while (letter := choice(self._next[name[-2:]])) != " ":
            name += letter
        return name.strip().title() if 5 <= len(name) <= 14 else self._made_up()
