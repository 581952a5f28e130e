"""The views that can be named: by `attnscope figure --view`, by a lesson card, and on the projector.

Importing this needs no Qt, so the command line can list them at once.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..control.feed import SceneFeed
    from .view import View


@dataclass(frozen=True)
class ViewEntry:
    page: str
    home: str  # its module in this folder, and its class
    kind: str | None = None  # of attention, for a class that can show each
    shows_heads: bool = True  # whether the chosen heads make a difference to it


VIEWS = {
    "self": ViewEntry("decode", "decode.heatmap:HeatmapView", "self"),
    "cross": ViewEntry("decode", "decode.heatmap:HeatmapView", "cross"),
    "encoder": ViewEntry("decode", "decode.heatmap:HeatmapView", "encoder"),
    "all-self": ViewEntry("decode", "decode.overview:OverviewView", "self"),
    "all-cross": ViewEntry("decode", "decode.overview:OverviewView", "cross"),
    "all-encoder": ViewEntry("decode", "decode.overview:OverviewView", "encoder"),
    "grid": ViewEntry("decode", "decode.grid:GridView"),
    "next": ViewEntry("decode", "decode.next_token:NextTokenView", shows_heads=False),
    "spread": ViewEntry("decode", "decode.spread:SpreadView", shows_heads=False),
    "cache": ViewEntry("decode", "decode.cache:CacheView", shows_heads=False),
    "timeline": ViewEntry("decode", "decode.timeline:TimelineView", shows_heads=False),
    "tree": ViewEntry("tree", "decode.tree:TreeView", shows_heads=False),
    "why": ViewEntry("why", "why.words:WhyView"),
    "why-map": ViewEntry("why", "why.maps:WhyMapView"),
    "why-parts": ViewEntry("why", "why.parts:PartsView", shows_heads=False),
    "cache-contents": ViewEntry("kv", "cache.contents:ContentsView"),
    "work": ViewEntry("kv", "cache.work:WorkView"),
    "matrices": ViewEntry("kv", "cache.work:CachedMatricesView"),
    "cache-beams": ViewEntry("kv", "cache.beams:BeamCacheView", shows_heads=False),
    "cache-limit": ViewEntry("kv", "cache.limit:LimitView", shows_heads=False),
    "cache-scale": ViewEntry("kv", "cache.scale:ScaleView", shows_heads=False),
    "cache-formula": ViewEntry("kv", "cache.scale:FormulaView", shows_heads=False),
    "model": ViewEntry("inside", "whole.model:ModelView", shows_heads=False),
    "tokens": ViewEntry("inside", "inside.inputs:TokensView", shows_heads=False),
    "positions": ViewEntry("inside", "inside.inputs:PositionsView", shows_heads=False),
    "inside": ViewEntry("inside", "inside.walk:WalkView"),
    "arithmetic": ViewEntry("inside", "inside.arithmetic:ArithmeticView"),
    "steps": ViewEntry("inside", "inside.step_tables:StepTableView"),
    "lens": ViewEntry("inside", "inside.step_tables:LensView", shows_heads=False),
    "forcing": ViewEntry("inside", "inside.forcing:ForcingView"),
    "masks": ViewEntry("inside", "inside.forcing:MasksView"),
    "what-if": ViewEntry("inside", "inside.effect:EffectView"),
}


def view_class(name: str) -> type[View]:
    module, _, kind = VIEWS[name].home.partition(":")
    return getattr(import_module(f".{module}", __package__), kind)


def make_view(name: str, feed: SceneFeed) -> View:
    return view_class(name)(feed, *filter(None, [VIEWS[name].kind]))
