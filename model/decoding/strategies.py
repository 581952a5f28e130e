"""Strategies choose tokens from the model's log-probabilities. They never touch the model."""

import math

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from .filters import sampling_distribution
from .ranking import largest
from .rules import Rules
from .run import Choice, Fate, Floats, Search, Step

SPARE_TOKENS = 2  # that beam search looks at, in case some of the best are banned


class Strategy:
    """Grows one search, a round at a time."""

    def __init__(self, rules: Rules, origin: Choice | None = None) -> None:
        self.rules, self.settings = rules, rules.settings
        self.search = Search(origin, best=origin)
        self.live: list[Choice | None] = [origin]  # what the decoder reads next; None is the start token

    def advance(self, steps: list[Step], log_probabilities: Tensor) -> None:
        """Choose from the live hypotheses' next tokens: (len(steps), V)."""
        if any(math.isnan(step.record.top_log_probabilities[0]) for step in steps):
            # There is nothing to choose by. The step stays, since its attention shows where the NaN began.
            choices = [Choice(step, int(step.record.top_ids[0]), math.nan, Fate.NOT_FINITE) for step in steps]
            best = choices[0]
        else:
            scores = self.rules.penalised(steps, log_probabilities, [step.record.offset for step in steps])
            choices = self.choose(steps, log_probabilities, self.rules.allowed(steps, scores))
            best = next((each for each in choices if each.fate is Fate.KEPT), None) or self.winner(choices)
        for choice in choices:
            choice.step.choices.append(choice)
        self.live = [choice for choice in choices if choice.fate is Fate.KEPT]
        self.search.rounds.append(choices)
        self.search.best, self.search.done = best, not self.live

    def fail(self) -> None:
        """End the live hypotheses where they are, since their next step can't be had."""
        for choice in filter(None, self.live):
            choice.child, choice.fate = None, Fate.FAILED
        self.live, self.search.done = [], True

    def choose(self, steps: list[Step], log_probabilities: Tensor, allowed: Tensor) -> list[Choice]:
        """`allowed` is `log_probabilities` with −∞ for banned tokens."""
        raise NotImplementedError

    def winner(self, last_round: list[Choice]) -> Choice:
        return last_round[0]

    def _choice(self, step: Step, token: int, log_probability: float, allowed: float) -> Choice:
        forced = token == self.rules.forced(step)
        # Only beam search adds its penalised scores up. Elsewhere they are no log-probabilities.
        own = self.settings.repetition_penalty != 1 and self.settings.strategy != "beam" and not forced
        counted = None if own or allowed == log_probability else allowed
        return Choice(step, token, log_probability, self.rules.fate(step, token), forced=forced, counted=counted)


class Greedy(Strategy):
    def choose(self, steps: list[Step], log_probabilities: Tensor, allowed: Tensor) -> list[Choice]:
        counted = allowed.numpy()
        token = int(counted.argmax())
        return [self._choice(steps[0], token, log_probabilities.numpy().item(token), counted.item(token))]


class Sampling(Strategy):
    def choose(self, steps: list[Step], log_probabilities: Tensor, allowed: Tensor) -> list[Choice]:
        (step,) = steps
        chances = sampling_distribution(allowed[0], self.settings).numpy()
        # Lay the chances end to end, likeliest first, and throw a dart. Where it lands depends on the seed and
        # the step alone, so neither branching nor stepping back can change a draw.
        order = np.argsort(-chances)[: np.count_nonzero(chances)]
        ends = np.cumsum(chances[order], dtype=np.float64)
        dart = np.random.default_rng([self.settings.seed, step.number]).random() * ends[-1]
        token = int(order[np.searchsorted(ends, dart)])
        step.draw_probabilities = chances[step.record.top_ids]
        choice = self._choice(step, token, float(log_probabilities[0, token]), float(allowed[0, token]))
        choice.draw_probability = float(chances[token])
        return [choice]


class BeamSearch(Strategy):
    """Gives the result that transformers gives."""

    def __init__(self, rules: Rules, origin: Choice | None = None) -> None:
        super().__init__(rules, origin)
        self._ended: list[Choice] = []  # the best few, best first

    def choose(self, steps: list[Step], log_probabilities: Tensor, allowed: Tensor) -> list[Choice]:
        width, penalty = self.settings.beams, self.settings.length_penalty
        # More than the width, so that enough can go on even if every beam's best tokens are end tokens.
        wanted = width * max(2, 1 + len(self.rules.end_ids))
        listed, tokens = self._best_tokens(steps, allowed, wanted)
        before = np.array([[step.parent.total if step.parent else 0] for step in steps], np.float32)
        totals = enumerate((listed + before).tolist())  # added in float32, as transformers adds them
        candidates = sorted([(-total, row, rank) for row, each in totals for rank, total in enumerate(each)])
        places = [(row, rank) for cost, row, rank in candidates[:wanted] if cost < math.inf]
        ranked, listed_rows = len(places), {row for row, _ in places}
        # A beam with no token among those still gets its best one, to show what it was pruned with.
        best_of = {row: rank for _, row, rank in reversed(candidates)}
        places += [(row, rank) for _, row, rank in candidates if row not in listed_rows and rank == best_of[row]]
        own, counted, ids = log_probabilities.numpy(), listed.tolist(), tokens.tolist()
        choices = [
            self._choice(steps[row], token := ids[row][rank], own.item(row, token), counted[row][rank])
            for row, rank in places
        ]
        going_on = [choice for choice in choices[:ranked] if choice.fate is Fate.KEPT][:width]
        ending = [choice for choice in choices[: min(width, ranked)] if choice.fate is not Fate.KEPT]
        self._ended = sorted(self._ended + ending, key=lambda choice: -choice.score(penalty))[:width]
        if going_on and len(self._ended) == width and not self._has_hope(going_on[0]):
            going_on = []
        for choice in choices:
            if choice not in going_on and choice not in ending:
                choice.fate = Fate.PRUNED
        return choices

    def _best_tokens(self, steps: list[Step], allowed: Tensor, wanted: int) -> tuple[Floats, NDArray[np.int64]]:
        """Scores and ids, among which are each beam's `wanted` best. The recorded ones nearly always hold enough."""
        tokens = np.array([step.record.top_ids[: wanted + SPARE_TOKENS] for step in steps])
        listed = allowed.numpy()[np.arange(len(steps))[:, None], tokens]
        banned = max(row.count(-math.inf) for row in listed.tolist())
        if self.settings.repetition_penalty != 1 or tokens.shape[1] - banned < wanted:
            return largest(allowed, wanted)
        return listed, tokens

    def _has_hope(self, leader: Choice) -> bool:
        """Whether the best live beam is worth following, now that enough beams have ended."""
        stopping, penalty = self.settings.early_stopping, self.settings.length_penalty
        length = self.settings.max_steps if stopping == "never" and penalty > 0 else leader.step.number
        return stopping is not True and leader.total / length**penalty > self._ended[-1].score(penalty)

    def winner(self, last_round: list[Choice]) -> Choice:
        return self._ended[0]


def make_strategy(rules: Rules, origin: Choice | None = None) -> Strategy:
    kind = {"greedy": Greedy, "beam": BeamSearch, "sample": Sampling}[rules.settings.strategy]
    return kind(rules, origin)
