"""The sentences that an inspection runs over, and batched passes along them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.settings import Settings
from ...checkpoint.tokens import Pair, Sentence
from ...decoding.batching import translate
from ...decoding.decoder import prepare
from ...decoding.recording import AttentionRecorder
from ...decoding.run import Fate, Floats, is_cut
from ...decoding.stepper import pad, uses_cache
from ...decoding.what_if import what_if_tap
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.progress import Job
from ...support.remark import Remark, remark
from ...transformer.tap import Site, Tap, chain
from ..hypothesis.maps import Head
from .made_up import made_up_sentences

Example = str | Pair
BATCH_TOKENS = 128  # short enough to come between two key presses
CONTINUATION_STEPS = 32  # a language model writes on until it is stopped


@dataclass(frozen=True)
class Link:
    """Where to look. Decode `source` with the result's settings, along `target` if there is one, and select `step`."""

    source: str
    target: str | None
    step: int
    head: Head | None = None


@dataclass(eq=False)
class Item:
    text: str
    source: Sentence
    reference: str | None = None
    target: Sentence | None = None  # the reference, if the model can follow it
    output: tuple[int, ...] = ()  # the model's own, once decoded
    fate: Fate | None = None  # of its last token

    @property
    def tokens(self) -> tuple[int, ...]:
        """What passes follow: the reference, or failing that the output."""
        return self.target.ids if self.target else self.output

    def link(self, step: int, head: Head | None = None) -> Link:
        return Link(self.text, self.reference if self.target else None, step, head)


@dataclass(eq=False)
class Corpus:
    checkpoint: Checkpoint
    settings: Settings
    batch_tokens: int
    items: list[Item] = field(default_factory=list)
    made_up: bool = False  # the model has no examples, so these sentences may mean nothing to it
    notes: list[Remark] = field(default_factory=list)

    @cached_property
    def decoding(self) -> Settings:
        """The settings, with a sooner stop for a language model."""
        settings = self.settings
        if not self.checkpoint.traits.decoder_only or settings.max_steps != Settings.max_steps:
            return settings
        longest = max((len(item.target.ids) for item in self.items if item.target), default=0)
        steps = max(CONTINUATION_STEPS, 2 * longest, settings.min_steps)
        return replace(settings, max_steps=min(steps, settings.max_steps))

    def decode(self, items: Sequence[Item]) -> Job[None]:
        """Give these items their output, if they don't have it yet."""
        waiting, done = [item for item in items if item.fate is None], 0
        settings, traits = self.decoding, self.checkpoint.traits
        together = uses_cache(self.checkpoint, settings) and not traits.decoder_only
        for batch in self._batches(waiting, self.batch_tokens if together else 0):
            for paths in translate(self.checkpoint, [item.text for item in batch], settings):
                for index, path in paths.items():
                    item, last = batch[index], path[-1]
                    item.fate = Fate.CUT_OFF if is_cut(last, settings) else last.fate
                    item.output = tuple(each.token for each in path)
                done += len(paths)
                yield done, len(waiting)

    def batches(self, items: Sequence[Item]) -> Iterator[list[Item]]:
        """Batches for a pass. Padding a target is harmless only behind a causal mask, which a mistake may remove."""
        together = self.checkpoint.traits.batches and not self.settings.mistake
        return self._batches(items, self.batch_tokens if together else 0)

    def _batches(self, items: Sequence[Item], tokens: int) -> Iterator[list[Item]]:
        def length(item: Item) -> int:
            return max(len(item.source.ids), len(self.read_by(item)))

        batch: list[Item] = []
        for item in sorted(items, key=length):
            if batch and (len(batch) + 1) * length(item) > tokens:
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch

    def read_by(self, item: Item) -> list[int]:
        return [*self.checkpoint.lead(item.source), *item.tokens[:-1]]

    def tap(self, *ablate: str) -> Tap:
        """The user's what-ifs, with more heads switched off."""
        return what_if_tap(self.checkpoint.model, replace(self.settings, ablate=(*self.settings.ablate, *ablate)))

    @torch.inference_mode()
    def encode(self, batch: Sequence[Item], tap: Tap) -> Any:
        model = self.checkpoint.model
        if self.checkpoint.traits.decoder_only:
            return None
        ids, padding = pad([item.source.ids for item in batch], self.checkpoint.source_vocabulary.pad_id, model.device)
        return model.encode(ids, padding, tap)

    @torch.inference_mode()
    def logits(self, batch: Sequence[Item], tap: Tap, encoded: Any = None) -> Tensor:
        """(B, T, V). Pass `encoded` to spare the encoder where `tap` leaves it alone."""
        model = self.checkpoint.model
        read, _ = pad([self.read_by(item) for item in batch], 0, model.device)
        return model.decode(read, self.encode(batch, tap) if encoded is None else encoded, None, tap)

    @torch.inference_mode()
    def losses(self, batch: Sequence[Item], tap: Tap, encoded: Any = None) -> list[Floats]:
        """For each item, the cross-entropy of each token in nats."""
        losses = []
        for item, logits in zip(batch, self.logits(batch, tap, encoded)):
            rows = logits[: len(self.read_by(item))][-len(item.tokens) :]
            wanted = torch.tensor(item.tokens, device=rows.device)
            losses.append(torch.nn.functional.cross_entropy(rows.float(), wanted, reduction="none").cpu().numpy())
        return losses

    def attention(self, batch: Sequence[Item]) -> list[dict[str, Floats]]:
        """For each item and kind: (layers, heads, queries, keys), without the padding."""
        self.logits(batch, chain(self.tap(), recorder := AttentionRecorder(), _skip_vocabulary))
        stacked, maps = recorder.stacked(), []
        for row, item in enumerate(batch):
            source, target = (len(item.source.ids), len(self.read_by(item))) if len(batch) > 1 else (None, None)
            sizes = {"self": (target, target), "cross": (target, source), "encoder": (source, source)}
            maps.append({kind: each[row, :, :, : sizes[kind][0], : sizes[kind][1]] for kind, each in stacked.items()})
        return maps


