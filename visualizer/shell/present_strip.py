"""The projector's controls, which appear on demand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.settings import OPTIONS
from ...model.support.language import tr
from ..lessons.lesson import in_language
from ..lessons.library import own_lessons
from ..pages.cache import LimitControls, Sizing
from ..pages.compare import SecondRunControls
from ..pages.scene_controls import Follower, HeadPicker, strategy_switch
from ..pages.services import Services
from ..pages.snapshot_controls import fill_snapshots
from ..pages.train import TrainingChoices
from ..pages.what_if_controls import fill_what_ifs
from ..pages.why import Question
from ..state.scene import Scene
from ..state.selection import head_in
from ..style.models import checkpoint_name
from ..style.snapshots import snapshot_name
from ..style.translation import current_language
from ..widgets.controls import NumberBox, Picker, add_choices, button, label
from ..widgets.layouts import column, panel, row
from .header import SentenceEdit
from .reading import ReadingControls


class PresentStrip(Follower):
    def __init__(self, services: Services, screen: Callable[[], str], fill_screens: Callable[[QMenu], object]) -> None:
        self._session = session = services.work.session
        super().__init__(session.feed)
        self._services, self._screen = services, screen
        self.model = Picker(tr("Checkpoint"), self._fill_models, "small")
        self.snapshot = Picker(tr("Snapshot"), self._fill_snapshots, "small")
        self.sentence, self.examples = SentenceEdit(session), Picker(tr("Examples"), self._fill_examples)
        self.reading = ReadingControls(session)
        self.strategy = strategy_switch("small")
        self.strategy.chosen.connect(lambda name: session.set_options(strategy=name))
        self.temperature = NumberBox(tr("Temperature"), False, OPTIONS["temperature"].step, 42)
        self.temperature.entered.connect(lambda value: session.set_options(strategy="sample", temperature=value))
        self.again = button("↺", self._draw_again, "small", tr("Draw again, with another seed"))
        self._sampling = panel(row(label(tr("Temperature"), "muted"), self.temperature, self.again, spacing=4))
        self.heads = HeadPicker(session.feed, lambda scene: head_in(screen(), scene))
        self.what_if = Picker(tr("What if"), partial(fill_what_ifs, session), "small")
        self.screens, self.lessons = (
            Picker(tr("View"), fill_screens, "small"),
            Picker(tr("Lessons"), self._fill_lessons, "small"),
        )
        self.second_run = SecondRunControls(services.work.comparer, services.checkpoints.fill_known)
        self.training = TrainingChoices(services.work.training)
        self.question = Question(session.feed)
        self.limits, self.sizing = LimitControls(session), Sizing(session.feed)
        close = button("✕", self.hide, "quiet", tr("Hide the controls (Esc)"))
        rows = (
            row(
                self.model,
                self.snapshot,
                self.reading,
                (self.sentence, 1),
                self.examples,
                self.lessons,
                close,
                spacing=5,
            ),
            row(self.screens, self.heads, self.what_if, None, self.strategy, self._sampling, spacing=5),
        )
        self.setLayout(
            row(
                panel(
                    column(
                        *rows,
                        self.second_run,
                        self.training,
                        self.question,
                        self.limits,
                        self.sizing,
                        spacing=5,
                        margins=(8, 6, 8, 6),
                    ),
                    "header",
                )
            )
        )
        session.runs.settled.connect(self._follow)
        self.hide()

    def refresh(self, scene: Scene) -> None:
        settings, timeline, request = scene.run.settings, scene.run.checkpoint.timeline, self._session.runs.request
        self.model.say(checkpoint_name(split_snapshot(request.checkpoint)[0], request.weights), 18)
        self.snapshot.setVisible(bool(timeline.snapshots))
        self.snapshot.say(snapshot_name(timeline) if timeline.snapshots else "", 18)
        self.strategy.choose(settings.strategy)
        self._sampling.setVisible(settings.strategy == "sample")
        self.temperature.show_value(settings.temperature)
        self.heads.refresh(scene)
        self.second_run.setVisible(self._screen() in ("compare", "distributions", "patching"))
        self.limits.setVisible(self._screen() == "cache-limit" or settings.limits_cache)
        self.sizing.setVisible(self._screen() in ("cache-scale", "cache-formula"))
        self.question.setVisible(self._screen().startswith("why"))
        self.training.setVisible(self._screen().startswith("train"))

    def _draw_again(self) -> None:
        if scene := self.feed.scene:
            self._session.set_options(seed=(scene.run.settings.seed + 1) % 2**32)

    def _fill_models(self, menu: QMenu) -> None:
        self._services.checkpoints.fill_known(menu, self._session.runs.request, self._session.set_checkpoint)

    def _fill_snapshots(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            fill_snapshots(menu, scene.run.checkpoint.timeline, self.feed.scoring, self._session.set_snapshot)

    def _fill_examples(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            examples = [(each, each) for each in scene.run.checkpoint.about.examples]
            add_choices(menu, examples, scene.run.typed, self._session.set_text)

    def _fill_lessons(self, menu: QMenu) -> None:
        player, course = self._services.player, self._services.player.course()
        titles = [(each, f"{n}. {in_language(each.title, current_language())}") for n, each in enumerate(course, 1)]
        add_choices(menu, titles, player.lesson, player.play)
        own = [each for each in own_lessons(self._services.preferences.lessons) if each.lesson and each.lesson.cards]
        menu.addSeparator()
        add_choices(menu, [(each.lesson, each.title) for each in own], player.lesson, player.play)
        if player.lesson:
            menu.addSeparator()
            menu.addAction(tr("Leave the lesson"), player.stop)
