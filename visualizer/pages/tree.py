"""The Search tree page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..state.scene import Scene
from ..views.decode.endings import EndingsView
from ..views.decode.next_token import NextTokenView
from ..views.decode.tree import TreeView
from ..widgets.layouts import column, row
from .card import Card
from .page import Page
from .scene_controls import Follower
from .services import Services


class _WholeTree(Follower):
    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.box = QCheckBox(tr("Show later steps too"))
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda on: feed.set_display(whole_tree=on))
        self.setLayout(row(self.box, margins=(0, 0, 8, 0)))

    def refresh(self, scene: Scene) -> None:
        self.box.setChecked(scene.display.whole_tree)


class TreePage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        tree = self.add("tree", Card(TreeView(session.feed), links=[_WholeTree(session.feed)]))
        endings = self.add("endings", Card(EndingsView(session.feed)))
        candidates = self.add("candidates", Card(NextTokenView(session.feed)))
        self.setLayout(column((tree, 68), (row((endings, 3), (candidates, 1)), 32)))
