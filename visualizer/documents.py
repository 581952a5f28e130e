"""Everything that the window opens and saves: checkpoints, adapters, runs and figures."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from ..model.catalog import BUNDLED, PRESETS, split_stage
from ..model.errors import AttnscopeError, NeedsAdapterError
from ..model.files import write_atomically
from ..model.language import tr
from ..model.probe.starters import starter_for_hub, starter_for_weights
from ..model.run import Choice, Run
from ..model.saved_run import SUFFIX, open_run, revive, save_run
from . import dialogs
from .export import Export, export, image_of
from .notices import Action
from .plots.view import View
from .state import Request
from .trust import is_code, opens_unasked
from .widgets import add_choices

if TYPE_CHECKING:
    from .window import Window

SUGGESTED = ("google-t5/t5-small", "distilbert/distilgpt2")
Choose = Callable[[str, str | None], object]  # a checkpoint, and its weights if it is an adapter


class Documents(QObject):
    lesson_opened = Signal(object)  # its path

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._export: Export | None = None
        self._pump = QTimer(self, interval=1)
        self._pump.timeout.connect(self._advance_export)
        self._share = 0.0

    # Checkpoints

    def fill_checkpoints(self, menu: QMenu, current: str | None = None, choose: Choose | None = None) -> None:
        window, chosen = self._window, choose or self._session.set_checkpoint
        current = split_stage(current or self._session.request.checkpoint)[0]
        others = [
            name for name in dict.fromkeys([*window.preferences.recent, *SUGGESTED]) if name not in BUNDLED | PRESETS
        ]
        for group in ([(name, f"{name}: {tr(text)}") for name, text in names.items()] for names in (BUNDLED, PRESETS)):
            add_choices(menu, group, current, lambda name: chosen(name, None))
            menu.addSeparator()
        add_choices(menu, [(name, name[-70:]) for name in others], current, lambda name: chosen(name, None))
        menu.addSeparator()
        menu.addAction(
            tr("Open a folder…"), lambda: self.pick(tr("Open a checkpoint"), None, lambda path: chosen(str(path), None))
        )
        files = tr("Adapters and weights") + " (*.py *.pt *.pth *.ckpt *.safetensors *.json)"
        menu.addAction(
            tr("Open an adapter or weights…"),
            lambda: self.pick(tr("Open"), files, lambda path: chosen(str(path), None)),
        )
        menu.addAction(
            tr("From Hugging Face…"), lambda: dialogs.ask_hub_id(window, window.look, lambda name: chosen(name, None))
        )
        menu.addAction(
            tr("An untrained model of any size…"),
            lambda: dialogs.ask_untrained(window, window.look, lambda name: chosen(name, None)),
        )
        if choose is None:
            menu.addAction(tr("Reload"), self._session.reload)

    def open_path(self, path: Path) -> None:
        """Whatever the user dropped on the window."""
        if path.suffix.lower() == SUFFIX:
            self.open_run(path)
        elif path.suffix.lower() == ".toml":
            self.lesson_opened.emit(path)
        else:
            self._session.set_checkpoint(str(path))

    def report(self, error: BaseException) -> None:
        """Tell the user, and offer a way on where there is one."""
        offers: list[Action] = []
        if isinstance(error, torch.OutOfMemoryError) or "MPS backend out of memory" in str(error):
            error = AttnscopeError(tr("The GPU ran out of memory."))
            offers = [(tr("Continue on the CPU"), self._session.continue_on_cpu)]
        elif isinstance(error, NeedsAdapterError):
            use = partial(self._use_adapter, error.weights)
            offers = [(tr("Pick an adapter…"), lambda: self.pick(tr("Pick an adapter"), "Python (*.py)", use))] * bool(
                error.weights
            )
            offers.append((tr("Write a starter…"), partial(self._offer_starter, error)))
        elif (refused := self._session.refused) and is_code(refused.request.checkpoint):
            offers = [(tr("Reload"), self._session.retry)]
        self._window.notice.report(error, offers)

    def _use_adapter(self, weights: str | None, adapter: Path) -> None:
        self._session.set_checkpoint(str(adapter), weights)

    def _offer_starter(self, error: NeedsAdapterError) -> None:
        def write(path: Path) -> None:
            source = starter_for_weights(error.weights) if error.weights else starter_for_hub(error.hub_model or "")
            write_atomically(path, source.encode())
            text = tr("Wrote {path}. Read it, fill in what it asks for, and then open it.").format(path=path)
            self._window.notice.post("hint", text, [(tr("Open it"), partial(self._use_adapter, error.weights, path))])

        self.pick(tr("Write a starter adapter"), "Python (*.py)", write, save_as="adapter.py")

    # Saved runs

    def choose_run(self) -> None:
        self.pick(tr("Open a run"), tr("Saved runs") + f" (*{SUFFIX})", self.open_run)

    def open_run(self, path: Path) -> None:
        shelf = self._session.shelf

        def work() -> tuple[Run, Choice, int, str]:
            run, tip, step = open_run(path)
            name, live = run.checkpoint.name, None
            request = Request(str(Path(name).expanduser()) if name.startswith(("~/", "~\\")) else name)
            note = tr("The checkpoint {name} is not at hand, so the views that need its weights are unavailable.")
            with suppress(AttnscopeError):
                present = shelf.named(request.checkpoint)
                if not (present and present.has_weights) and opens_unasked(request.checkpoint):
                    present = shelf.get(request)
                if present and present.has_weights:
                    live = revive(run, present)
                    note = tr(
                        "The checkpoint {name} here is not the one that made this run, so the run is shown without it."
                    )
            return live or run, tip, step, "" if live else note.format(name=name)

        def done(opened: tuple[Run, Choice, int, str]) -> None:
            run, tip, step, note = opened
            self._session.open_run(run, step=step, tip=tip)
            if note:
                self._window.notice.post("hint", note)

        self._session.worker.submit("open", work, done, self.report)

    def choose_run_file(self) -> None:
        self.pick(tr("Save the run"), tr("Saved runs") + f" (*{SUFFIX})", self.save_run, save_as="run" + SUFFIX)

    def save_run(self, path: Path) -> None:
        if scene := self._session.scene:
            work = partial(save_run, scene.run, path, scene.line.tip, scene.index + 1)
            self._session.worker.submit(f"save {path}", work, lambda _: self.confirm(path), self.report)

    # Figures

    def take_away(self, subject: QWidget, to_clipboard: bool) -> None:
        window = self._window
        size = subject.size() if subject is window else QSize(1600, 1000)
        if to_clipboard:
            QApplication.clipboard().setImage(image_of(subject, size))
            window.notice.post("note", tr("Copied to the clipboard."))
            return

        def choose_file(kind: str, size: QSize) -> None:
            suffix = kind[-4:]
            then = partial(self.export, subject, size=size, every_step=kind.startswith("steps"))
            self.pick(tr("Export"), f"{suffix[1:].upper()} (*{suffix})", then, save_as="attnscope" + suffix)

        dialogs.ask_export(
            window, window.look, subject.title() if isinstance(subject, View) else tr("the window"), size, choose_file
        )

    def export(self, subject: QWidget, path: Path, size: QSize, every_step: bool = False) -> None:
        self.cancel_export()
        stage = subject.stage if isinstance(subject, View) else self._session
        self._export, self._path, self._share = export(subject, stage, path, size, every_step=every_step), path, 0.0
        self._pump.start()

    def cancel_export(self) -> None:
        self._pump.stop()
        if self._export:
            self._export.close()
            self._window.notice.dismiss()
        self._export = None

    @property
    def exporting(self) -> bool:
        return self._export is not None

    def _advance_export(self) -> None:
        notice = self._window.notice
        notice.hide()  # it must not get into a picture of the window
        try:
            share = next(self._export or iter(()))
        except StopIteration:
            self.cancel_export()
            self.confirm(self._path)
        except Exception as error:
            self.cancel_export()
            self.report(error)
        else:
            self._share = max(self._share, share)
            notice.post("waiting", tr("Exporting…"), [(tr("Cancel"), self.cancel_export)], share=self._share)

    def confirm(self, path: Path) -> None:
        self._window.notice.post("note", tr("Saved {path}.").format(path=path))

    def confirm_checkpoint(self, folder: Path) -> None:
        self._window.preferences.add_recent(str(folder))
        self.confirm(folder)

    def pick(self, title: str, files: str | None, then: Callable[[Path], Any], save_as: str = "") -> QFileDialog:
        """A file dialog; with no `files`, for a folder."""
        dialog = QFileDialog(self._window, title, "", files or "")
        if save_as:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(save_as).suffix)
            dialog.selectFile(save_as)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile if files else QFileDialog.FileMode.Directory)

        def selected(path: str) -> None:
            try:
                then(Path(path))
            except AttnscopeError as error:
                self.report(error)

        dialog.fileSelected.connect(selected)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog
