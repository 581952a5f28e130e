"""The lines that tiny-gpt learns from."""

import random
import re
from collections.abc import Sequence
from importlib import import_module

from .names import written_pairs
from .swaps import Pair

STAYS = 0.08  # how often Tom and Mary keep their names
PEOPLE = 60  # of each sex: few enough for each name to become a token


def lines(corpora: Sequence[Sequence[Pair]], held_out: Sequence[Pair], generator: random.Random) -> list[str]:
    """The English of `corpora`, which are pairs with the English first."""
    barred = {_bare(english) for english, _ in held_out}
    straight = str.maketrans("‘’“”", "''\"\"")
    everything = [*corpora, written_pairs("en-de.tsv")]
    english = dict.fromkeys(english.translate(straight) for pairs in everything for english, _ in pairs)
    provider = import_module("faker.providers.person.en_US").Provider
    men, women = (
        sorted(shares, key=lambda name: -shares[name])[:PEOPLE]
        for shares in (provider.first_names_male, provider.first_names_female)
    )

    def recast(line: str) -> str:
        if generator.random() < STAYS:
            return line
        anyone = not re.search(r"\b([Hh]e|[Hh]is|him|himself|man|boy|husband|father|brother|son)\b", line)
        cast = {"Tom": generator.choice(men + women if anyone else men), "Mary": generator.choice(women)}
        return re.sub(r"\b(Tom|Mary)\b", lambda name: cast[name[0]], line)

    recast_lines = [recast(line) for line in english if _bare(line) not in barred and len(line) < 200]
    return [line for line in recast_lines if _bare(line) not in barred]


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
