"""The KV cache page: what it holds, what it saves, what limiting it does, and what it costs at scale."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from ...model.analysis.cache_scale import NumberType
from ...model.checkpoint.settings import CACHE_LIMITS
from ...model.support.language import mark, tr
from ..control.feed import SceneFeed
from ..control.session import Session
from ..state.scene import Scene
from ..state.selection import attention_shown
from ..views.cache.beams import BeamCacheView
from ..views.cache.contents import ContentsView
from ..views.cache.limit import LimitView
from ..views.cache.scale import FormulaView, ScaleView
from ..views.cache.work import CachedMatricesView, WorkView
from ..views.decode.heatmap import HeatmapView
from ..views.inside.effect import EffectView
from ..widgets.controls import NumberBox, Slider, button, label
from ..widgets.layouts import column, row, show_only, wide
from .card import Card
from .page import TopicPage
from .scene_controls import AttentionPicker, Follower, HeadPicker
from .services import Services

WINDOWS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 64, 128, 256, 0)
CONTEXTS, BATCHES = [2**power for power in range(7, 18)], [2**power for power in range(9)]
TOPICS = {
    "cache-contents": (mark("What is in it"), ["cache-contents"]),
    "work": (mark("What it saves"), ["work", "matrices"]),
    "cache-beams": (mark("With beams"), ["cache-beams"]),
    "cache-limit": (mark("If it is limited"), ["cache-limit", "limited self", "limited what-if"]),
    "cache-scale": (mark("At real scale"), ["cache-scale", "cache-formula"]),
}


class CachePage(TopicPage):
    TOPICS = TOPICS

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session, feed = self.session, self.session.feed
        self.cache_switch, self.limits, self.sizing = _CacheSwitch(session), LimitControls(session), Sizing(feed)
        layer = AttentionPicker(session, attention_shown, means=False, parts=("layer",))
        cards = {
            "cache-contents": Card(ContentsView(feed)),
            "work": Card(WorkView(feed), links=[self.cache_switch]),
            "matrices": Card(CachedMatricesView(feed), layer),
            "cache-beams": Card(BeamCacheView(feed)),
            "cache-scale": Card(ScaleView(feed)),
            "cache-formula": Card(FormulaView(feed)),
            "cache-limit": Card(LimitView(feed)),
            "limited what-if": Card(EffectView(feed)),
            "limited self": Card(
                HeatmapView(feed, "self"), HeadPicker(feed, lambda scene: scene.heads["self"]), subtitle=False
            ),
        }
        *plain, scale, formula, kept, effect, heatmap = (self.add(*each) for each in cards.items())
        limited = (column((kept, 1), (effect, 1)), 5), (heatmap, 4)
        body = row(*((each, 1) for each in plain), (scale, 2), (formula, 1), *limited)
        self.setLayout(column(row(self.topics, None), self.limits, self.sizing, (body, 1)))
        self.arrange()

    def arrange(self) -> None:
        controls = {"cache-limit": self.limits, "cache-scale": self.sizing}
        show_only(list(controls.values()), [each for topic, each in controls.items() if topic == self.topic])
        super().arrange()


class LimitControls(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self._gesture: object = None
        self.slider = wide(Slider(tr("Keep the last"), len(WINDOWS) - 1), 130)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(lambda index: session.set_options(self._gesture, cache_window=WINDOWS[index]))
        self.window_size, self.sinks = NumberBox(tr("Keep the last"), True), NumberBox(tr("and the first"), True)
        self.window_size.setToolTip(tr("0 keeps all"))
        self.window_size.entered.connect(lambda value: session.set_options(cache_window=value))
        self.sinks.entered.connect(lambda value: session.set_options(cache_sinks=value))
        self.restore = button(tr("Keep all"), partial(session.set_options, **CACHE_LIMITS), "small")
        self._unlimited = label(tr("all are kept"), "muted")
        parts = label(tr("Keep the last"), "title"), self.slider, self.window_size, label(tr("and the first"), "title")
        self.setLayout(row(*parts, self.sinks, self.restore, self._unlimited, None, spacing=8, margins=(4, 0, 0, 0)))
        session.runs.settled.connect(self._follow)

    def refresh(self, scene: Scene) -> None:
        settings = scene.run.settings
        stops = [each or 10**9 for each in WINDOWS]
        if not self.slider.isSliderDown():
            self.slider.show_value(
                min(range(len(stops)), key=lambda at: abs(stops[at] - (settings.cache_window or 10**9)))
            )
        self.window_size.show_value(settings.cache_window)
        self.sinks.show_value(settings.cache_sinks)
        self.sinks.setEnabled(bool(settings.cache_window))
        self._unlimited.setText(
            tr("the model has a window of its own") if scene.run.drops_positions else tr("all are kept")
        )
        show_only([self.restore, self._unlimited], [self.restore if settings.limits_cache else self._unlimited])


class Sizing(Follower):
    """The formula's context, batch and number type."""

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        names = {"context": tr("Context"), "batch": tr("Batch"), "number_type": tr("Numbers")}
        self._stops = {"context": CONTEXTS, "batch": BATCHES, "number_type": list(get_args(NumberType))}
        self.sliders = {key: Slider(name, len(self._stops[key]) - 1) for key, name in names.items()}
        self._values, parts = {key: wide(label(), 36 if key == "batch" else 62) for key in names}, []
        for key, slider in self.sliders.items():
            slider.valueChanged.connect(lambda index, key=key: feed.set_display(**{key: self._stops[key][index]}))
            parts += [label(names[key], "title"), (slider, len(self._stops[key])), self._values[key]]
        self.setLayout(row(*parts, spacing=8, margins=(4, 0, 0, 0)))

    def refresh(self, scene: Scene) -> None:
        for key, slider in self.sliders.items():
            value, stops = getattr(scene.display, key), self._stops[key]
            slider.show_value(stops.index(value) if value in stops else sum(each < value for each in stops[:-1]))
            self._values[key].setText(value if isinstance(value, str) else f"{value:,}")


class _CacheSwitch(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self.box = QCheckBox(tr("Decode with the cache"))
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda on: session.set_options(no_cache=not on))
        self.setLayout(row(self.box, margins=(0, 0, 8, 0)))

    def refresh(self, scene: Scene) -> None:
        self.box.setChecked(scene.run.cached)
        self.box.setEnabled(scene.run.cached or scene.run.settings.no_cache)
