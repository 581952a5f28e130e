"""The Search tree page."""

from ..card import Card
from ..plots.next_token import NextTokenView
from ..plots.tree import EndingsView, TreeView
from ..session import Session
from ..widgets import column, row
from .page import Page


class TreePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tree = self.add("tree", Card(TreeView(session)))
        endings = self.add("endings", Card(EndingsView(session)))
        candidates = self.add("candidates", Card(NextTokenView(session)))
        self.setLayout(column((tree, 68), (row((endings, 3), (candidates, 1)), 32)))
