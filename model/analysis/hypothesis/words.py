"""Putting tokens together into words, from their labels, which are all that a saved run has of them."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...checkpoint.tokens import CONTINUES, NEWLINE, SPACE, is_special, is_word_character, visible

_START_OR_END = re.compile(
    r"[⟨<\[]\|?(/?s|[bes]os|cls|sep|go|beg|begin|start|stop|end|start/end|(start|begin|end)_?of_?(text|turn)|eot_id"
    r"|im_(start|end))\|?[⟩>\]]",
    re.IGNORECASE,
)
_SHARE = re.compile(r"(.)\[(\d)/\d\]")  # of a character that is split over tokens


class Word(NamedTuple):
    start: int
    stop: int
    label: str


Folds = tuple[tuple[int, int], ...]  # where each stretch of tokens that is shown as one starts and stops


def groups_of(labels: Sequence[str], folds: Folds, merge_words: bool = False, in_letters: bool = False) -> list[Word]:
    """Each fold as one, and between them the tokens, or their words."""
    groups, start = [], 0
    for stop, after in [*folds, (len(labels), len(labels))]:
        free = labels[start:stop]
        words = (
            words_of(free, in_letters) if merge_words and free else [(i, i + 1, each) for i, each in enumerate(free)]
        )
        groups += [Word(start + a, start + b, label) for a, b, label in words]
        groups += [Word(stop, after, f"⟨chat ×{after - stop}⟩")] if after > stop else []
        start = after
    return groups


def is_start_or_end(label: str) -> bool:
    return bool(_START_OR_END.fullmatch(label))


def words_of(labels: Sequence[str], in_letters: bool) -> list[Word]:
    """Unicode's words, found by dictionary in scripts that have no spaces. A token is never split.

    `in_letters` is for a vocabulary whose tokens are single characters, with the space among them.
    """
    from icu4py.breakers import WordBreaker

    texts = texts_of(labels, in_letters)
    boundaries = set(accumulate(map(len, WordBreaker("".join(texts), "en")), initial=0))
    starts = []
    for position, offset in enumerate(accumulate(map(len, texts[:-1]), initial=0)):
        share = _SHARE.match(labels[position].removeprefix(CONTINUES))
        after_space = position > 0 and texts[position - 1] == " " and texts[position][:1].isalnum()
        if not position or (offset in boundaries and not after_space and not (share and share[2] != "1")):
            starts.append(position)
    words = []
    for start, stop in pairwise([*starts, len(labels)]):
        text = "".join(texts[start:stop])
        label = labels[start] if text == "\0" else visible(text.strip(" ") or text)
        words.append(Word(start, stop, label))
    return words


def texts_of(labels: Sequence[str], in_letters: bool) -> list[str]:
    """The text of each token, with any space before it. A marker is a NUL, which no word runs through."""
    texts, joins = [], False
    ends_marked = any(label.endswith("</w>") for label in labels)
    for label in labels:
        if is_special(label):
            texts.append("\0")
            joins = False
            continue
        text = re.sub(rf"^(?:{CONTINUES}(?=.)|##(?=\w))", "", label)
        attached = joins or in_letters or text != label
        text = re.sub(r"(?<=.)(@@|</w>)$", "", text)
        joins = (len(label) > 2 and label.endswith("@@")) or (ends_marked and not label.endswith("</w>"))
        gap = " " if is_word_character(text[:1]) and not attached else ""
        text = _SHARE.sub(lambda share: share[1] if share[2] == "1" else "", text)
        texts.append((gap if text else "") + text.replace(SPACE, " ").replace(NEWLINE, "\n"))
    return texts
