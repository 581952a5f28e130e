"""What every method starts from: the passes behind some steps, and the value that is to be explained."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

from ...decoding.run import Choice, Run
from ...decoding.what_if import what_if_tap
from ...probe.network import Probe
from ...transformer.tap import Site, Tap, chain

RIVALS = 12


@dataclass(frozen=True)
class Reading:
    """One pass of the decoder, and the consecutive steps that it serves."""

    run: Run
    read: list[int]
    rows: range  # the steps' positions
    tokens: list[int]  # that they took
    versus: int | None
    rivals: Sequence[list[int]] = ()  # for each step, the tokens that its own may be set against

    @property
    def source(self) -> list[int]:
        """What the encoder reads. A prompt is among what the decoder reads."""
        return [] if self.run.checkpoint.traits.decoder_only else list(self.run.source.ids)

    @property
    def inputs(self) -> int:
        """A method gives a number for each: the encoder's tokens, and then the decoder's."""
        return len(self.source) + len(self.read)

    def ids(self, tokens: Sequence[int], copies: int = 1) -> Tensor:
        return torch.tensor([tokens], device=self.run.checkpoint.model.device).expand(copies, -1)

    def tap(self, *taps: Tap) -> Tap:
        """The run's what-ifs, and then these."""
        return chain(what_if_tap(self.run.checkpoint.model, self.run.settings), *taps)

    def log_probabilities(self, logits: Tensor, rows: range | None = None) -> Tensor:
        """Logits (B, rows, V) -> those of each step's token and then of its rivals: (B, rows, 1 + rivals)."""
        steps = [row - self.rows.start for row in rows or self.rows]
        tokens = torch.tensor([[self.tokens[step], *self.rivals[step]] for step in steps], device=logits.device)
        return logits.log_softmax(-1).gather(-1, tokens.expand(len(logits), -1, -1))

    def values(self, logits: Tensor, rows: range | None = None) -> Tensor:
        """Logits (B, rows, V) -> each token's log-probability, less that of `versus`: (B, rows)."""
        tokens = [self.tokens[row - self.rows.start] for row in rows or self.rows]
        scores = logits.log_softmax(-1) if self.versus is None else logits  # in a difference, the softmax cancels
        own = scores.gather(-1, self.ids(tokens, len(logits))[..., None])[..., 0]
        return own if self.versus is None else own - scores[..., self.versus]

    def batch(self, length: int) -> int:
        """How many copies of so many tokens go through at once: enough to be quick, and few enough to cancel soon."""
        return max(1, (512 if self.run.checkpoint.device == "cpu" else 4096) // length)


def readings(run: Run, choices: Sequence[Choice], versus: int | None) -> list[Reading]:
    """Behind a causal mask one pass serves all steps. Without, each step has the pass that made it."""
    network, found = run.checkpoint.model, []
    # Padding on the left moves all earlier tokens at each step.
    stays = run.causal and not (isinstance(network, Probe) and network.wiring.target.from_end)
    for _, group in groupby(choices, lambda choice: stays or run.is_given(choice.step) or choice):
        steps = list(group)
        rows = range(run.position(steps[0].step), run.position(steps[-1].step) + 1)
        read = run.read_in_pass(steps[-1].step)[: rows.stop if stays else None]
        rivals = [each.step.record.top_ids[:RIVALS].tolist() if versus is None else [versus] for each in steps]
        found.append(Reading(run, read, rows, [choice.token for choice in steps], versus, rivals))
    return found


class Rows:
    """A tap that lets only these positions go on to the vocabulary, which is much of a small model's work."""

    def __init__(self, rows: range, first: int = 0) -> None:
        self._rows = slice(rows.start - first, rows.stop - first)
        self.stream = torch.empty(0)  # what went on: (B, rows, D)

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name == "stream" and site == ("decoder", "output", 0):
            self.stream = value = value[:, self._rows]
        return value


class Notes(dict[tuple[Site, str], Tensor]):
    """A tap that keeps the values of these names."""

    def __init__(self, *names: str) -> None:
        super().__init__()
        self._names = names

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name in self._names:
            self[site, name] = value
        return value


def forward(reading: Reading, tap: Tap, copies: int = 1) -> Tensor:
    model = reading.run.checkpoint.model
    encoded = model.encode(reading.ids(reading.source, copies), None, tap) if reading.source else None
    return model.decode(reading.ids(reading.read, copies), encoded, None, tap)


@torch.inference_mode()
def watch(reading: Reading, notes: Notes) -> Tensor:
    """The pass as it was. Gives the logits of its steps: (1, rows, V)."""
    return forward(reading, reading.tap(notes, Rows(reading.rows)))
