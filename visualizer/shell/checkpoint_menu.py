"""The ways to choose a checkpoint, for the user's own run or for the one that it is compared with."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from ...model.checkpoint.catalog import BUNDLED, PRESETS, split_snapshot
from ...model.loading import is_bare_weights, needs_adapter
from ...model.support.language import tr
from ..control.trust import is_code
from ..state.preferences import trained_folder
from ..state.scene import Request
from ..style import wording
from ..widgets.controls import add_choices, escaped
from . import dialogs

if TYPE_CHECKING:
    from .window import Window

SUGGESTED = ("google-t5/t5-small", "distilbert/distilgpt2")
WEIGHTS = "*.pt *.pth *.ckpt *.bin *.safetensors"
MOST_KEPT = 30
Choose = Callable[[str, str | None], object]  # a checkpoint, and its weights if it is an adapter


class CheckpointMenu:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def fill(self, menu: QMenu, current: Request, choose: Choose) -> None:
        window, pick, name = self._window, self._window.documents.pick, split_snapshot(current.checkpoint)[0]

        def plain(name: object) -> None:
            choose(str(name), None)

        def weights_for(adapter: str | Path) -> None:
            files = f"{tr('Weights files')} ({WEIGHTS});;{tr('All files')} (*)"
            pick(tr("Pick the weights"), files, lambda path: choose(str(adapter), str(path)))

        for names in (BUNDLED, PRESETS):
            add_choices(menu, [(each, f"{each}: {tr(text)}") for each, text in names.items()], name, plain)
            menu.addSeparator()
        others = dict.fromkeys([*window.preferences.recent, *SUGGESTED])
        add_choices(menu, [(each, each[-70:]) for each in others if each not in BUNDLED | PRESETS], name, plain)
        if kept := kept_models():
            add_choices(
                menu.addMenu(tr("Kept from the Train page")), [(str(each), each.name) for each in kept], name, plain
            )
        menu.addSeparator()
        for adapter in filter(is_code, dict.fromkeys([current.checkpoint, window.session.request.checkpoint])):
            text = tr("Other weights for {name}…").format(name=wording.checkpoint_name(adapter))
            menu.addAction(escaped(text), partial(weights_for, adapter))
        menu.addAction(tr("Open a folder…"), lambda: pick(tr("Open a checkpoint"), None, plain))
        files = f"{tr('Adapters and weights')} (*.py {WEIGHTS} *.json)"
        menu.addAction(tr("Open an adapter or weights…"), lambda: pick(tr("Open"), files, partial(self._open, choose)))
        menu.addAction(
            tr("Open an adapter with its weights…"), lambda: pick(tr("Pick an adapter"), "Python (*.py)", weights_for)
        )
        menu.addAction(tr("From Hugging Face…"), lambda: dialogs.ask_hub_id(window, window.look, plain))
        menu.addAction(tr("An untrained model of any size…"), lambda: dialogs.ask_untrained(window, window.look, plain))

    def _open(self, choose: Choose, path: Path) -> None:
        if is_bare_weights(path):
            self._window.documents.report(needs_adapter(path), choose)
        else:
            choose(str(path), None)


def kept_models() -> list[Path]:
    """The newest first."""
    configs = sorted(trained_folder().glob("[!.]*/config.json"), key=lambda path: -path.stat().st_mtime)
    return [path.parent for path in configs[:MOST_KEPT]]
