"""The outputs that sampling gives with one seed after another."""

from dataclasses import dataclass, replace

from ...checkpoint.settings import Settings
from ...decoding.decoder import Decoder
from ...decoding.run import Run
from ...support.progress import Job

SAMPLES = 20


@dataclass(frozen=True)
class Outcome:
    text: str
    seeds: list[int]  # that give it
    cut: bool  # by the step limit


def seeds_around(seed: int) -> range:
    """The same ones for each of them, so that opening one of their runs leaves the list as it is."""
    first = min(seed - seed % SAMPLES, 2**32 - SAMPLES)
    return range(first, first + SAMPLES)


def sampling(settings: Settings) -> Settings:
    """What all the samples have in common."""
    return replace(settings, strategy="sample", target=None, seed=seeds_around(settings.seed)[0])


def spread_of(run: Run) -> Job[list[Outcome]]:
    """The commonest first."""
    found: dict[str, Outcome] = {}
    for done, seed in enumerate(seeds_around(run.settings.seed)):
        decoder = Decoder.start(run.checkpoint, run.typed, replace(sampling(run.settings), seed=seed))
        while decoder.advance():
            yield done, SAMPLES
        found.setdefault(text := decoder.run.text, Outcome(text, [], decoder.run.hit_limit)).seeds.append(seed)
    return sorted(found.values(), key=lambda outcome: -len(outcome.seeds))
