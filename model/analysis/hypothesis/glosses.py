"""What the words of a run mean in the reader's language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from ...checkpoint.catalog import bundled_folder
from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.languages import language_of
from ...checkpoint.lexicon import Glossary, Lexicon
from ...checkpoint.tokens import CONTINUES, is_special
from ...decoding.run import Run
from ...formats.native import read_lexicon
from .words import Word, words_of

LENDERS = ("en-de", "zh-en")  # their glossaries serve any model of their languages
TASK_LANGUAGES = {"translate English to German": ("en", "de")}


@dataclass(frozen=True)
class Glosser:
    """For one side of a run."""

    chain: tuple[Glossary, ...]  # one glossary; or to English, back from it, and on from it
    in_letters: bool

    def word(self, word: str) -> str:
        gloss = self.chain[0].get(word := word.lower(), "")
        if len(self.chain) == 1:
            return gloss
        # English may merge two meanings, as in "right". Then the way back doesn't lead to this word alone.
        back, english = self.chain[1].get(gloss.lower(), "").lower().split("/"), gloss.lower()
        sure = back != [""] and (len(back) == 1 or back[0] == word)
        return self.chain[2].get(english, "") if sure and (back[0][:3] in word or word[:3] in back[0]) else ""

    def along(self, labels: Sequence[str], following: Sequence[str] = ()) -> tuple[Word, ...]:
        """The gloss of each word that has one. The labels `following` tell whether the last word is whole."""
        words = _words((*labels, *following[:1]), self.in_letters) if labels else []
        return tuple(Word(a, b, gloss) for a, b, word in words if b <= len(labels) and (gloss := self.word(word)))

    def of_token(self, label: str, following: Sequence[str]) -> str:
        """Its gloss, if it is a whole word."""
        whole = not (self.in_letters or any(each.startswith(CONTINUES) for each in [label, *following[:1]]))
        return self.word(label) if whole else ""

    def line(self, labels: Sequence[str]) -> str:
        """Word by word, on one line. A word with no gloss stands as it is."""
        words = _words(tuple(labels), self.in_letters) if labels else []
        return " ".join(self.word(word.label) or word.label for word in words if not is_special(word.label))


_words = lru_cache(128)(words_of)


def glosser_for(run: Run, into: str, *, source: bool) -> Glosser | None:
    """None if that side is in the reader's language already, or in one that no glossary covers."""
    checkpoint = run.checkpoint
    languages = checkpoint.about.languages or TASK_LANGUAGES.get(run.settings.prefix.strip(": "), ())
    if run.settings.target_language:
        languages = language_of(run.settings.source_language), language_of(run.settings.target_language)
    if not languages or (language := languages[0 if source else -1]) == into:
        return None
    in_letters = (checkpoint.source_vocabulary if source else checkpoint.vocabulary).in_letters
    for route in ([(language, into)], [(language, "en"), ("en", language), ("en", into)]):
        if all(chain := tuple(_glossary(checkpoint, *hop) for hop in route)):
            return Glosser(chain, in_letters)
    return None


def _glossary(checkpoint: Checkpoint, language: str, into: str) -> Glossary:
    if own := checkpoint.lexicon.glossaries.get(language, {}).get(into):
        return own
    return next(filter(None, (_lent(name).glossaries.get(language, {}).get(into) for name in LENDERS)), {})


@cache
def _lent(name: str) -> Lexicon:
    return read_lexicon(bundled_folder(name))
