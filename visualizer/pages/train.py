"""The Train page: watch a small model learn."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QProgressBar

from ...model.errors import AttnscopeError
from ...model.language import mark, tr
from ...model.pairs import PairFile, read_pairs
from ...model.run import Run
from ...model.settings import MISTAKES
from ...model.training.saving import OccupiedError
from ...model.training.tasks import SMALL_RECIPE, TASKS, hold_out
from ..card import Card, HeadPicker
from ..documents import Documents
from ..live_training import LiveTraining, Plan
from ..notices import Notice
from ..plots.training import LossView, SamplesView, TrainingMapView
from ..session import Session
from ..widgets import NumberBox, Picker, Segments, add_choices, button, column, field, label, panel, row, wide
from .page import Page

TASK_NAMES = {"dates": mark("Dates to ISO form"), "reverse": mark("Reverse a string")}
SAMPLES = 6


class TrainPage(Page):
    has_steps = False

    def __init__(self, session: Session, live: LiveTraining, documents: Documents, notice: Notice) -> None:
        super().__init__(session)
        self.live, self._documents, self._notice = live, documents, notice
        self._task, self._mistake = "dates", None
        self._saved: tuple[object, Path] | None = None  # the preview at the time, and where to
        self._files: dict[str, PairFile] = {}
        self.task = wide(Picker(tr("Task"), self._fill_tasks, "strong"), 266)
        self.mistake = wide(Picker(tr("Mistake"), self._fill_mistakes, "strong"), 266)
        self.steps = NumberBox(tr("Training steps"), True, 100, 70)
        self.steps.setValue(TASKS[self._task].recipe.steps)
        self.start = button(tr("Start"), self._start, "primary")
        self.pause = button(tr("Pause"), lambda: live.pause() if live.running else live.resume())
        self._bar, self.status = QProgressBar(textVisible=False), label("", "muted")
        self.sentence = field(tr("The sentence in the heatmaps"), self._watch, tr("the first sample"))
        self.twins = Segments({"0": tr("Broken"), "1": tr("Sound")})
        self.twins.chosen.connect(lambda which: live.show(int(which)))
        self.save = button(
            tr("Save…"), lambda: documents.pick(tr("Save the checkpoint as a new folder"), "", self.save_to, "my-model")
        )
        self.open = button(tr("Open in Decode"), self._open_in_decode)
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
            row(self.save, self.open, None),
            margins=(12, 9, 12, 12),
        )
        charts = [self.add("loss", Card(LossView(live))), self.add("samples", Card(SamplesView(live)))]
        maps = []
        for kind in ("self", "cross"):
            picker = HeadPicker(live.stage, lambda scene, kind=kind: scene.heads.get(kind))
            for each in picker.pickers.values():
                each.menu().triggered.connect(lambda: setattr(live, "head_chosen", True))
            maps.append(self.add(f"training {kind}", Card(TrainingMapView(live.stage, kind), picker, subtitle=False)))
        cards = column((row((charts[0], 2), (charts[1], 3)), 2), (row(*((each, 1) for each in maps)), 3))
        self.setLayout(row(wide(panel(controls, "card"), 292), (cards, 1)))
        live.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        live = self.live
        self.task.say(tr(TASK_NAMES[self._task]) if self._task in TASK_NAMES else Path(self._task).name)
        self.mistake.say(tr(MISTAKES[self._mistake]) if self._mistake else tr("No mistake"))
        self.start.setText(tr("Start again") if live.plan else tr("Start"))
        self.pause.setText(tr("Pause") if live.running or not live.plan else tr("Resume"))
        self.pause.setEnabled(live.running or bool(live.plan and not live.finished))
        step, steps = live.previews[0].step if live.previews else 0, live.plan.recipe.steps if live.plan else 1
        self._bar.setValue(100 * step // steps)
        self.status.setText(tr("Step {n} of {count}").format(n=f"{step:,}", count=f"{steps:,}") if live.plan else " ")
        self.twins.setVisible(len(live.previews) > 1)
        self.twins.choose(str(max(0, live.shown)))
        for each in (self.save, self.open):
            each.setEnabled(bool(live.previews))
        live.stage.touched.emit()

    def _fill_tasks(self, menu: QMenu) -> None:
        choices = [
            *((key, tr(name)) for key, name in TASK_NAMES.items()),
            *((name, Path(name).name) for name in self._files),
        ]
        add_choices(menu, choices, self._task, self._choose_task)
        pick, tables = self._documents.pick, tr("Pairs") + " (*.tsv *.csv *.txt *.gz);;(*)"
        menu.addAction(tr("My file of pairs…"), lambda: pick(tr("Open a file of pairs"), tables, self.use_file))

        def then_targets(sources: Path) -> None:
            pick(tr("Open the file of targets"), "(*)", partial(self.use_file, sources))

        menu.addAction(tr("My two parallel files…"), lambda: pick(tr("Open the file of sources"), "(*)", then_targets))

    def use_file(self, path: Path, targets: Path | None = None) -> None:
        def done(file: PairFile) -> None:
            self._files = {str(path): file}
            self._choose_task(str(path))
            self._notice.post(
                "note", " ".join([tr("Read {count} pairs.").format(count=f"{len(file.pairs):,}"), *file.notes])
            )

        self.session.worker.submit("pairs", partial(read_pairs, path, targets), done, self._documents.report)

    def _choose_task(self, task: str) -> None:
        self._task = task
        self.steps.setValue((TASKS[task].recipe if task in TASKS else SMALL_RECIPE).steps)
        self.refresh()

    def _fill_mistakes(self, menu: QMenu) -> None:
        choices = [(None, tr("No mistake")), *((key, tr(name)) for key, name in MISTAKES.items())]
        add_choices(menu, choices, self._mistake, self.choose_mistake)

    def choose_mistake(self, mistake: str | None) -> None:
        self._mistake = mistake
        self.refresh()

    def _start(self) -> None:
        task = TASKS.get(self._task)
        try:
            recipe = (task.recipe if task else SMALL_RECIPE).changed(
                steps=int(self.steps.value()), mistake=self._mistake
            )
        except AttnscopeError as error:
            self._documents.report(error)
            return
        if task:
            plan = Plan(
                self._task,
                lambda: (task.pairs(), [*task.examples.items(), *task.pairs(SAMPLES, unseen=True)][:SAMPLES]),
                recipe,
            )
        else:
            plan = Plan(Path(self._task).stem, partial(hold_out, self._files[self._task].pairs, SAMPLES), recipe)
        self.live.start(plan)

    def _watch(self, sentence: str) -> None:
        try:
            if sentence.strip() and self.live.previews:
                self.live.previews[0].run.checkpoint.read(sentence)
        except AttnscopeError as error:
            self._documents.report(error)
            return
        self.live.sentence = sentence
        self.live.refresh()

    def save_to(self, folder: Path, replace: bool = False) -> None:
        def failed(error: Exception) -> None:
            if isinstance(error, OccupiedError):
                text = tr("{folder} already holds a checkpoint.").format(folder=folder)
                self._notice.post("error", text, [(tr("Replace it"), partial(self.save_to, folder, True))])
            else:
                self._documents.report(error)

        def saved() -> None:
            self._saved = state, folder
            self._documents.confirm_checkpoint(folder)

        state = None if self.live.running else self.live.previews[self.live.shown]
        self.live.save(folder, replace, saved, failed)

    def _open_in_decode(self) -> None:
        """From its folder if it was saved as it is now, since that has its name and its timeline."""
        if self._saved and self._saved[0] is self.live.previews[self.live.shown]:
            self.session.set_checkpoint(str(self._saved[1]))
            self.wanted.emit("decode")
        else:
            self.live.publish(self._open)

    def _open(self, run: Run) -> None:
        self.session.open_run(run, step=-1)
        self.wanted.emit("decode")
