"""The Decode page: the sentence, both attentions, the next token and the cache."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from ...model.support.language import tr
from ...model.transformer.tap import Kind
from ..control.session import Session
from ..state.intents import ShowHead
from ..state.scene import Scene
from ..state.selection import grid_head
from ..style import wording
from ..views.decode.beams import BeamsView
from ..views.decode.cache import CacheView
from ..views.decode.grid import ARRANGEMENTS, GridView
from ..views.decode.heatmap import HeatmapView
from ..views.decode.next_token import NextTokenView
from ..views.decode.overview import OverviewView
from ..views.decode.ribbon import RibbonView
from ..views.decode.spread import SpreadView
from ..views.decode.timeline import TimelineView
from ..widgets.controls import Picker, add_choices, button
from ..widgets.layouts import column, panel, row
from .card import Card
from .output_line import OutputLine
from .page import Page
from .scene_controls import Follower, HeadPicker
from .services import Services
from .snapshot_controls import CurvePicker, SnapshotControls

KINDS: tuple[Kind, ...] = ("self", "cross", "encoder")
TOP_K_CHOICES = (3, 5, 6, 8, 10, 15, 20, 50, 100)
TWO_ROWS = 470  # units of height under the ribbon that two rows of cards need


class DecodePage(Page):
    choices = "enlarged", "timeline_wanted"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        self.ribbon, self.beams = RibbonView(session.feed), BeamsView(session.feed)
        self.output = OutputLine(session.feed)
        self.ribbon_card = panel(
            column(self.ribbon, self.beams, self.output, spacing=4, margins=(12, 7, 12, 3)), "card"
        )
        self.beams.hide()
        self.timeline_wanted = False
        self._shape: object = None
        self._series: object = None
        maps = [self._add_map(kind) for kind in KINDS]
        overviews = [self._add_overview(kind) for kind in KINDS]
        grid = self.add("grid", Card(GridView(session.feed), _GridControls(session)))
        self._top_k = Picker(tr("How many to list"), self._fill_top_k)
        next_token = self.add("next", Card(NextTokenView(session.feed), self._top_k))
        spread = self.add("spread", Card(SpreadView(session.feed)))
        cache, cache_beside = (self.add(name, Card(CacheView(session.feed))) for name in ("cache", "cache beside"))
        view = TimelineView(session.feed)
        self.timeline = self.add("timeline", Card(view, CurvePicker(services.work.scorer, services.files)))
        self.snapshots = SnapshotControls(session)
        self._timeline_row = row(self.snapshots, (self.timeline, 1))

        self._upper = row(
            *((each, 4) for each in (maps[0], maps[1], maps[2], grid, spread)),
            (column((next_token, 11), (cache_beside, 9)), 3),
        )
        self._lower = row(*((each, 4) for each in overviews), (cache, 3))
        self._upper.setStretch(1, 5)
        self._lower.setStretch(1, 5)
        self.setLayout(column(self.ribbon_card, (self._upper, 66), (self._lower, 34), (self._timeline_row, 44)))
        session.feed.changed.connect(self._follow)
        for view in (self.ribbon, self.beams):
            view.height_changed.connect(self.arrange)
        self.arrange()
        self._follow()

    def _add_map(self, kind: Kind) -> Card:
        picker = HeadPicker(self.session.feed, lambda scene: scene.heads.get(kind))
        links = [button(tr("all heads"), partial(self.enlarge, f"all-{kind}"), "quiet")]
        if kind == "cross":
            links.append(button(tr("encoder"), partial(self.enlarge, "encoder"), "quiet", tr("Encoder self-attention")))
        links.append(button(tr("grid"), partial(self._open_grid, kind), "quiet", tr("Several maps side by side")))
        return self.add(kind, Card(HeatmapView(self.session.feed, kind), picker, links=links, subtitle=False))

    def _add_overview(self, kind: Kind) -> Card:
        view = OverviewView(self.session.feed, kind)
        view.asked.connect(lambda intent: isinstance(intent, ShowHead) and self.enlarged and self.enlarge(kind))
        return self.add(f"all-{kind}", Card(view))

    def _open_grid(self, kind: Kind) -> None:
        self.session.feed.set_display(grid_kind=kind)
        self.enlarge("grid")

    def _fill_top_k(self, menu: QMenu) -> None:
        choices = [(k, tr("top {k}").format(k=k)) for k in TOP_K_CHOICES]
        add_choices(menu, choices, self.session.feed.display.top_k, lambda k: self.session.feed.set_display(top_k=k))

    def toggle_timeline(self) -> None:
        self.timeline_wanted = not self.timeline_wanted
        self.enlarge(None)

    def bring(self, name: str) -> None:
        self.timeline_wanted = name == "timeline"
        super().bring("cache beside" if name == "cache" and "cache beside" in self.usual_cards() else name)

    def usual_cards(self) -> list[str]:
        scene = self.session.scene
        kinds = ["self", "cross"] if not scene or "cross" in scene.heads else ["self"]
        if self._shows_timeline():
            return [*kinds, "next", "timeline"]
        if (
            self.height() / self.ribbon.look.scale - self.ribbon_card.sizeHint().height() / self.ribbon.look.scale
            < TWO_ROWS
        ):
            return [*kinds, "next", "cache beside"]
        return [*kinds, "next", *(f"all-{kind}" for kind in kinds), "cache"]

    def _shows_timeline(self) -> bool:
        timeline = self.session.scene and self.session.scene.run.checkpoint.timeline
        if not (timeline and timeline.snapshots):
            return False
        return self.timeline_wanted or timeline.current < len(timeline.snapshots) - 1

    def arrange(self) -> None:
        self.snapshots.setVisible(self.enlarged == "timeline" if self.enlarged else self._shows_timeline())
        super().arrange()
        for layout in (self._upper, self._lower):  # a map that stands alone takes the other's room too
            layout.setStretch(0, 9 if self.cards["cross"].isHidden() else 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def _follow(self) -> None:
        if not (scene := self.session.scene):
            return
        self._top_k.say(tr("top {k}").format(k=scene.display.top_k))
        forks = scene.run.settings.strategy == "beam" and scene.run.settings.target is None
        forks |= len(scene.run.searches) > 1
        timeline = scene.run.checkpoint.timeline
        if (series := timeline.snapshots[:1]) != self._series:  # whoever opens a folder of epochs has come for them
            self._series = series
            self.timeline_wanted |= any(each.file for each in series)
        shape = scene.run.checkpoint.traits, self._shows_timeline(), forks
        if shape != self._shape:
            self._shape = shape
            self.timeline_wanted |= shape[1]  # so that the slider stays under the hand when it reaches the end
            self.beams.setVisible(shape[2])
            alone = scene.run.checkpoint.traits.decoder_only
            self.cards["self"].note = (
                tr("no cross-attention: with no encoder, the prompt is read here too") if alone else ""
            )
            self.cards["self"].refresh()
            self.arrange()


class _GridControls(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self._session = session
        self._arrangement, self._kind = (
            Picker(tr("Which maps"), self._fill_arrangements),
            Picker(tr("Kind"), self._fill_kinds),
        )
        self._pin = button("", self._toggle_pin, "quiet", tr("Collect any maps, to see them side by side"))
        self.setLayout(row(self._arrangement, self._kind, HeadPicker(session.feed, grid_head), self._pin, spacing=0))

    def refresh(self, scene: Scene) -> None:
        base = grid_head(scene)
        self._arrangement.say(tr(ARRANGEMENTS[scene.display.grid]))
        self._kind.say(tr(wording.KINDS[base.kind]))
        self._pin.setText(tr("unpin this map") if base in scene.display.pinned else tr("pin this map"))

    def _fill_arrangements(self, menu: QMenu) -> None:
        session, choices = self._session, [(key, tr(text)) for key, text in ARRANGEMENTS.items()]
        add_choices(menu, choices, session.feed.display.grid, lambda grid: session.feed.set_display(grid=grid))

    def _fill_kinds(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            choices = [(kind, tr(wording.KINDS[kind])) for kind in KINDS if kind in scene.heads]
            add_choices(
                menu, choices, scene.display.grid_kind, lambda kind: self._session.feed.set_display(grid_kind=kind)
            )

    def _toggle_pin(self) -> None:
        if scene := self.feed.scene:
            base, pinned = grid_head(scene), scene.display.pinned
            pinned = tuple(each for each in pinned if each != base) if base in pinned else (*pinned, base)
            self._session.feed.set_display(grid="pinned", pinned=pinned)
