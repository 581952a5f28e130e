"""Drills that any two languages can have: another name, another number, and several sentences at once."""

import random
import re
from collections.abc import Callable, Mapping, Sequence

Pair = tuple[str, str]
ENGLISH_NUMBERS = "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty"


def word(pattern: str) -> re.Pattern[str]:
    """Matches `pattern` unless it is part of a longer word. A Chinese character beside it is no such part."""
    return re.compile(rf"(?<![A-Za-zäöüß\d])(?:{pattern})(?![A-Za-zäöüß\d])")


def swapped(pair: Pair, slot: tuple[re.Pattern[str], re.Pattern[str]], new: Pair) -> Pair | None:
    """None unless both sides have the slot equally often."""
    source, in_source = slot[0].subn(lambda _: new[0], pair[0])
    target, in_target = slot[1].subn(lambda _: new[1], pair[1])
    return (source, target) if in_source == in_target > 0 else None


def number(generator: random.Random) -> str:
    (digits,) = generator.choices([1, 2, 3, 4, 5, 6], [4, 28, 28, 32, 5, 3])
    alphabet = "0123456789" if generator.random() < 0.75 else generator.sample("00123456789", 2)  # 7077 is harder
    drawn = "".join(generator.choices(alphabet, k=digits))
    return drawn if drawn[0] != "0" and drawn != "1" else number(generator)


def number_frames(pairs: Sequence[Pair], spelled: Mapping[str, str]) -> list[Pair]:
    """The pairs with # for their numbers. `spelled` has patterns for a number in words, in the source and target."""
    in_words = [(re.compile(source), word(target)) for source, target in spelled.items()]
    frames = []
    for pair in pairs:
        digits = re.findall(r"(?<![\d.,:])\d+(?![.,:]?\d)(?!th|st|nd|rd)", pair[0])
        slots = [(word(each), word(each)) for each in digits[:1] if each != "1"] or in_words
        if frame := next(filter(None, (swapped(pair, slot, ("#", "#")) for slot in slots)), None):
            frames.append(frame)
    return frames


def filled(frame: Pair, marks: Mapping[str, Callable[[], Pair]]) -> Pair:
    source, target = frame
    for mark, draw in marks.items():
        if mark in source:
            in_source, in_target = draw()
            source, target = source.replace(mark, in_source), target.replace(mark, in_target)
    return source, target


def joined(pairs: Sequence[Pair], count: int, between: str, generator: random.Random) -> list[Pair]:
    whole = [pair for pair in pairs if pair[0][-1] in ".?!。？！" and pair[1][-1] in ".?!" and len(pair[1]) < 80]
    groups = [generator.sample(whole, size) for size in generator.choices([2, 3, 4], [3, 6, 1], k=count)]
    return [(between.join(pair[0] for pair in group), " ".join(pair[1] for pair in group)) for group in groups]
