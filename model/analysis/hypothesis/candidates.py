"""A step's likeliest next tokens, as they are listed."""

from dataclasses import dataclass

import numpy as np

from ...decoding.run import Choice, Run


@dataclass(frozen=True)
class Candidate:
    token: int | None  # None for all the others together
    label: str
    probability: float  # the model's own
    draw_probability: float | None  # after temperature and cut-offs, when sampling


def candidates(run: Run, choice: Choice, count: int, with_chosen: bool = True) -> list[Candidate]:
    """The top `count`, in which the chosen token takes the last place if it isn't among them; then the rest."""
    step = choice.step
    tokens = step.record.top_ids.tolist()
    own = np.exp(step.record.top_log_probabilities.astype(np.float64)).tolist()
    drawn = [None] * len(tokens) if step.draw_probabilities is None else step.draw_probabilities.tolist()
    everyone: list[tuple[int, float, float | None]] = list(zip(tokens, own, drawn))
    listed = everyone[:count]
    if with_chosen and choice.token not in tokens[:count]:
        outside = (choice.token, choice.probability, choice.draw_probability)
        listed[max(1, count - 1) :] = [everyone[tokens.index(choice.token)] if choice.token in tokens else outside]
    rest = max(0.0, 1 - sum(each[1] for each in listed)) if own[0] == own[0] else own[0]  # NaN stays NaN
    rest_drawn = None
    if step.draw_probabilities is not None:
        # Where the cut-offs left nothing else, that is exactly 0, and not what rounding leaves over.
        all_cut = not any(each[2] for each in everyone if each not in listed) and drawn[-1] == 0
        rest_drawn = 0.0 if all_cut else max(0.0, 1 - sum(each[2] or 0 for each in listed))
    return [
        *(Candidate(token, run.label(token, step), p, q) for token, p, q in listed),
        Candidate(None, "", rest, rest_drawn),
    ]
