"""The worker's side of a request: open its checkpoint, and decode."""

from dataclasses import replace
from weakref import WeakValueDictionary

from ...model.analysis.inspection.made_up import made_up_sentences
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.decoding.decoder import Decoder
from ...model.decoding.run import Run
from ...model.loading import load
from ...model.support.errors import AttnscopeError
from ..state.request import Request


class OpenCheckpoints:
    """Open checkpoints. One stays open only while some run uses it, so switching frees the old model."""

    def __init__(self, device: str) -> None:
        self.device = device
        self._open: WeakValueDictionary[tuple[str, str | None, str | None], Checkpoint] = WeakValueDictionary()
        self.pinned: dict[str, Checkpoint] = {}  # those that exist only in memory, so can't be loaded again

    def has(self, request: Request) -> bool:
        return request.checkpoint in self.pinned or request.model in self._open

    def at_hand(self) -> list[Checkpoint]:
        """Those that have weights, and need no loading."""
        return [each for each in [*self._open.values(), *self.pinned.values()] if each.has_weights]

    def get(self, request: Request) -> Checkpoint:
        checkpoint = self.pinned.get(request.checkpoint) or self._open.get(request.model)
        if checkpoint is None:
            checkpoint = load(request.checkpoint, self.device, request.weights, request.tokenizer)
            self._open[request.model] = checkpoint
        return checkpoint

    def adopt(self, run: Run) -> Request:
        """Take in the checkpoint of a run that was made elsewhere, and give the request that the run answers."""
        checkpoint, options = run.checkpoint, run.checkpoint.options_in(run.settings)
        for (name, weights, tokenizer), each in self._open.items():
            if each is checkpoint:
                return Request(name, run.typed, options, weights, tokenizer)
        # A file chose a stand-in's name, so nothing must ever be loaded by it.
        timeline = checkpoint.timeline
        name = timeline.snapshots[timeline.current].name if timeline.weights else checkpoint.name
        name += "" if checkpoint.has_weights else " (saved run)"
        while self.pinned.setdefault(name, checkpoint) is not checkpoint and checkpoint.has_weights:
            name += "′"  # undo may still need the other one
        return Request(name, run.typed, options, timeline.weights, timeline.tokenizer)

    def unpin_all_but(self, names: set[str]) -> None:
        self.pinned = {name: checkpoint for name, checkpoint in self.pinned.items() if name in names}

    def forget(self, request: Request | None = None) -> None:
        """Make the next request for this checkpoint, or for any, read it from disk again."""
        if request is None:
            self._open.clear()
        else:
            self._open.pop(request.model, None)

    def start(self, request: Request, fit_text: bool = False) -> tuple[Request, Decoder]:
        """A decoder for the request, and the request with its blanks filled in from the checkpoint."""
        checkpoint = self.get(request)
        about, blank = checkpoint.about, request.text is None
        if blank or (fit_text and not _suits(checkpoint, request.text or "")):
            request = replace(request, text=(about.examples or made_up_sentences(checkpoint))[0])
        text = request.text or ""
        if about.prefixes and "prefix" not in request.options and (fit_text or blank):
            request = request.with_options(prefix=about.prefixes[0])
        return request, Decoder.start(checkpoint, text, checkpoint.settings(**request.options))


def _suits(checkpoint: Checkpoint, text: str) -> bool:
    """With no example to offer instead, any text will do that the model can read at all."""
    try:
        return not (checkpoint.misfit(checkpoint.read(text)) and checkpoint.about.examples)
    except AttnscopeError:
        return False
