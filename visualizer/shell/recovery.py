"""Telling the user of an error, with a way on where there is one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from ...model.checkpoint.catalog import split_snapshot
from ...model.formats.trust import is_code
from ...model.support.errors import AttnscopeError, NeedsAdapterError, NeedsTokenizerError, is_gpu_failure
from ...model.support.language import tr
from ..control.workspace import Workspace
from ..pages.checkpoint_menu import Choose
from ..state.intents import FindAdapter
from ..state.request import Moment
from ..widgets.controls import escaped, label
from ..widgets.dialog import ask
from ..widgets.file_dialogs import FileDialogs
from ..widgets.layouts import wide
from ..widgets.notice import Action, Notice


class Recovery(QObject):
    def __init__(self, work: Workspace, notice: Notice, files: FileDialogs) -> None:
        super().__init__(work)
        self._session, self._training, self._notice, self._files = work.session, work.training, notice, files
        self._comparer = work.comparer
        work.session.feed.asked.connect(self._carry_out)
        work.comparer.lacks_tokenizer.connect(self._find_tokenizer_of_other)

    def report(self, error: BaseException, choose: Choose | None = None) -> None:
        """`choose` takes the adapter that the user may pick."""
        offers: list[Action] = []
        if is_gpu_failure(error) or (error.__cause__ and is_gpu_failure(error.__cause__)):
            text = tr("The GPU ran out of memory.") if "memory" in str(error) else tr("The GPU failed: {reason}")
            error = AttnscopeError(text.format(reason=str(error).partition("\n")[0]))
            offers = [(tr("Continue on the CPU"), self._continue_on_cpu)]
        elif isinstance(error, NeedsAdapterError):
            offers = self._adapter_offers(error, choose or self._session.set_checkpoint)
        elif (refused := self._session.runs.refused) and isinstance(error, NeedsTokenizerError):
            offers = self._tokenizer_offers(partial(self._ask_again, refused))
        elif refused and is_code(refused.request.checkpoint):
            offers = [(tr("Reload"), self._session.retry)]
        self._notice.report(error, offers)

    def _carry_out(self, intent: object) -> None:
        if isinstance(intent, FindAdapter):
            self.report(intent.error, intent.choose)

    def _continue_on_cpu(self) -> None:
        refused = self._session.runs.refused
        self._session.set_device("cpu")
        if refused:
            self._session.ask(refused)
        if self._training.interrupted:
            self._training.resume()

    def _ask_again(self, refused: Moment, tokenizer: str | None) -> None:
        self._session.ask(replace(refused, request=replace(refused.request, tokenizer=tokenizer)), fit_text=True)

    def _find_tokenizer_of_other(self, error: NeedsTokenizerError) -> None:
        if name := self._comparer.chosen and self._comparer.chosen.checkpoint:
            self._notice.report(error, self._tokenizer_offers(partial(self._comparer.choose, name, None)))

    def _tokenizer_offers(self, choose: Callable[[str | None], object]) -> list[Action]:
        def use(tokenizer: str | Path) -> None:
            self._notice.dismiss()
            choose(str(tokenizer) or None)

        def ask_name() -> None:
            edit = wide(QLineEdit(placeholderText="google-t5/t5-small"), 400)
            edit.setAccessibleName(tr("Model id"))
            body = [edit, label(tr("The Hugging Face id of the model that this one was trained from."), "muted")]
            files = self._files
            ask(files.parent, files.look(), tr("The tokenizer"), body, tr("Open"), lambda: use(edit.text().strip()))

        pick = partial(self._files.pick, tr("The tokenizer"), None, use)
        return [(tr("Pick the tokenizer's folder…"), pick), (tr("Give its name…"), ask_name)]

    def _adapter_offers(self, error: NeedsAdapterError, choose: Choose) -> list[Action]:
        from ...model.formats.bare_weights import Found, adapters_near, look_at  # not needed at launch
        from ...model.probe.starters import free_name, write_found

        def use(adapter: str | Path) -> None:
            self._notice.dismiss()
            choose(str(adapter), error.weights)

        def write(found: Found, path: Path) -> None:
            write_found(found, path)
            text = tr("Wrote {path}. Look at each TODO in it, and then open it.").format(path=path)
            self._notice.post("hint", text, [(tr("Open it"), partial(use, path))])

        def ask_where(found: Found) -> None:
            name = str(free_name(found.home))
            self._files.pick(tr("Write a starter adapter"), "Python (*.py)", partial(write, found), name)

        def start() -> None:
            self._session.worker.submit("starter", partial(look_at, weights), ask_where, self._notice.report)

        weights, present = Path(error.weights), split_snapshot(self._session.runs.request.checkpoint)[0]
        known = [Path(present)] if is_code(present) else adapters_near(weights)[:1]
        text = tr("Use {name}")
        return [
            *(
                (escaped(text.format(name=f"{each.parent.name[-16:]}/{each.name}")), partial(use, each))
                for each in known
            ),
            (tr("Pick an adapter…"), partial(self._files.pick, tr("Pick an adapter"), "Python (*.py)", use)),
            (tr("Write a starter…"), start),
        ]
