"""What the projector can show: any view, or a few that belong together."""

from collections.abc import Callable
from importlib import import_module

from ...model.support.language import mark
from ..control.workspace import Workspace
from ..views.compare import DistributionsView, MapsView, OutputsView
from ..views.decode.endings import EndingsView
from ..views.decode.ribbon import RibbonView
from ..views.registry import VIEWS, make_view
from ..views.training import LossView, SamplesView, TrainingMapView
from ..views.view import View
from ..views.why.patching import PatchingView

# The screens that are more than the view of their name.
TOGETHER = {
    "next": (mark("Sentence and next token"), ("ribbon", "next")),
    "both": (mark("Both attentions"), ("self", "cross")),
    "compare": (mark("Compare two runs"), ("outputs", "maps")),
    "train": (mark("Live training"), ("loss", "samples")),
    "train maps": (mark("Live training's attention"), ("training self", "training cross")),
}
OF_INSPECTION = {
    "heads": ("survey", "HeadMapView"),
    "table": ("survey", "HeadTableView"),
    "showcase": ("survey", "ShowcaseView"),
    "findings": ("health", "FindingsView"),
    "glance": ("health", "GlanceView"),
    "worst": ("health", "WorstView"),
}
SCREENS = (*dict.fromkeys([*VIEWS, "endings", *TOGETHER, "distributions", "patching", *OF_INSPECTION]),)
KEYS = dict(
    zip(
        "O1234567890",
        ["model", "next", "self", "cross", "both", "cache", "tree", "inside", "all-cross", "encoder", "lens"],
    )
)


def views_of(screen: str) -> tuple[str, ...]:
    return TOGETHER[screen][1] if screen in TOGETHER else (screen,)


def make_presented(name: str, work: Workspace) -> View:
    feed, live, compared = work.session.feed, work.training, work.comparer.compared
    if name in OF_INSPECTION:
        topic, kind = OF_INSPECTION[name]
        return getattr(import_module(f"..views.heads.{topic}", __package__), kind)(feed, work.inspection)
    makers: dict[str, Callable[[], View]] = {
        "ribbon": lambda: RibbonView(feed),
        "endings": lambda: EndingsView(feed),
        "outputs": lambda: OutputsView(feed, compared),
        "maps": lambda: MapsView(feed, compared),
        "distributions": lambda: DistributionsView(feed, compared),
        "patching": lambda: PatchingView(feed, work.comparer.patched),
        "loss": lambda: LossView(live.feed, live),
        "samples": lambda: SamplesView(live.feed, live),
        "training self": lambda: TrainingMapView(live.feed, "self"),
        "training cross": lambda: TrainingMapView(live.feed, "cross"),
    }
    return makers[name]() if name in makers else make_view(name, feed)
