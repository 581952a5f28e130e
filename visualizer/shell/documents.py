"""Everything that the window opens and saves: checkpoints, adapters, runs and figures."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from ...model.decoding.run import Run
from ...model.export.saved_run import SUFFIX, Opened, open_run, saving
from ...model.probe.starters import starter_for_hub, starter_for_weights
from ...model.support.errors import AttnscopeError, NeedsAdapterError, is_gpu_failure
from ...model.support.files import write_atomically
from ...model.support.language import tr
from ...model.training.saving import OccupiedError
from ..control.feed import SceneFeed
from ..control.outbox import Delivery, in_worker
from ..control.reopening import Shown, made_live
from ..control.trust import is_code
from ..export.figures import export, picture
from ..export.formats import FORMATS
from ..style import wording
from ..views.view import View
from ..widgets.controls import label
from . import dialogs
from .checkpoint_menu import CheckpointMenu, Choose, kept_models
from .notices import Action

if TYPE_CHECKING:
    from .window import Window


class Documents(QObject):
    lesson_opened = Signal(object)  # its path

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.checkpoints = CheckpointMenu(window)

    def open_path(self, path: Path) -> None:
        """Whatever the user dropped on the window."""
        if path.suffix.lower() == SUFFIX:
            self.open_run(path)
        elif path.suffix.lower() == ".toml":
            self.lesson_opened.emit(path)
        else:
            self._session.set_checkpoint(str(path))

    # Errors

    def report(self, error: BaseException, choose: Choose | None = None) -> None:
        """Tell the user, and offer a way on where there is one. `choose` takes the adapter that they may pick."""
        offers: list[Action] = []
        if is_gpu_failure(error) or (error.__cause__ and is_gpu_failure(error.__cause__)):
            text = tr("The GPU ran out of memory.") if "memory" in str(error) else tr("The GPU failed: {reason}")
            error = AttnscopeError(text.format(reason=str(error).partition("\n")[0]))
            offers = [(tr("Continue on the CPU"), self._continue_on_cpu)]
        elif isinstance(error, NeedsAdapterError):
            offers = self._adapter_offers(error, choose or self._session.set_checkpoint)
        elif (refused := self._session.refused) and is_code(refused.request.checkpoint):
            offers = [(tr("Reload"), self._session.retry)]
        self._window.notice.report(error, offers)

    def _continue_on_cpu(self) -> None:
        self._session.continue_on_cpu()
        if self._window.training.interrupted:
            self._window.training.resume()

    def _adapter_offers(self, error: NeedsAdapterError, choose: Choose) -> list[Action]:
        def use(adapter: str | Path) -> None:
            self._window.notice.dismiss()
            choose(str(adapter), error.weights)

        def write(path: Path) -> None:
            source = starter_for_weights(error.weights) if error.weights else starter_for_hub(error.hub_model or "")
            write_atomically(path, source.encode())
            text = tr("Wrote {path}. Read it, fill in what it asks for, and then open it.").format(path=path)
            self._window.notice.post("hint", text, [(tr("Open it"), partial(use, path))])

        offers: list[Action] = []
        if error.weights:
            if is_code(present := self._session.request.checkpoint):
                name = wording.checkpoint_name(present)
                offers.append((tr("Use {name}").format(name=name.replace("&", "&&")), partial(use, present)))
            offers.append((tr("Pick an adapter…"), lambda: self.pick(tr("Pick an adapter"), "Python (*.py)", use)))
        starter = partial(self.pick, tr("Write a starter adapter"), "Python (*.py)", write, "adapter.py")
        return [*offers, (tr("Write a starter…"), starter)]

    # Saved runs and trained models

    def choose_run(self) -> None:
        self.pick(tr("Open a run"), f"{tr('Saved runs')} (*{SUFFIX});;{tr('All files')} (*)", self.open_run)

    def open_run(self, path: Path) -> None:
        window, session = self._window, self._session
        known = [*window.preferences.recent, *map(str, kept_models())]

        def work() -> Generator[None, None, tuple[Opened, Run, str]]:
            opened = open_run(path)
            return opened, *(yield from made_live(opened.run, session.checkpoints, known))

        def done(result: tuple[Opened, Run, str]) -> None:
            opened, run, note = result
            shown = Shown.read(opened.shown)
            session.display = shown.display or session.display
            session.open_run(run, step=opened.step, tip=opened.tip, heads=shown.heads)
            if shown.revealed and session.scene:
                session.show(replace(session.scene, revealed=True))
            window.show_as(shown)
            if note:
                window.notice.post("hint", note)

        session.worker.submit("open", work, done, self.report)

    def choose_run_file(self) -> None:
        self._window.transport.set_playing(False)
        self.pick(tr("Save the run"), tr("Saved runs") + f" (*{SUFFIX})", self.save_run, save_as="run" + SUFFIX)

    def save_run(self, path: Path) -> None:
        if not self._session.scene:
            return
        finishing, shown = self._session.finishing(), msgspec.to_builtins(self._window.shown())

        def work() -> Generator[object, None, int]:
            scene = yield from finishing
            return (yield from saving(scene.run, path, scene.hypothesis.tip, scene.index + 1, shown))

        def done(left_out: int) -> None:
            self.confirm(path)
            if left_out:
                text = tr("Saved {path}. The heatmaps of {count:,} steps didn't fit, and will need the checkpoint.")
                self._window.notice.post("hint", text.format(path=path, count=left_out))

        self._window.outbox.send(_saving(path), in_worker(self._session.worker, work), done, self.report)

    def save_training(self, folder: Path, replace_existing: bool = False) -> None:
        window = self._window

        def failed(error: Exception) -> None:
            if isinstance(error, OccupiedError):
                text = tr("{folder} already holds a checkpoint.").format(folder=folder)
                window.notice.post("error", text, [(tr("Replace it"), partial(self.save_training, folder, True))])
            else:
                self.report(error)

        def saved(_: Path) -> None:
            window.preferences.add_recent(str(folder))
            self.confirm(folder)

        if window.training.previews:
            window.notice.dismiss()
            window.outbox.send(_saving(folder), window.training.saving(folder, replace_existing), saved, failed)

    # Figures

    def take_away(self, subject: QWidget, to_clipboard: bool) -> None:
        window = self._window
        window.transport.set_playing(False)
        size = subject.size() if subject is window else QSize(1600, 1000)

        def copied(image: Any) -> None:
            QApplication.clipboard().setImage(image)
            window.notice.post("note", tr("Copied to the clipboard."))

        def choose_file(kind: str, size: QSize) -> None:
            suffix = kind[-4:]
            then = partial(self.export, subject, size=size, every_step=kind.startswith("steps"))
            self.pick(tr("Export"), f"{suffix[1:].upper()} (*{suffix})", then, "attnscope" + suffix, FORMATS)

        if to_clipboard:
            self._send_frozen(tr("Copying…"), subject, partial(picture, size=size), copied)
        else:
            what = subject.title() if isinstance(subject, View) else tr("the window")
            dialogs.ask_export(window, window.look, what, size, choose_file)

    def export(self, subject: QWidget, path: Path, size: QSize, every_step: bool = False) -> None:
        draw = partial(export, path=path, size=size, every_step=every_step)
        self._send_frozen(_saving(path), subject, draw, lambda _: self.confirm(path))

    def _send_frozen(
        self,
        title: str,
        subject: QWidget,
        draw: Callable[[QWidget, SceneFeed], Delivery[Any]],
        done: Callable[[Any], Any],
    ) -> None:
        """Draws from a copy of the window that nobody sees, so the user can go on in the real one."""

        def delivery() -> Delivery[Any]:
            with self._window.replica(subject) as (twin, session):
                feed = twin.feed if isinstance(twin, View) else session
                if feed is session and session.scene and not session.scene.run.done:
                    session.show((yield from in_worker(session.worker, session.finishing)))
                return (yield from draw(twin, feed))

        self._window.outbox.send(title, delivery(), done, self.report, cancellable=True)

    # Files

    def confirm(self, path: Path) -> None:
        if self._window.notice.kind != "error":  # another's failure matters more
            self._window.notice.post("note", tr("Saved {path}.").format(path=path))

    def pick(
        self,
        title: str,
        files: str | None,
        then: Callable[[Path], Any],
        save_as: str = "",
        suffixes: tuple[str, ...] = (),
    ) -> QFileDialog:
        """A file dialog; with no `files`, for a folder. A name without one of `suffixes` gets that of `save_as`."""
        window, suffix = self._window, Path(save_as).suffix
        dialog = QFileDialog(window, title, "", files or "")
        if save_as:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(suffix)
            dialog.selectFile(save_as)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile if files else QFileDialog.FileMode.Directory)

        def use(path: Path) -> None:
            try:
                then(path)
            except AttnscopeError as error:
                self.report(error)

        def selected(name: str) -> None:
            if not suffix or Path(name).suffix.lower() in (suffix, *suffixes):
                use(Path(name))
            elif (path := Path(name + suffix)).exists():  # to Qt "lecture 3.1" has one, so it hasn't asked about this
                question = label(tr("{name} already exists.").format(name=path.name))
                dialogs.ask(window, window.look, title, [question], tr("Replace it"), partial(use, path))
            else:
                use(path)

        dialog.fileSelected.connect(selected)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog


def _saving(path: Path) -> str:
    return tr("Saving {name}…").format(name=path.name)
