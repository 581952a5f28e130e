"""The Heads page: which heads do what, and what is wrong with the checkpoint."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QProgressBar

from ...model.analysis.inspection.survey import MEASURES
from ...model.support.language import tr
from ..state.intents import ShowView
from ..style.reports import measure_title
from ..views.heads.health import FindingsView, GlanceView, WorstView
from ..views.heads.survey import HeadMapView, HeadTableView, ShowcaseView
from ..views.view import ExportView
from ..widgets.controls import Picker, Segments, add_choices, button, label
from ..widgets.layouts import column, row, wide
from .card import Card
from .page import Page
from .services import Services

TOPICS = {"survey": ["map", "showcase", "table"], "health": ["findings", "worst", "glance"]}


class HeadsPage(Page):
    has_steps = False
    choices = "enlarged", "topic"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        self.inspection = inspection = services.work.inspection
        self.topic, source = "survey", (session.feed, inspection)
        self.topics = Segments({"survey": tr("Which heads do what?"), "health": tr("What is wrong with it?")}, "small")
        self.topics.chosen.connect(self.show_topic)
        self.corpus, self.measure = (
            Picker(tr("Sentences"), self._fill_corpora, "small"),
            Picker(tr("Measure"), self._fill_measures),
        )
        self._bar = wide(QProgressBar(textVisible=False), 180)
        self.stop = button(
            "", lambda: inspection.cancel() if inspection.running else inspection.want(self.topic, again=True), "small"
        )
        self.map, self.table = HeadMapView(*source), HeadTableView(*source)
        save = partial(services.files.pick, tr("Export"), "CSV (*.csv)", self._export_table, "heads.csv")
        cards = {
            "map": Card(self.map, self.measure),
            "showcase": Card(ShowcaseView(*source)),
            "table": Card(self.table, links=[button(tr("Export as CSV…"), save, "quiet")]),
            "findings": Card(FindingsView(*source)),
            "worst": Card(WorstView(*source)),
            "glance": Card(GlanceView(*source)),
        }
        for name, card in cards.items():
            self.add(name, card)
        survey = column((row((cards["map"], 2), (cards["showcase"], 1)), 1), (cards["table"], 1))
        self._reports = column((cards["findings"], 4), (cards["worst"], 1))
        health = row((self._reports, 3), (cards["glance"], 2))
        top = row(self.topics, None, self._bar, label(tr("measured over"), "muted"), self.corpus, self.stop)
        self.setLayout(column(top, (survey, 1), (health, 1)))
        inspection.changed.connect(self._refresh)
        inspection.opened.connect(self._show_link)
        inspection.file_read.connect(self._follow_file)
        session.feed.changed.connect(self._refresh)
        session.runs.settled.connect(self._follow)
        self.show_topic(self.topic)

    def usual_cards(self) -> list[str]:
        return TOPICS[self.topic]

    def show_topic(self, topic: str) -> None:
        self.topic = topic
        self.enlarge(None)
        self._follow()

    def arrange(self) -> None:
        self.topics.choose(self.topic)
        super().arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def use_file(self, path: Path) -> None:
        self.inspection.use_file(path)

    def _export_table(self, path: Path) -> None:
        self.ask(ExportView(self.table, path=path))

    def _follow_file(self, *_notes: object) -> None:
        self._follow()

    def _show_link(self, view: str) -> None:
        self.ask(ShowView(view))

    def _follow(self) -> None:
        if self.isVisible():
            self.inspection.want(self.topic)
            self.session.feed.touched.emit()
        self._refresh()

    def _refresh(self) -> None:
        inspection = self.inspection
        self.corpus.say(dict(self._corpora())[inspection.corpus], 40)
        self.measure.say(measure_title(self.session.feed.display.measure))
        pairs = inspection.corpus == "file" and not all(isinstance(line, str) for line in inspection.file[1][:1])
        self._reports.setStretch(1, 3 if pairs else 1)  # without them, the worst sentences are one line of advice
        self._bar.setVisible(inspection.running)
        self._bar.setValue(round(100 * inspection.share))
        self.stop.setText(tr("Cancel") if inspection.running else tr("Measure again"))

    def _corpora(self) -> list[tuple[str, str]]:
        name, lines = self.inspection.file
        file = [("file", f"{name} ({len(lines):,})")] if lines else []
        scene = self.session.scene
        made_up = scene and not scene.run.checkpoint.about.examples
        usual = tr("made-up sentences") if made_up else tr("the checkpoint's examples")
        return [("examples", usual), ("sentence", tr("the present sentence")), *file]

    def _fill_corpora(self, menu: QMenu) -> None:
        add_choices(menu, self._corpora(), self.inspection.corpus, self._choose_corpus)
        menu.addAction(
            tr("My file of sentences or pairs…"), lambda: self.services.files.pick(tr("Open"), "(*)", self.use_file)
        )

    def _choose_corpus(self, corpus: str) -> None:
        self.inspection.corpus = corpus
        self._follow()

    def _fill_measures(self, menu: QMenu) -> None:
        feed, choices = self.session.feed, [(each, measure_title(each)) for each in MEASURES]
        add_choices(menu, choices, feed.display.measure, lambda measure: feed.set_display(measure=measure))
