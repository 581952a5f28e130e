"""The output as plain text, to read and to copy, with the switch for glosses."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from ...model.analysis.hypothesis.heatmaps import template_folds
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..drawing.glosses import can_gloss
from ..state.intents import ShowView
from ..state.scene import Scene
from ..style.help import HELP
from ..widgets.controls import HelpButton, button, label
from ..widgets.layouts import row
from ..widgets.lines_edit import on_one_line
from .scene_controls import Follower


class OutputLine(Follower):
    """It goes as far as the step, so as not to give the ending away, unless the user asks for all of it."""

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.text = QLineEdit(readOnly=True, maxLength=2**24)
        self.text.setProperty("role", "plain")
        self.text.setAccessibleName(tr("The output as text"))
        self.whole = button(tr("to the end"), self._follow, "quiet", tr("Show the whole output, whatever the step"))
        self.whole.setCheckable(True)
        self.copy = button(tr("copy all"), self._copy, "quiet", tr("Copy the whole output"))
        self.sample = button(tr("Sample 20 times"), partial(feed.asked.emit, ShowView("spread")), "quiet")
        self.glosses = QCheckBox(tr("Automatic glosses"))
        self.glosses.setToolTip(tr("What each foreign word means, derived from the training pairs. It can be wrong."))
        self.glosses.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.glosses.clicked.connect(lambda on: feed.set_display(glosses=on))
        self.fold = QCheckBox(tr("Fold the template"))
        self.fold.setToolTip(tr("Show each stretch of the chat template's tokens as one, with their weights added up."))
        self.fold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.fold.clicked.connect(lambda on: feed.set_display(fold_template=on))
        parts = (
            label(tr("As text"), "muted"),
            (self.text, 1),
            self.sample,
            self.whole,
            self.copy,
            self.fold,
            self.glosses,
            HelpButton(tr(HELP["ribbon"])),
        )
        self.setLayout(row(*parts, margins=(2, 0, 0, 0)))

    def refresh(self, scene: Scene) -> None:
        path = scene.hypothesis.path
        shown = (
            path if self.whole.isChecked() and not scene.display.guess else path[: scene.index + 1 - scene.concealed]
        )
        continued = scene.run.checkpoint.traits.decoder_only and not scene.run.settings.chat
        prompt = scene.run.source.text.rstrip(" ") if continued else ""
        if (text := on_one_line(prompt + scene.run.text_of(shown))) != self.text.text():
            self.text.setText(text)
        self.sample.setVisible(scene.run.settings.strategy == "sample" and scene.run.settings.target is None)
        self.fold.setVisible(bool(template_folds(scene.run)))
        self.fold.setChecked(scene.display.fold_template)
        self.glosses.setVisible(can_gloss(scene.run))
        self.glosses.setChecked(scene.display.glosses)

    def _copy(self) -> None:
        if scene := self.feed.scene:
            QApplication.clipboard().setText(scene.hypothesis.text)
