"""Tasks whose pairs are generated, so that there is something to train on with no data at hand."""

import random
import string
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from ..checkpoint.tokens import Pair
from ..support.errors import AttnscopeError
from ..support.language import tr
from .lines import as_pair, prompted
from .recipe import Recipe

# Spelled out, because strftime would follow the machine's language.
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS, WEEKDAYS = _MONTHS.split(), _WEEKDAYS.split()
DATE_FORMS = {
    "{day} {month} {year}": 8,
    "{month} {day}, {year}": 4,
    "{month} {day} {year}": 1,
    "{day} {month}, {year}": 1,
    "{day:02} {month} {year}": 1,
    "{day}{th} {month} {year}": 1,
    "{day}{th} of {month} {year}": 1,
    "{month} {day}{th}, {year}": 1,
    "{weekday}, {day} {month} {year}": 1,
    "{weekday}, {month} {day}, {year}": 1,
}
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2099, 12, 31)

WOMEN, MEN = "Anna Maria Sofia Priya Mei Laura Emma Amina", "Ben Omar Luca Wei David Ivan Paul Kenji"
COLOURS, THINGS = (
    "red blue green yellow black white pink brown",
    "hat bag pen cup book coat ball bike key lamp box kite",
)
STORIES = [
    "{name} lost {her} {colour} {thing}, so {she} bought a new {colour} {thing}.",
    "{name} found a {colour} {thing}, and now it is {her} {thing}.",
    "{name} has a {colour} {thing} because {colour} is {her} colour.",
    "{name} loves the {colour} {thing}, and {she} calls it {her} best {thing}.",
]

TEXTBOOK_SIZE = Recipe(
    tokens="characters",
    width=32,
    heads=4,
    feed_forward=128,
    norm_first=False,
    steps=1500,
    batch=64,
    learning_rate=6e-3,
    label_smoothing=0.0,
)

# For a user's own file in the window, where a step has to be quick.
SMALL_RECIPE = Recipe(
    width=96,
    feed_forward=384,
    encoder_layers=2,
    decoder_layers=2,
    vocabulary=3000,
    batch=64,
    steps=3000,
    learning_rate=3e-3,
)
SMALL_GPT = SMALL_RECIPE.changed(encoder_layers=0, decoder_layers=3, positions="rotary", label_smoothing=0.0)


def hold_out(pairs: list[Pair], count: int) -> tuple[list[Pair], list[Pair]]:
    """Pairs to train on, and up to `count` others, spread over the file, whose sources are not among them."""
    count = max(1, min(count, len(pairs) // 10))
    samples = pairs[:: len(pairs) // count][:count]
    sources = {source or line for source, line in samples}
    if not (rest := [pair for pair in pairs if (pair[0] or pair[1]) not in sources]):
        raise AttnscopeError(tr("Training needs at least two different sources, since one is held out as a sample."))
    return rest, list(map(prompted, samples))


@dataclass(frozen=True)
class Task:
    make_pair: Callable[[random.Random], Pair]
    recipe: Recipe
    examples: dict[str, str]  # source to target; kept out of training

    def pairs(self, count: int = 40_000, *, unseen: bool = False) -> list[Pair]:
        """Pairs to train on or, with `unseen`, pairs whose targets training never meets in any spelling."""
        generator, pairs = random.Random(unseen), []
        while len(pairs) < count:
            source, target = self.make_pair(generator)
            if (zlib.crc32(target.encode()) % 10 == 0 or target in self.examples.values()) == unseen:
                pairs.append((source, target))
        return pairs


def _date_pair(generator: random.Random) -> Pair:
    day = FIRST_DAY + timedelta(generator.randint(0, (LAST_DAY - FIRST_DAY).days))
    month = MONTHS[day.month - 1]
    (form,) = generator.choices(list(DATE_FORMS), list(DATE_FORMS.values()))
    text = form.format(
        day=day.day,
        th="th" if 4 <= day.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th"),
        weekday=WEEKDAYS[day.weekday()],
        month=month[:3] if generator.random() < 0.2 else month,
        year=day.year,
    )
    if generator.random() < 0.05:
        text = text.upper()
    return text + ("." if generator.random() < 0.05 else ""), day.isoformat()


def _reversed_pair(generator: random.Random) -> Pair:
    text = "".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 12)))
    return text, text[::-1]


def _story_line(generator: random.Random) -> Pair:
    """Its second half can be written only by looking back at the first: at the name, the colour and the thing."""
    name, colour, thing = (generator.choice(words.split()) for words in (f"{WOMEN} {MEN}", COLOURS, THINGS))
    subject, own = ("she", "her") if name in WOMEN.split() else ("he", "his")
    return as_pair(generator.choice(STORIES).format(name=name, she=subject, her=own, thing=thing, colour=colour))


DATE_EXAMPLES = {
    "3 March 2021": "2021-03-03",
    "July 20, 1969": "1969-07-20",
    "12th of June 2017": "2017-06-12",
    "Thursday, 9 November 1989": "1989-11-09",
    "31 dec 2099": "2099-12-31",
}
REVERSE_EXAMPLES = {word: word[::-1] for word in ["attention", "stressed", "transformer", "drawer"]}


def _task(make_pair: Callable[[random.Random], Pair], description: str, examples: dict[str, str]) -> Task:
    recipe = TEXTBOOK_SIZE.changed(description=description, examples=list(examples))
    return Task(make_pair, recipe, examples)


TASKS = {
    "dates": _task(_date_pair, "Dates to ISO form", DATE_EXAMPLES),
    "reverse": _task(_reversed_pair, "Reverses a string", REVERSE_EXAMPLES),
    "stories": Task(
        _story_line,
        SMALL_GPT.changed(description="Continues a one-line story", width=48, feed_forward=192, steps=600),
        {},
    ),
}
