"""What every strategy obeys: which tokens are allowed at a step, and when a hypothesis ends."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import Settings
from ..checkpoint.tokens import Sentence
from ..support.errors import AttnscopeError
from ..support.language import tr
from .run import Fate, Step


class Rules:
    def __init__(self, checkpoint: Checkpoint, source: Sentence, settings: Settings) -> None:
        self.settings = settings
        self.end_ids = checkpoint.vocabulary.end_ids
        self._lead, self._source = checkpoint.lead(source), list(source.ids)
        self._first_choice = 2 if settings.forced_first is not None and len(self._lead) == 1 else 1  # a step number
        self._never = [tokens[0] for tokens in settings.banned if len(tokens) == 1]
        self._phrases = [list(tokens) for tokens in settings.banned if len(tokens) > 1]

    def fate(self, step: Step, token: int) -> Fate:
        if token in self.end_ids:
            return Fate.FINISHED
        return Fate.CUT_OFF if step.number >= self.settings.max_steps else Fate.KEPT

    def forced(self, step: Step) -> int | None:
        """The token that must be taken at this step, if there is one."""
        if step.number == self.settings.max_steps and self.settings.forced_last is not None:
            return self.settings.forced_last
        return self.settings.forced_first if step.number == len(self._lead) == 1 else None

    def penalised(self, steps: list[Step], log_probabilities: Tensor, offsets: Sequence[float]) -> Tensor:
        """With the tokens that each step has read held back. `offsets` turn log-probabilities back into logits.

        As in transformers, a score is multiplied by the penalty if it is negative and divided otherwise, and
        that score is the logit, but for beam search the log-probability.
        """
        if (penalty := self.settings.repetition_penalty) == 1:
            return log_probabilities
        numbers = log_probabilities.numpy().copy()
        for row, step, offset in zip(numbers, steps, offsets):
            read, offset = self._read_by(step), 0 if self.settings.strategy == "beam" else offset
            scores = row[read] + offset
            row[read] = np.where(scores < 0, scores * penalty, scores / penalty) - offset
        return torch.from_numpy(numbers)

    def _read_by(self, step: Step) -> list[int]:
        return [*self._lead, *(choice.token for choice in (step.parent.path() if step.parent else []))]

    def allowed(self, steps: list[Step], log_probabilities: Tensor) -> Tensor:
        """`log_probabilities` (len(steps), V), with −∞ for the tokens that are banned, and 0 for a forced one."""
        if (forced := self.forced(steps[0])) is not None:
            allowed = torch.full_like(log_probabilities, -torch.inf)
            allowed[:, forced] = 0
            return allowed
        banned = [self._banned(step) for step in steps]
        if not any(banned):
            return log_probabilities
        numbers = log_probabilities.numpy().copy()  # numpy, because torch takes longer over such small jobs
        for row, tokens in enumerate(banned):
            numbers[row, tokens] = -torch.inf
        allowed = torch.from_numpy(numbers)
        if all(row.max() == -torch.inf for row in numbers):
            raise AttnscopeError(
                tr("No token is allowed at step {number}. Set min-steps or no-repeat-ngram to 0.").format(
                    number=steps[0].number
                )
            )
        return (
            allowed.log_softmax(-1).nan_to_num(-torch.inf, neginf=-torch.inf) if self.settings.renormalize else allowed
        )

    def _banned(self, step: Step) -> list[int]:
        banned, size, copied = list(self._never), self.settings.no_repeat_ngram, self.settings.no_source_ngram
        if step.number == self._first_choice:
            banned += self.settings.banned_first
        if step.number <= self.settings.min_steps:
            banned += self.end_ids
        if size or copied or self._phrases:
            read = self._read_by(step)
            banned += [phrase[-1] for phrase in self._phrases if read[1 - len(phrase) :] == phrase[:-1]]
            banned += _would_repeat(read, read, size) + _would_repeat(read, self._source, copied)
        return banned


def _would_repeat(read: list[int], text: list[int], size: int) -> list[int]:
    """The tokens that, after `read`, would complete an n-gram that `text` holds."""
    if not 0 < size <= len(read) + 1:
        return []
    ending = read[len(read) - size + 1 :]
    return [text[i + size - 1] for i in range(len(text) - size + 1) if text[i : i + size - 1] == ending]
