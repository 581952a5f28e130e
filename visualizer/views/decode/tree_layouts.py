"""A run's tree is laid out once for each time that it grows."""

from PySide6.QtCore import QObject

from ....model.analysis.hypothesis.tree import Tree, lay_out, size_of
from ...control.feed import SceneFeed
from ...state.readiness import require_revealed
from ...state.scene import Scene


class TreeLayouts(QObject):
    """The latest layout, which stays good until the run grows."""

    def __init__(self, feed: SceneFeed, parent: QObject) -> None:
        super().__init__(parent)
        self._feed = feed
        feed.changed.connect(self._let_go)
        self._of: tuple[object, ...] = ()
        self._tree: Tree | None = None

    def _let_go(self) -> None:
        """A hidden page must not keep an old model alive."""
        if self._of and not (self._feed.scene and self._feed.scene.run is self._of[0]):
            self._of, self._tree = (), None

    def get(self, scene: Scene) -> Tree:
        require_revealed(scene)
        now = scene.run, size_of(scene.run), scene.run.searches[0].best, scene.run.done
        if self._tree is None or now != self._of:
            self._of, self._tree = now, lay_out(scene.run)
        return self._tree
