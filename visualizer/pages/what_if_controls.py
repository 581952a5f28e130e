"""The switches of the What if topic."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.settings import MISTAKES
from ...model.decoding.what_if import inapplicable
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.session import Session
from ..state.scene import Scene
from ..style import wording
from ..widgets.controls import Picker, escaped, field, label
from ..widgets.layouts import column, panel, row, wide
from .card import Follower


class WhatIfControls(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.mistakes = {key: QCheckBox(tr(name)) for key, name in MISTAKES.items()}
        for key, box in self.mistakes.items():
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(lambda on, key=key: session.set_options(mistake=key if on else None))
        self.heads = Picker(tr("Switch off heads"), self._fill_heads, "small")
        self.hidden = Picker(tr("Hide a source token"), self._fill_tokens, "small")
        self.token = field(tr("The next token"), self._take, tr("Type any token, and press Enter"))
        body = column(
            label(tr("Take something away"), "title"),
            row(self.heads, self.hidden, None),
            label(tr("Choose this step's token"), "title"),
            self.token,
            label(tr("Make a classic mistake"), "title"),
            column(*self.mistakes.values(), spacing=0),
            label(
                tr("This breaks a model that was trained soundly. To train one broken, use the Train page."),
                "muted",
                wrap=True,
            ),
            None,
            spacing=12,
            margins=(12, 9, 10, 10),
        )
        self.setLayout(row(panel(body, "card")))
        wide(self, 366)
        session.settled.connect(self._follow)
        session.branched.connect(self.token.clear)

    def refresh(self, scene: Scene) -> None:
        checkpoint = scene.run.checkpoint
        for key, box in self.mistakes.items():
            reason = inapplicable(checkpoint.model, key)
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
                        partial(self._session.toggle_head, head),
                    )

    def _fill_tokens(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            for position, token in enumerate(scene.run.source.labels):
                _add_switch(
                    menu,
                    escaped(token),
                    position in scene.run.settings.hide,
                    partial(self._session.toggle_hidden, position),
                )

    def _take(self, text: str) -> None:
        if not (text and (scene := self.feed.scene)):
            return
        session, vocabulary = self._session, scene.run.checkpoint.vocabulary

        def find() -> int:
            tokens = vocabulary.tokens_for(text)
            if tokens and vocabulary.label(tokens[0]).removeprefix("·") in (
                text.strip() or "␣",
                text.strip()[1:] * text.startswith("·"),
            ):
                return tokens[0]
            message = tr("“{text}” is not one token of this model.").format(text=text[:60])
            if tokens:
                message += " " + tr("These begin with it: {list}").format(
                    list=" ".join(map(vocabulary.label, tokens[:8]))
                )
            elif scene.run.checkpoint.traits.engine:
                message += " " + tr("It is spelled: {list}").format(list=" ".join(vocabulary.encode(text[:60]).labels))
            raise AttnscopeError(message)

        def take(token: int) -> None:
            if session.scene and session.scene.run is scene.run:
                session.take(token, scene.step)

        self.feed.worker.submit("token", find, take, self.feed.failed.emit)


def _add_switch(menu: QMenu, text: str, on: bool, toggle: partial[None]) -> None:
    action = menu.addAction(text, toggle)
    action.setCheckable(True)
    action.setChecked(on)
