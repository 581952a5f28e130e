"""A run's tree on a grid: a column for each step, and a band of rows for each search, best first."""

from dataclasses import dataclass

from ...decoding.run import Choice, Fate, Run

SPARE_ROWS = 3


@dataclass(frozen=True)
class Tree:
    places: dict[Choice, tuple[int, int]]  # (column, row)
    columns: list[list[Choice]]
    rows: int
    winners: set[Choice]  # the choices along the strategy's own winning hypothesis
    ended: list[Choice]  # best first, by the score that beam search ranks them by
    spare_rows: int  # the last ones, if there are no beams: for the tokens that the selected path passed over


def size_of(run: Run) -> int:
    """Changes whenever the tree does."""
    return sum(1 + len(search.rounds) for search in run.searches)


def lay_out(run: Run) -> Tree:
    places: dict[Choice, tuple[int, int]] = {}
    top = 0
    for search in list(run.searches):  # copied, since the worker may be adding to them
        rounds = ([[search.origin]] if search.origin is not None else []) + list(search.rounds)
        for choices in rounds:
            places |= {choice: (choice.step.number - 1, top + rank) for rank, choice in enumerate(choices) if choice}
        top += max(map(len, rounds), default=0)
    columns: list[list[Choice]] = [[] for _ in range(1 + max((column for column, _ in places.values()), default=0))]
    for choice, (column, _) in places.items():
        columns[column].append(choice)
    spare = SPARE_ROWS if top <= len(run.searches) else 0
    ended = [choice for choice in places if choice.fate not in (Fate.KEPT, Fate.PRUNED)]
    ended.sort(key=lambda choice: -choice.score(run.settings.length_penalty))
    return Tree(places, columns, top + spare, set(run.path), ended, spare)


def alive_at(tree: Tree, steps: int) -> set[Choice]:
    """The choices that, after so many steps, lead to a hypothesis that is kept or has ended. The rest is dead wood."""
    tips = [each for each in tree.columns[steps - 1] if each.fate is Fate.KEPT]
    tips += [each for each in tree.ended if each.step.number <= steps]
    alive: set[Choice] = set()
    for choice in tips:
        while choice is not None and choice not in alive:
            alive.add(choice)
            choice = choice.step.parent
    return alive
