"""How the text is put to the model: the switch for its chat template, and its two languages."""

from functools import partial

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from ...model.checkpoint.languages import language_of
from ...model.support.language import tr
from ..control.session import Session
from ..widgets.controls import Picker, add_choices, button
from ..widgets.layouts import row


class ReadingControls(QWidget):
    """Shows only what the model has."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chat = QCheckBox(tr("Chat"))
        self.chat.setToolTip(tr("Put the text in the model's chat template, so that it answers instead of continuing."))
        self.chat.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chat.clicked.connect(lambda on: session.set_options(chat=on))
        self.source = Picker(tr("The language of the source"), partial(self._fill, "source_language"))
        self.swap = button("→", self._swap, "quiet", tr("Swap the two languages"))
        self.target = Picker(tr("The language of the output"), partial(self._fill, "target_language"))
        self.setLayout(row(self.chat, self.source, self.swap, self.target, spacing=0))
        session.runs.settled.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        run = self._session.scene.run if self._session.scene else None
        chat = bool(run and (run.settings.chat or run.checkpoint.source_vocabulary.chat_template))
        languages = bool(run and (run.settings.target_language or run.checkpoint.vocabulary.languages))
        self.chat.setVisible(chat)
        for each in (self.source, self.swap, self.target):
            each.setVisible(languages)
        if run:
            self.chat.setChecked(run.settings.chat)
            self.source.say(run.settings.source_language or "?")
            self.target.say(run.settings.target_language or "?")
            self.swap.setEnabled(bool(run.settings.source_language and run.settings.target_language))

    def _fill(self, option: str, menu: QMenu) -> None:
        if scene := self._session.scene:
            languages, current = scene.run.checkpoint.vocabulary.languages, getattr(scene.run.settings, option)
            choices = [
                (code, _named(code)) for code in sorted(languages.tokens if languages else [current], key=_named)
            ]
            add_choices(menu, choices, current, lambda code: self._session.set_options(**{option: code}))

    def _swap(self) -> None:
        if scene := self._session.scene:
            settings = scene.run.settings
            self._session.set_options(
                source_language=settings.target_language, target_language=settings.source_language
            )


def _named(code: str) -> str:
    language = QLocale.codeToLanguage(language_of(code))
    return code if language == QLocale.Language.AnyLanguage else f"{QLocale.languageToString(language)} · {code}"
