"""The views that can be named: by `attnscope figure --view`, by a lesson card, and on the projector."""

from collections.abc import Callable

from ..control.session import Session
from .decode.cache import CacheView
from .decode.grid import GridView
from .decode.heatmap import HeatmapView
from .decode.next_token import NextTokenView
from .decode.overview import OverviewView
from .decode.timeline import TimelineView
from .decode.tree import TreeView
from .inside.arithmetic import ArithmeticView
from .inside.effect import EffectView
from .inside.forcing import ForcingView, MasksView
from .inside.step_tables import LensView, StepTableView
from .inside.walk import WalkView
from .inside.work import CachedMatricesView, WorkView
from .view import View

# The page that each is on, and how to make one.
VIEWS: dict[str, tuple[str, Callable[[Session], View]]] = {
    "self": ("decode", lambda session: HeatmapView(session, "self")),
    "cross": ("decode", lambda session: HeatmapView(session, "cross")),
    "encoder": ("decode", lambda session: HeatmapView(session, "encoder")),
    "all-self": ("decode", lambda session: OverviewView(session, "self")),
    "all-cross": ("decode", lambda session: OverviewView(session, "cross")),
    "all-encoder": ("decode", lambda session: OverviewView(session, "encoder")),
    "grid": ("decode", GridView),
    "next": ("decode", NextTokenView),
    "cache": ("decode", CacheView),
    "timeline": ("decode", TimelineView),
    "tree": ("tree", TreeView),
    "inside": ("inside", WalkView),
    "arithmetic": ("inside", ArithmeticView),
    "steps": ("inside", StepTableView),
    "lens": ("inside", LensView),
    "forcing": ("inside", ForcingView),
    "masks": ("inside", MasksView),
    "work": ("inside", WorkView),
    "matrices": ("inside", CachedMatricesView),
    "what-if": ("inside", EffectView),
}
