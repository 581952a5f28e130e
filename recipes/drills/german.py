"""The pairs that en-de goes on with."""

import random
import re
from collections.abc import Sequence

from .names import Kind, Names, written_pairs
from .pronouns import Pronouns
from .swaps import ENGLISH_NUMBERS, Pair, filled, joined, number, number_frames, swapped, word

GERMAN_NUMBERS = "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf fünfzehn zwanzig dreißig vierzig fünfzig"
TOWNS = "Boston|Chicago|London|Paris|New York|Berlin|Osaka|Tokyo|Tokio|Kyoto|Australia|Australien|Japan|China|Hawaii"
# Each mark, with what it stands for in English and in German.
SLOTS: dict[str, tuple[Kind, str, str]] = {
    "♂": ("man", "Tom", "Tom"),
    "♀": ("woman", "Mary", "Mary|Maria"),
    "♠": ("man", "John|Ken|Bob|Jim|Jack|Mike", "John|Johannes|Ken|Bob|Jim|Jack|Mike"),
    "⌂": ("place", TOWNS, TOWNS),
}


def name_frame(pair: Pair) -> Pair:
    """The pair with a mark for each name that both sides have. "Toms" becomes "♂s"."""
    for mark, (_, english, german) in SLOTS.items():
        if len(set(word(english).findall(pair[0]))) == 1:
            pair = swapped(pair, (word(english), re.compile(rf"\b(?:{german})(?=s?\b)")), (mark, mark)) or pair
    return pair


def mix(pairs: Sequence[Pair], wide: Sequence[Pair], joins: int, generator: random.Random) -> list[Pair]:
    names, pronouns = Names(list(pairs), generator), Pronouns(pairs, generator)
    kinds: dict[str, Kind] = {mark: slot[0] for mark, slot in SLOTS.items()} | {"®": "brand"}

    def named(frame: Pair) -> Pair:
        for mark, kind in kinds.items():
            if mark in frame[0]:
                if mark == "♂" and not re.search(r"\b([Hh]e|his|him|himself)\b", frame[0]):
                    kind = generator.choice(["man", "woman"])
                name = names.draw(kind, opens=frame[0].startswith(mark))
                genitive = name + ("'" if name[-1] in "sxzß" else "s")
                frame = frame[0].replace(mark, name), frame[1].replace(mark + "s", genitive).replace(mark, name)
        return frame

    def same() -> Pair:
        return (digits := number(generator)), digits

    def decimal() -> Pair:
        whole, part = generator.randint(0, 199), generator.choice([str(generator.randint(1, 9)), number(generator)[:2]])
        return f"{whole}.{part}", f"{whole},{part}"

    def clock() -> Pair:
        return (time := f"{generator.randint(1, 12)}:{generator.randint(0, 59):02}"), time

    def year() -> Pair:
        return (digits := str(generator.randint(1400, 2099))), digits

    marks = {"#": same, "§": same, "¤": decimal, "◷": clock, "¥": year}
    frames = [frame for pair in pairs if (frame := name_frame(pair)) != pair]
    people = [frame for frame in frames if "⌂" not in frame[0]]
    inside = [frame for frame in people if re.search(r". [♂♀♠]", frame[0])]
    places = [frame for frame in frames if "⌂" in frame[0]]
    spelled = {rf"(?i)\b{a}\b(?![- ](hundred|thousand)|-)": f"(?i:{b})" for a, b in _number_words()}
    counted = [name_frame(frame) for frame in number_frames(pairs, spelled)]
    written = written_pairs("en-de.frames.tsv")

    drills = []
    for some, count in [(people, 36_000), (inside, 26_000), (places, 16_000), (counted, 20_000), (written, 30_000)]:
        drills += [filled(named(frame), marks) for frame in generator.choices(some, k=count)]
    for _ in range(46_000):
        pair = pronouns.draw()
        drills.append(named(name_frame(pair)) if generator.random() < 0.5 else pair)
    drills += joined([*pairs, *drills[::5]], joins, " ", generator)
    return [*pairs, *written_pairs("en-de.tsv") * 4, *wide, *drills]


def _number_words() -> list[Pair]:
    return list(zip(ENGLISH_NUMBERS.split(), GERMAN_NUMBERS.split()))
