"""The Search tree page."""

from ..views.decode.endings import EndingsView
from ..views.decode.next_token import NextTokenView
from ..views.decode.tree import TreeView
from ..widgets.layouts import column, row
from .card import Card
from .page import Page
from .services import Services


class TreePage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        tree = self.add("tree", Card(TreeView(session.feed)))
        endings = self.add("endings", Card(EndingsView(session.feed)))
        candidates = self.add("candidates", Card(NextTokenView(session.feed)))
        self.setLayout(column((tree, 68), (row((endings, 3), (candidates, 1)), 32)))
