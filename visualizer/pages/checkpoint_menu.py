"""The ways to choose a checkpoint, for the user's own run or for the one that it is compared with."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from ...model.checkpoint.catalog import BARE_WEIGHTS, BUNDLED, PRESETS, split_snapshot
from ...model.formats.series import weight_series
from ...model.formats.trust import is_code, needs_download
from ...model.loading import is_bare_weights, needs_adapter
from ...model.support.language import tr
from ..control.folders import kept_models
from ..control.session import Session
from ..state.intents import FindAdapter
from ..state.preferences import Preferences
from ..state.request import Request
from ..style.models import DESCRIPTIONS, PRETRAINED, checkpoint_name
from ..widgets.controls import add_choices, escaped
from ..widgets.file_dialogs import FileDialogs
from .checkpoint_dialogs import ask_hub_id, ask_untrained

WEIGHTS = " ".join(f"*{suffix}" for suffix in BARE_WEIGHTS)
Choose = Callable[..., object]  # a checkpoint; its weights, if it is an adapter; and maybe a tokenizer


def _plainly(choose: Choose, name: object) -> None:
    choose(str(name), None)


def _offer(name: str) -> str:
    task, megabytes = PRETRAINED[name]
    text = tr("{name}: {task}, {size} MB to download") if needs_download(name) else tr("{name}: {task}, {size} MB")
    return text.format(name=checkpoint_name(name), task=tr(task), size=megabytes)


def _recent(name: str, weights: str | None) -> str:
    if not is_code(name):
        return name[-70:]
    text = tr("Run {adapter} on {weights}") if weights else tr("Run {adapter}")
    return text.format(adapter=name[-44:], weights="/".join(Path(weights or "").parts[-2:])[-36:])


class CheckpointMenu:
    def __init__(self, session: Session, preferences: Preferences, files: FileDialogs) -> None:
        self._session, self._preferences, self._files = session, preferences, files

    def fill_known(self, menu: QMenu, current: Request, choose: Choose) -> None:
        """Those that take no dialog."""
        name, plain = split_snapshot(current.checkpoint)[0], partial(_plainly, choose)
        for names in (BUNDLED, PRESETS):
            add_choices(menu, [(each, f"{each}: {tr(DESCRIPTIONS[each])}") for each in names], name, plain)
            menu.addSeparator()
        add_choices(menu, [(each, _offer(each)) for each in PRETRAINED], name, plain)
        menu.addSeparator()
        recent = [each for each in self._preferences.recent if each not in DESCRIPTIONS | PRETRAINED]
        given = {each: self._preferences.opened_with.get(each, (None, None)) for each in recent}
        choices = [(each, _recent(each, given[each][0])) for each in recent]
        add_choices(menu, choices, name, lambda each: choose(each, *given[each]))
        if kept := kept_models():
            add_choices(
                menu.addMenu(tr("Kept from the Train page")), [(str(each), each.name) for each in kept], name, plain
            )

    def fill(self, menu: QMenu, current: Request, choose: Choose) -> None:
        parent, look, pick, plain = self._files.parent, self._files.look(), self._files.pick, partial(_plainly, choose)

        def weights_for(adapter: str | Path) -> None:
            files = f"{tr('Weights files')} ({WEIGHTS});;{tr('All files')} (*)"
            pick(tr("Pick the weights"), files, lambda path: choose(str(adapter), str(path)))

        self.fill_known(menu, current, choose)
        menu.addSeparator()
        name, beside = split_snapshot(current.checkpoint)[0], Path(current.weights or "").parent
        if current.weights and Path(current.weights).is_file() and len(weight_series(beside)) > 1:
            text = tr("All the weights in {folder}, as a timeline").format(folder=beside.name)
            menu.addAction(escaped(text), partial(choose, name, str(beside)))
        for adapter in filter(is_code, dict.fromkeys([name, split_snapshot(self._session.runs.request.checkpoint)[0]])):
            text = tr("Other weights for {name}…").format(name=checkpoint_name(adapter))
            menu.addAction(escaped(text), partial(weights_for, adapter))
        menu.addAction(tr("Open a folder…"), lambda: pick(tr("Open a checkpoint"), None, partial(self._open, choose)))
        files = f"{tr('Adapters and weights')} (*.py {WEIGHTS} *.json)"
        menu.addAction(tr("Open an adapter or weights…"), lambda: pick(tr("Open"), files, partial(self._open, choose)))
        menu.addAction(
            tr("Open an adapter with its weights…"), lambda: pick(tr("Pick an adapter"), "Python (*.py)", weights_for)
        )
        menu.addAction(tr("From Hugging Face…"), lambda: ask_hub_id(parent, look, plain))
        menu.addAction(tr("An untrained model of any size…"), lambda: ask_untrained(parent, look, plain))

    def _open(self, choose: Choose, path: Path) -> None:
        if is_bare_weights(path):
            self._session.feed.asked.emit(FindAdapter(needs_adapter(path), choose))
        else:
            choose(str(path), None)
