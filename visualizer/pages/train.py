"""The Train page: watch a small model learn."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QProgressBar, QWidget

from ...model.checkpoint.settings import ENCODER_MISTAKES
from ...model.support.errors import AttnscopeError
from ...model.support.language import mark, tr
from ..control.live_training import LiveTraining
from ..state.intents import SaveTraining
from ..style.models import MISTAKE_NAMES
from ..views.training import LossView, SamplesView, TrainingMapView
from ..widgets.controls import NumberBox, Picker, Segments, add_choices, button, field, label
from ..widgets.layouts import column, panel, row, wide
from .card import Card
from .page import Page
from .scene_controls import HeadPicker
from .services import Services

TASK_NAMES = {
    "dates": mark("Dates to ISO form"),
    "reverse": mark("Reverse a string"),
    "stories": mark("One-line stories, for a GPT"),
}


class TrainPage(Page):
    has_steps = False

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.live = live = services.work.training
        self.task = wide(Picker(tr("Task"), self._fill_tasks, "strong"), 266)
        self.mistake = wide(Picker(tr("Mistake"), partial(_fill_mistakes, live), "strong"), 266)
        self.steps = NumberBox(tr("Training steps"), True, 100, 70)
        self.steps.entered.connect(lambda steps: live.change(steps=steps))
        self.start = button(tr("Start"), self._start, "primary")
        self.pause = button(tr("Pause"), lambda: live.pause() if live.running else live.resume())
        self._bar, self.status = QProgressBar(textVisible=False), label("", "muted")
        self.sentence = field(tr("The sentence in the heatmaps"), self._watch, tr("the first sample"))
        self.sentence.setText(live.sentence)
        self.twins = Segments({"0": tr("Broken"), "1": tr("Sound")})
        self.twins.chosen.connect(lambda which: live.show(int(which)))
        title = tr("Save the checkpoint as a new folder")
        self.save = button(tr("Save…"), partial(services.files.pick, title, "", self._save, "my-model"))
        self.open = button(tr("Open in Decode"), live.publish)
        controls = column(
            label(tr("Train a model"), "title"),
            *(
                label(tr("Task"), "muted"),
                self.task,
                label(tr("Train it broken, beside a sound twin"), "muted"),
                self.mistake,
            ),
            row(label(tr("Training steps"), "muted"), None, self.steps),
            row(self.start, self.pause, None),
            *(self._bar, self.status, label(tr("The sentence in the heatmaps"), "muted"), self.sentence, self.twins),
            None,
            label(tr("A model that you don't save is kept in the checkpoint menu."), "muted", wrap=True),
            row(self.save, self.open, None),
            margins=(12, 9, 12, 12),
        )
        charts = [
            self.add("loss", Card(LossView(live.feed, live))),
            self.add("samples", Card(SamplesView(live.feed, live))),
        ]
        maps = []
        for kind in ("self", "cross"):
            picker = HeadPicker(live.feed, lambda scene, kind=kind: scene.heads.get(kind))
            maps.append(self.add(f"training {kind}", Card(TrainingMapView(live.feed, kind), picker, subtitle=False)))
        cards = column((row((charts[0], 2), (charts[1], 3)), 2), (row(*((each, 1) for each in maps)), 3))
        self.setLayout(row(wide(panel(controls, "card"), 292), (cards, 1)))
        live.changed.connect(self.refresh)
        self.refresh()

    def usual_cards(self) -> list[str]:
        alone = (self.live.plan or self.live.draft).decoder_only
        return [name for name in self.cards if not (alone and name == "training cross")]

    def refresh(self) -> None:
        live, draft = self.live, self.live.draft
        if not self.enlarged and self.cards["training cross"].isHidden() == ("training cross" in self.usual_cards()):
            self.arrange()
        _name_choices(live, self.task, self.mistake)
        self.steps.show_value(draft.steps)
        self.start.setText(tr("Start again") if live.plan else tr("Start"))
        self.pause.setText(tr("Pause") if live.running or not live.plan else tr("Resume"))
        can_pause = live.running or bool(live.plan and not live.finished)
        if self.pause.hasFocus() and not can_pause:  # Qt would hand the focus, and so Space, to another button
            self.window().setFocus()
        self.pause.setEnabled(can_pause)
        step, steps = live.previews[0].step if live.previews else 0, live.plan.steps if live.plan else 1
        self._bar.setValue(100 * step // steps)
        self.status.setText(tr("Step {n} of {count}").format(n=f"{step:,}", count=f"{steps:,}") if live.plan else " ")
        self.twins.setVisible(len(live.previews) > 1)
        self.twins.choose(str(max(0, live.shown)))
        for each in (self.save, self.open):
            each.setEnabled(bool(live.previews))

    def _save(self, folder: Path) -> None:
        self.ask(SaveTraining(folder))

    def _fill_tasks(self, menu: QMenu) -> None:
        _fill_tasks(self.live, menu)
        pick, tables = self.services.files.pick, tr("Pairs") + " (*.tsv *.csv *.txt *.jsonl *.json *.gz);;(*)"
        menu.addAction(tr("My file of pairs…"), lambda: pick(tr("Open a file of pairs"), tables, self.use_file))

        def then_targets(sources: Path) -> None:
            pick(tr("Open the file of targets"), "(*)", partial(self.use_file, sources))

        menu.addAction(tr("My two parallel files…"), lambda: pick(tr("Open the file of sources"), "(*)", then_targets))
        lines = partial(self.live.use_file, lines=True)
        menu.addAction(tr("My lines of text, for a GPT…"), lambda: pick(tr("Open a file of lines"), "(*)", lines))

    def use_file(self, path: Path, targets: Path | None = None) -> None:
        self.live.use_file(path, targets)

    def _start(self) -> None:
        self.steps.interpretText()  # a click doesn't take the focus from a number that is being typed
        self.window().setFocus()  # or Space would start it again
        try:
            self.live.start()
        except AttnscopeError as error:
            self.session.feed.failed.emit(error)

    def _watch(self, sentence: str) -> None:
        try:
            if sentence.strip() and self.live.previews:
                self.live.previews[0].run.checkpoint.read(sentence)
        except AttnscopeError as error:
            self.session.feed.failed.emit(error)
            return
        self.live.sentence = sentence
        self.live.refresh()


class TrainingChoices(QWidget):
    """What the projector offers of this page."""

    def __init__(self, live: LiveTraining) -> None:
        super().__init__()
        self._live = live
        self.task = Picker(tr("Task"), partial(_fill_tasks, live), "small")
        self.mistake = Picker(tr("Mistake"), partial(_fill_mistakes, live), "small")
        self.start = button(tr("Start"), live.start, "small")
        self.pause = button(tr("Pause"), lambda: live.pause() if live.running else live.resume(), "small")
        self.setLayout(row(self.task, self.mistake, self.start, self.pause, None, spacing=5))
        live.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        _name_choices(self._live, self.task, self.mistake, 30)
        self.pause.setText(tr("Pause") if self._live.running else tr("Resume"))
        self.pause.setVisible(bool(self._live.plan) and not self._live.finished)


def _name_choices(live: LiveTraining, task: Picker, mistake: Picker, most: int = 60) -> None:
    draft = live.draft
    task.say(tr(TASK_NAMES[draft.task]) if draft.task in TASK_NAMES else Path(draft.task).name, most)
    mistake.say(tr(MISTAKE_NAMES[draft.mistake]) if draft.mistake else tr("No mistake"), most)


def _fill_tasks(live: LiveTraining, menu: QMenu) -> None:
    choices = [
        *((key, tr(name)) for key, name in TASK_NAMES.items()),
        *((name, Path(name).name) for name in live.files),
    ]
    add_choices(menu, choices, live.draft.task, live.choose_task)


def _fill_mistakes(live: LiveTraining, menu: QMenu) -> None:
    unfit = ENCODER_MISTAKES if live.draft.decoder_only else ()
    choices = [(None, tr("No mistake")), *((key, tr(name)) for key, name in MISTAKE_NAMES.items() if key not in unfit)]
    add_choices(menu, choices, live.draft.mistake, lambda mistake: live.change(mistake=mistake))
