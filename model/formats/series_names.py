"""What the names of a training's files say: their order, and sometimes a score. Importing this needs no torch."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ..checkpoint.timeline import Unit

Finder = Callable[[str], list[tuple[str, str]]]  # a name's numbers: the digits, and "k" if they are thousands

_SCORE = re.compile(
    r"(?<![a-z])(?P<split>(?:val(?:id|idation)?|dev|eval)[_-]?)?(?:train[_-]?)?"
    r"(?P<measure>loss|ppl|perplexity|acc(?:uracy)?|bleu|chrf)[=_ -]?(?P<value>\d+(?:\.\d+)?)",
    re.IGNORECASE,
)
_NO_COUNT = re.compile(r"-v\d+$|(?<![a-z])lr[=_-]?[\d.]+(e-?\d+)?|\d+\.\d+", re.IGNORECASE)  # Lightning adds -v1
_BEST, _LAST = (re.compile(words, re.IGNORECASE) for words in ("best", "last|latest|final"))


def _after(words: str) -> Finder:
    return re.compile(rf"(?:{words})[=_ .-]?(\d+)(k?)(?!\d)", re.IGNORECASE).findall


def _bare(stem: str) -> list[tuple[str, str]]:
    return re.findall(r"(\d+)(k?)", _NO_COUNT.sub("", _SCORE.sub("", stem)))


# How to find a name's number, surest first: the unit, what finds the candidates, and which of them to take.
_READERS: tuple[tuple[Unit, Finder, int], ...] = (
    ("epoch", _after(r"epochs?|(?<![a-z])ep?"), 0),
    ("step", _after(r"steps?|iter(?:ation)?s?|updates?|^checkpoint(?=-)"), -1),
    ("number", _bare, -1),
    ("number", _bare, 0),
)


def natural(name: str) -> list[str | int]:
    """A key for sorting, by which 2 comes before 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.lower()))]


def has_number(stem: str) -> bool:
    return any(find(stem) for _, find, _ in _READERS)


def is_best(stem: str) -> bool:
    return bool(_BEST.search(stem))


def is_last(stem: str) -> bool:
    return bool(_LAST.search(stem))


def numbered(stems: Sequence[str]) -> tuple[Unit, list[int | None]]:
    """Each name's epoch or step. No two get the same: a name that doesn't fit the rest, such as best, gets None."""
    counted = [index for index, stem in enumerate(stems) if has_number(stem)]
    patterns = {index: re.sub(r"\d+", "#", stems[index]) for index in counted}
    commonest = max(patterns.values(), key=Counter(patterns.values()).__getitem__, default=None)
    for group in (counted, [index for index in counted if patterns[index] == commonest]):
        for unit, find, which in _READERS:
            found = {index: each[which] for index in group if (each := find(stems[index]))}
            numbers = {index: _count(*each) for index, each in found.items()}
            if len(set(numbers.values())) == len(group) > 0 and (unit != "number" or _rise(stems, numbers)):
                return unit, [numbers.get(index) for index in range(len(stems))]
    places = sorted(counted, key=lambda index: natural(stems[index]))  # as for names with a date and a time
    numbers = {index: place for place, index in enumerate(places, 1)}
    return "number", [numbers.get(index) for index in range(len(stems))]


def _rise(stems: Sequence[str], numbers: dict[int, int]) -> bool:
    """Whether, in the order of these numbers, all of a name's numbers taken together rise too."""
    whole = [[_count(*each) for each in _bare(stems[index])] for index in sorted(numbers, key=numbers.__getitem__)]
    return whole == sorted(whole) or len(set(map(len, whole))) > 1


def _count(digits: str, thousands: str) -> int:
    return int(digits) * (1000 if thousands else 1)


def order(stems: Sequence[str]) -> list[int]:
    """Indices of the numbered names by number, and then of the others, with the best and the last at the end."""
    numbers = numbered(stems)[1]

    def place(index: int) -> tuple[object, ...]:
        stem, number = stems[index], numbers[index]
        return (0, number) if number is not None else (1, is_last(stem), is_best(stem), natural(stem))

    return sorted(range(len(stems)), key=place)


def scores_in(stem: str) -> dict[str, float]:
    """As in "epoch=3-val_loss=0.52". A name that says held-out begins with "val_"."""
    found = _SCORE.finditer(stem)
    return {("val_" if each["split"] else "") + each["measure"].lower(): float(each["value"]) for each in found}
