"""The switches of the What if topic."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QMenu

from ...model.analysis.hypothesis.maps import Head
from ...model.decoding.what_if import check_mistake
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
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
        self.heads = Picker(tr("Switch off heads"), self._fill_heads, "small")
        self.hidden = Picker(tr("Hide a source token"), self._fill_tokens, "small")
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
            reason = ""
            try:
                check_mistake(checkpoint.model, key)
            except AttnscopeError as error:
                reason = str(error)
            box.setChecked(key == scene.run.settings.mistake)
            box.setEnabled(not reason)
            box.setToolTip(reason)
        self.hidden.setEnabled("cross" in scene.heads and checkpoint.has_weights)
        self.heads.setEnabled(checkpoint.has_weights)
        self.token.setEnabled(checkpoint.has_weights)

    def _fill_heads(self, menu: QMenu) -> None:
        if not (scene := self.feed.scene):
            return
        for kind, (layers, heads) in scene.run.checkpoint.traits.heads.items():
            of_kind = menu.addMenu(tr(wording.KINDS[kind]))
            for layer in range(layers):
                of_layer = of_kind.addMenu(wording.layer_name(layer))
                for head in (Head(kind, layer, index) for index in (None, *range(heads))):
                    name = tr("all its heads") if head.head is None else wording.head_name(head.head)
                    _add_switch(
                        of_layer,
                        name,
                        head.is_among(*scene.run.settings.ablate),
                        partial(self.feed.asked.emit, ToggleHead(head)),
                    )

    def _fill_tokens(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            for position, token in enumerate(scene.run.source.labels):
                _add_switch(
                    menu,
                    escaped(token),
                    position in scene.run.settings.hide,
                    partial(self.feed.asked.emit, ToggleHidden(position)),
                )

    def _take(self, text: str) -> None:
        if text:
            self.feed.asked.emit(TakeTyped(text))


def _add_switch(menu: QMenu, text: str, on: bool, toggle: partial[None]) -> None:
    action = menu.addAction(text, toggle)
    action.setCheckable(True)
    action.setChecked(on)
