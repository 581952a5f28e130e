"""What a model's training text says about words: how often each came, how it was spelled, and what it means."""

import re
from functools import cached_property

from msgspec import Struct

RARE = 5  # a word that came fewer times than this has hardly been learned
LETTERS = re.compile(r"[^\W\d_]+")
HAN = re.compile("[\u3400-\u9fff]")

Glossary = dict[str, str]  # a word in lower case, and its senses with slashes between them


class Lexicon(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True):
    # Each word of the sources that came at least twice, as it is usually spelled, and names such as "New York" that
    # begin with an ordinary word. Empty if the sources aren't words.
    counts: dict[str, int] = {}
    recases: bool = False  # it knows ordinary case only, so CAPITALS and Title Case are put into that
    simplifies: bool = False  # it knows simplified Chinese only
    glossaries: dict[str, dict[str, Glossary]] = {}  # by the language of the words, and then of their glosses

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {word.lower(): word for word in self.counts}

    @cached_property
    def commonest(self) -> frozenset[str]:
        return frozenset(sorted(self.counts, key=self.counts.__getitem__)[-100:])

    def usual(self, word: str) -> str | None:
        return self._spellings.get(word.lower())

    def count(self, word: str) -> int:
        return self.counts.get(self.usual(word) or "", 0)

    def rare_in(self, text: str) -> tuple[str, ...]:
        words = dict.fromkeys(word for letters in LETTERS.findall(text) for word in segmented(letters))
        return tuple(word for word in words if self.counts and self.count(word) < RARE)


def segmented(letters: str) -> list[str]:
    """Chinese has no spaces, so its words are found by dictionary."""
    if not HAN.search(letters):
        return [letters]
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(letters, "zh"))
