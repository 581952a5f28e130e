"""The beams' caches at one step, as a tree: a node is one position's keys and values."""

from collections import Counter
from dataclasses import dataclass

from ...decoding.run import Choice, Fate, Run, Step
from .hypothesis import round_of


@dataclass(frozen=True)
class BeamCache:
    tips: list[Step]  # of the hypotheses that are held, and then of those just freed; each is a row
    rows: dict[Step, int]
    copies: Counter[Step]  # how many of the held hypotheses have each node: none if it has just been freed
    beams: int
    held: int  # bytes: each hypothesis has its own copy of its whole past
    shared: int  # if each were stored once
    freed: int  # that no hypothesis has any more since the step before


def beam_cache(run: Run, step: Step) -> BeamCache:
    now, before = _held(run, step), _held(run, step.parent.step) if step.parent else []
    paths = {tip: _steps_to(tip) for tip in [*now, *before]}
    copies = Counter(each for tip in now for each in paths[tip])
    tips = [*now, *(tip for tip in before if tip not in copies)]
    order = {each: index for index, each in enumerate(dict.fromkeys(each for tip in tips for each in paths[tip]))}
    tips.sort(key=lambda tip: [order[each] for each in paths[tip]])  # so that no two branches cross
    rows = {each: row for row, tip in reversed(list(enumerate(tips))) for each in paths[tip]}
    held = shared = freed = 0
    for layer, size in run.layer_sizes(step).items():
        kept = set(run.kept_at(run.position(step), layer).tolist())
        stored = [each in copies for each in rows if run.position(each) in kept]
        prompt = sum(position < len(run.lead) - 1 for position in kept)
        held += size * len(now) * len(kept)
        shared += size * (prompt + sum(stored))
        freed += size * stored.count(False)
    return BeamCache(tips, rows, copies, len(now), held, shared, freed)


def _held(run: Run, step: Step) -> list[Step]:
    """Those that were computed together with this one."""
    peers: list[Choice] = round_of(run, step.parent) if step.parent else []
    return [each.child for each in peers if each.fate is Fate.KEPT and each.child] or [step]


def _steps_to(tip: Step) -> list[Step]:
    return [*(each.step for each in (tip.parent.path() if tip.parent else [])), tip]
