"""The views that can be named: by `attnscope figure --view`, by a lesson card, and on the projector."""

from collections.abc import Callable

from .plots.arithmetic import ArithmeticView
from .plots.cache import CacheView
from .plots.effect import EffectView
from .plots.forcing import ForcingView, MasksView
from .plots.grid import GridView
from .plots.heatmap import HeatmapView
from .plots.next_token import NextTokenView
from .plots.overview import OverviewView
from .plots.step_tables import LensView, StepTableView
from .plots.timeline import TimelineView
from .plots.tree import TreeView
from .plots.view import View
from .plots.walk import WalkView
from .plots.work import CachedMatricesView, WorkView
from .session import Session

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
