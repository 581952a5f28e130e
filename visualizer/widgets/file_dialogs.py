"""Asking for a file or a folder, without stopping the event loop's other work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..style.theme import Look
from .controls import label
from .dialog import ask


@dataclass(frozen=True)
class FileDialogs:
    parent: QWidget
    look: Callable[[], Look]
    report: Callable[[AttnscopeError], object]

    def pick(
        self,
        title: str,
        files: str | None,
        then: Callable[[Path], Any],
        save_as: str = "",
        suffixes: tuple[str, ...] = (),
    ) -> QFileDialog:
        """With no `files`, a folder. A name without one of `suffixes` gets that of `save_as`."""
        dialog, suffix = QFileDialog(self.parent, title, "", files or ""), Path(save_as).suffix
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
                ask(self.parent, self.look(), title, [question], tr("Replace it"), partial(use, path))
            else:
                use(path)

        dialog.fileSelected.connect(selected)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog
