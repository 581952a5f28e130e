"""One hypothesis of a run, laid out by decoder position, with what the views ask of it again and again."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...decoding.run import Bools, Choice, Fate, Floats, Run
from ...support.remark import Remark
from ...transformer.tap import Kind
from .caveats import reading_notes
from .maps import Head, masks_along, rows_along, stack

GROWTH = 16  # while the final length is unknown, room is made this many positions at a time


class Hypothesis:
    def __init__(self, run: Run, tip: Choice) -> None:
        self.run, self.tip, self.path = run, tip, tip.path()
        self.prompt = len(run.lead) - 1  # the positions before step 1
        lead = run.checkpoint.lead_labels(run.source)
        chosen = run.labels_of(self.path)
        self.labels = (*lead, *chosen)  # position p reads labels[p] and predicts labels[p + 1]
        self._rows: dict[Kind, list[Floats]] = {}
        self._matrices: dict[Head, Floats] = {}
        self._masks: dict[tuple[Kind, int | None], Bools | None] = {}

    def __len__(self) -> int:
        return len(self.path)

    @property
    def growing(self) -> bool:
        return self.tip.fate is Fate.KEPT

    @cached_property
    def branched(self) -> bool:
        """Whether the user took any of its tokens."""
        return any(choice.by_user for choice in self.path)

    @cached_property
    def text(self) -> str:
        return self.run.text_of(self.path)

    @cached_property
    def notes(self) -> list[Remark]:
        return reading_notes(self.run)

    def capacity(self, index: int, concealed: bool) -> int:
        """The positions to leave room for, so that cells keep their place while the sentence grows."""
        steps = index + 1 if concealed else len(self.path)
        return self.prompt + (-(-steps // GROWTH) * GROWTH if concealed or self.growing else steps)

    def over_source(self, kind: Kind) -> bool:
        """Whether this kind's keys are the source's tokens, and not the decoder's own."""
        return kind == "encoder" or (kind == "cross" and self.run.settings.mistake != "cross-to-decoder")

    def rows(self, kind: Kind) -> list[Floats]:
        if kind not in self._rows:
            self._rows[kind] = rows_along(self.run, self.path, kind)
        return self._rows[kind]

    def matrix(self, head: Head) -> Floats:
        """(positions, keys), for the whole line."""
        if head not in self._matrices:
            if len(self._matrices) >= 64:
                del self._matrices[next(iter(self._matrices))]
            self._matrices[head] = stack([head.pick(row) for row in self.rows(head.kind)])
        return self._matrices[head]

    def mask(self, head: Head) -> Bools | None:
        """The keys of each row that a mask really hid, from every layer of a mean: (positions, keys). None if none."""
        if (key := (head.kind, head.layer)) not in self._masks:
            rows, mask = masks_along(self.run, self.path, head.kind), None
            if width := max((row.shape[1] for row in rows if row is not None), default=0):
                mask = np.zeros((len(rows), width), np.bool_)
                for whole, row in zip(mask, rows):
                    if row is not None:
                        whole[: row.shape[1]] = head.pick_mask(row)
            self._masks[key] = mask
        return self._masks[key]

    @cached_property
    def cache_bytes(self) -> NDArray[np.int64]:
        """Of its self part, after each step."""
        return np.array([self.run.self_cache_bytes(choice.step) for choice in self.path])

    def row(self, index: int, head: Head) -> Floats:
        """What step `index + 1` attended to: (keys)."""
        record = self.path[index].step.record
        return head.pick(record.self_attention if head.kind == "self" else record.cross_attention)

    def focus(self, index: int, head: Head) -> tuple[str, float]:
        """The token that the head weighs most at that step, and its weight."""
        row = self.row(index, head)
        key = int(np.argmax(row))
        return (self.run.source.labels if self.over_source(head.kind) else self.labels)[key], float(row[key])

    @cached_property
    def beams_alive(self) -> list[int]:
        """How many hypotheses the decoder held in its cache at each step."""
        counts = []
        for choice in self.path:
            parent = choice.step.parent
            counts.append(sum(peer.fate is Fate.KEPT for peer in round_of(self.run, parent)) if parent else 1)
        return counts


def round_of(run: Run, choice: Choice) -> list[Choice]:
    """The choices that were made together with this one, best first. A user's choice stands alone."""
    for search in run.searches:
        index = choice.step.number - 1 - (search.origin.step.number if search.origin else 0)
        if 0 <= index < len(search.rounds) and choice in search.rounds[index]:
            return search.rounds[index]
    return [choice]


def best_tip(run: Run, choice: Choice) -> Choice:
    """The last choice of the best hypothesis that goes through `choice`."""
    for search in run.searches:
        began = search.origin.step.number if search.origin else 0
        if search.best and began <= choice.step.number and choice in search.best.path():
            return search.best
    ends, waiting = [], [choice]
    while waiting:
        each = waiting.pop()
        onward = [after for after in each.child.choices if not after.by_user] if each.child else []
        waiting += onward
        ends += [] if onward else [each]
    ended = [end for end in ends if end.fate is not Fate.PRUNED]
    if ended:
        return max(ended, key=lambda end: end.score(run.settings.length_penalty))
    return max(ends, key=lambda end: (end.step.number, end.total))  # the one that lasted longest
