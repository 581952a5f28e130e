"""What every strategy obeys: which tokens are allowed at a step, and when a hypothesis ends."""

import torch
from torch import Tensor

from .checkpoint import Checkpoint
from .errors import AttnscopeError
from .run import Fate, Step
from .settings import Settings
from .tokens import Sentence


class Rules:
    def __init__(self, checkpoint: Checkpoint, source: Sentence, settings: Settings) -> None:
        self.settings = settings
        self._end_id = checkpoint.vocabulary.end_id
        self._lead = checkpoint.lead(source)

    def fate(self, step: Step, token: int) -> Fate:
        if token == self._end_id:
            return Fate.FINISHED
        return Fate.CUT_OFF if step.number >= self.settings.max_steps else Fate.KEPT

    def allowed(self, steps: list[Step], log_probabilities: Tensor) -> Tensor:
        """`log_probabilities` (len(steps), V), with −∞ for the tokens that are banned."""
        too_short, size = steps[0].number <= self.settings.min_steps, self.settings.no_repeat_ngram
        if not (too_short or size):
            return log_probabilities
        allowed = log_probabilities.clone()
        if too_short:
            allowed[:, self._end_id] = -torch.inf
        if size:
            for row, step in enumerate(steps):
                allowed[row, self._would_repeat(step, size)] = -torch.inf
        if allowed.max() == -torch.inf:
            raise AttnscopeError(
                f"No token is allowed at step {steps[0].number}. Lower min-steps or raise no-repeat-ngram."
            )
        return allowed

    def _would_repeat(self, step: Step, size: int) -> list[int]:
        """The tokens that would complete an n-gram that this hypothesis already holds."""
        read = [*self._lead, *(choice.token for choice in (step.parent.path() if step.parent else []))]
        ending = read[len(read) - size + 1 :]
        return [read[i + size - 1] for i in range(len(read) - size + 1) if read[i : i + size - 1] == ending]
