"""The switches of the What if topic."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QMenu

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.settings import WHAT_IFS
from ...model.decoding.what_if import check_mistake
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..control.session import Session
from ..state.intents import TakeTyped, ToggleHead, ToggleHidden
from ..state.scene import Scene
from ..style import wording
from ..style.models import MISTAKE_NAMES
from ..widgets.controls import Picker, escaped, field, label
from ..widgets.layouts import column, panel, row, wide
from .scene_controls import Follower


class WhatIfControls(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self.mistakes = {key: QCheckBox(tr(name)) for key, name in MISTAKE_NAMES.items()}
        for key, box in self.mistakes.items():
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(lambda on, key=key: session.set_options(mistake=key if on else None))
        self.heads = Picker(tr("Switch off heads"), partial(_fill_heads, self.feed), "small")
        self.hidden = Picker(tr("Hide a source token"), partial(_fill_tokens, self.feed), "small")
        self.token = field(tr("The next token"), self._take, tr("Type any token, and press Enter"))
        note = tr("This breaks a model that was trained soundly. To train one broken, use the Train page.")
        self._note = label(note, "muted", wrap=True)
        body = column(
            label(tr("Take something away"), "title"),
            row(self.heads, self.hidden, None),
            label(tr("Choose this step's token"), "title"),
            self.token,
            label(tr("Make a classic mistake"), "title"),
            column(*self.mistakes.values(), spacing=0),
            self._note,
            None,
            spacing=8,
            margins=(12, 9, 10, 10),
        )
        self.setLayout(row(panel(body, "card")))
        wide(self, 366)
        session.runs.settled.connect(self._follow)
        session.runs.branched.connect(self.token.clear)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._note.setVisible(self.height() > 1.12 * self.width())  # under a lesson's card there is no room for it

    def refresh(self, scene: Scene) -> None:
        checkpoint = scene.run.checkpoint
        for key, box in self.mistakes.items():
            reason = _why_not(scene, key)
            box.setChecked(key == scene.run.settings.mistake)
            box.setEnabled(not reason)
            box.setToolTip(reason)
        self.hidden.setEnabled("cross" in scene.heads and checkpoint.has_weights)
        self.heads.setEnabled(checkpoint.has_weights)
        self.token.setEnabled(checkpoint.has_weights)

    def _take(self, text: str) -> None:
        if text:
            self.feed.asked.emit(TakeTyped(text))


def fill_what_ifs(session: Session, menu: QMenu) -> None:
    """All of them in one menu."""
    if not (scene := session.scene):
        return
    settings = scene.run.settings
    _fill_heads(session.feed, menu.addMenu(tr("Switch off heads")))
    if "cross" in scene.heads:
        _fill_tokens(session.feed, menu.addMenu(tr("Hide a source token")))
    _add_switch(menu, tr("No cache"), settings.no_cache, partial(session.set_options, no_cache=not settings.no_cache))
    menu.addSeparator()
    for key, name in MISTAKE_NAMES.items():
        if not _why_not(scene, key):
            on = key == settings.mistake
            _add_switch(menu, tr(name), on, partial(session.set_options, mistake=None if on else key))
    menu.addSeparator()
    menu.addAction(tr("Undo them all"), partial(session.set_options, **WHAT_IFS, target=None, no_cache=False))


def _why_not(scene: Scene, mistake: str) -> str:
    try:
        check_mistake(scene.run.checkpoint.model, mistake)
    except AttnscopeError as error:
        return str(error)
    return ""


def _fill_heads(feed: SceneFeed, menu: QMenu) -> None:
    if not (scene := feed.scene):
        return
    for kind, (layers, heads) in scene.run.checkpoint.traits.heads.items():
        of_kind = menu.addMenu(tr(wording.KINDS[kind]))
        for layer in range(layers):
            of_layer = of_kind.addMenu(wording.layer_name(layer))
            for head in (Head(kind, layer, index) for index in (None, *range(heads))):
                name = tr("all its heads") if head.head is None else wording.head_name(head.head)
                off = head.is_among(*scene.run.settings.ablate)
                _add_switch(of_layer, name, off, partial(feed.asked.emit, ToggleHead(head)))


def _fill_tokens(feed: SceneFeed, menu: QMenu) -> None:
    if scene := feed.scene:
        for position, token in enumerate(scene.run.source.labels):
            hidden = position in scene.run.settings.hide
            _add_switch(menu, escaped(token), hidden, partial(feed.asked.emit, ToggleHidden(position)))


def _add_switch(menu: QMenu, text: str, on: bool, toggle: partial[None]) -> None:
    action = menu.addAction(text, toggle)
    action.setCheckable(True)
    action.setChecked(on)