def _skip_vocabulary(site: Site, name: str, value: Any) -> Any:
    return value[:, -1:] if (site.stack, site.part, name) == ("decoder", "output", "stream") else value


def read_corpus(
    checkpoint: Checkpoint,
    lines: Sequence[Example] | None = None,
    settings: Settings | None = None,
    batch_tokens: int = BATCH_TOKENS,
) -> Job[Corpus]:
    """Tokenize sentences or pairs; None stands for the checkpoint's examples. Lines that don't fit are left out."""
    settings = replace(settings or checkpoint.settings(), target=None)
    corpus, about = Corpus(checkpoint, settings, batch_tokens), checkpoint.about
    if lines is None:
        lines = about.examples
        if lines and about.prefixes and not settings.prefix:
            corpus.settings = replace(settings, prefix=about.prefixes[0])
        if not lines:
            lines, corpus.made_up = made_up_sentences(checkpoint), True
            corpus.notes.append(remark("made up"))
    unread, unfollowed = [], []
    for number, line in enumerate(lines, 1):
        text, reference = (line, None) if isinstance(line, str) else line
        item = None
        try:
            item = Item(text, prepare(checkpoint, text, corpus.settings)[0], reference)
            corpus.items.append(item)
            if reference is not None and (target := checkpoint.read_target(reference, item.source)).ids:
                item.target = target
        except AttnscopeError as error:
            (unfollowed if item else unread).append({"number": number, "reason": str(error)})
        if number % 200 == 0:
            yield number, len(lines)
    if not corpus.items:
        raise AttnscopeError(unread[0]["reason"] if unread else tr("There are no sentences to inspect."))
    for kind, lost in [("left out", unread), ("unfollowed", unfollowed)]:
        if lost:
            corpus.notes.append(remark(kind, count=len(lost), **lost[0]))
    return corpus


def spread[T](items: Sequence[T], count: int) -> list[T]:
    """A sample of at most `count`, evenly spaced."""
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]
