"""What a window shows: the bars and the pages. By itself it serves figures and exports; MainWindow makes it live."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy, QWidget

from ...model.support.language import tr
from ..control.session import Session
from ..control.workspace import Workspace
from ..lessons.bar import LessonBar
from ..lessons.editor import LessonEditor
from ..lessons.player import LessonPlayer
from ..pages.checkpoint_menu import CheckpointMenu
from ..pages.page import Page
from ..pages.registry import PAGES, make_page
from ..pages.services import Services
from ..state.intents import ShowView
from ..state.preferences import Preferences
from ..state.scene import Shown
from ..style.models import worded_summary
from ..style.theme import THEMES, Look, scale_for, stylesheet, widget_palette
from ..style.translation import use_language
from ..views.registry import VIEWS
from ..views.view import View
from ..widgets.controls import Caption, Picker, Segments, button
from ..widgets.file_dialogs import FileDialogs
from ..widgets.layouts import apply_look, column, panel, restyle, row, show_only
from .header import Header
from .notices import RunNotice
from .settings_bar import SettingsBar
from .transport import Transport
from .welcome import Welcome
from .what_if_strip import WhatIfStrip


class Frame(QFrame):
    """What outlives a change of language is made in `__init__`, and no job may answer to anything else."""

    present_wanted = Signal()

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self.session, self.preferences, self.look = session, preferences, Look(scale=0)
        self.work, self.notice = Workspace(session, self), RunNotice(self, session)
        self.player = LessonPlayer(self.work, self)
        self.files = FileDialogs(self, lambda: self.look, session.feed.failed.emit)
        checkpoints, editor = (
            CheckpointMenu(session, preferences, self.files),
            LessonEditor(self.work, self.player, self),
        )
        self.services = Services(self.work, self.player, self.files, checkpoints, editor, preferences)
        self.pages: dict[str, Page] = {}  # each is made when it is first shown
        self.page_name, self._view_name = "decode", "cross"
        self._pointed: str | None = None  # the view whose card is outlined
        self._page_choices: dict[str, list[dict[str, Any]]] = {}  # for pages that have yet to be made again
        self.setObjectName("window")
        self.setLayout(column(spacing=0))
        session.feed.asked.connect(self._carry_out)
        session.runs.settled.connect(self._describe_model)

    def copy_from(self, other: Frame, page: str) -> None:
        self.page_name, self.preferences.speed = page, other.transport.speed
        self._page_choices = {page: other.pages[page].chosen()}
        self.player.copy_from(other.player)
        self.work.copy_from(other.work)

    def build(self) -> None:
        """Everything that shows text, so that a change of language can make it again."""
        session = self.session
        self.pages = {}
        self.header = Header(session, self._fill_checkpoints, self.present_wanted.emit)
        self.settings_bar = SettingsBar(session)
        self.tabs = Segments({name: tr(entry.title) for name, entry in PAGES.items()}, "tab")
        self.tabs.chosen.connect(self.show_page)
        self.model_summary = Caption(align=Qt.AlignmentFlag.AlignRight)
        self.menu = Picker(tr("Menu"), lambda menu: None, "small")
        self._tab_row = row(self.tabs, (self.model_summary, 1), self.settings_bar, self.menu, spacing=12)
        self._spare_row = row(None)  # for settings that don't fit beside the tabs
        top = panel(column(self.header, self._spare_row, self._tab_row, spacing=5, margins=(12, 9, 12, 0)), "header")
        top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.timeline = button(
            tr("Training timeline"), self._toggle_timeline, "small", tr("Each stage of the training, on this sentence")
        )
        self.transport = Transport(session.feed, self.timeline)
        self.transport.set_speed(self.preferences.speed)
        self.what_if, self.lesson_bar = WhatIfStrip(session), LessonBar(self.player)
        self._holder = column(spacing=0)
        self.welcome = Welcome(self.preferences, self.player)
        self._middle = column(self.welcome, self.what_if, (self._holder, 1), self.lesson_bar, margins=(12, 8, 12, 8))
        middle = panel(self._middle)
        middle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.content = panel(column(top, (middle, 1), self.transport, spacing=0))
        self.notice.above = self.lesson_bar, self.transport
        self.layout().addWidget(self.content)  # pyright: ignore[reportOptionalMemberAccess]
        self.settings_bar.refreshed.connect(self._place_settings)
        self.show_page(self.page_name)
        if self.look.scale:  # the first look waits for the window's size
            apply_look(self, self.look)
        self._place_settings()
        self._describe_model()
        self.what_if.refresh()
        self.lesson_bar.refresh()
        self.notice.raise_()
        self.setFocus()

    def add_bar(self, bar: QWidget) -> None:
        """Under the page."""
        self._middle.addWidget(bar)
        self.notice.above = *self.notice.above, bar
        apply_look(bar, self.look)

    def show_unseen(self, width: int, height: int) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setMinimumSize(1, 1)
        self.resize(width, height)
        self.show()

    # Pages and views

    @property
    def page(self) -> Any:
        return self.pages[self.page_name]

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = page = make_page(name, self.services)
            page.hide()
            if name in self._page_choices:
                page.take_on(self._page_choices.pop(name))
            self._holder.addWidget(page)
            if self.look.scale:
                apply_look(page, self.look)
        if name != self.page_name and self.notice.kind == "error":
            self.notice.dismiss()
        self.page_name = name
        self.tabs.choose(name)
        self.transport.setVisible(self.page.has_steps)
        show_only(list(self.pages.values()), [self.page])

    def show_view(self, name: str) -> None:
        """A view by name, or a page."""
        self.show_page(VIEWS[name].page if name in VIEWS else "compare" if name == "patching" else name)
        self._view_name = name if name in VIEWS else "cross"
        self.page.bring(name) if name in VIEWS or self.page_name == "compare" else self.page.enlarge(None)

    def views_in_sight(self) -> list[View]:
        return [view for view in self.page.views() if view.isVisible()]

    def main_view(self) -> str:
        """The named view that the page is most about just now."""
        in_sight = self.page.usual_views()
        last = self._view_name if self._view_name in in_sight else None
        return next(name for name in [self.page.enlarged, last, *in_sight, "self"] if name in VIEWS)

    def screen_in_view(self) -> str:
        """What the user is looking at. Of the whole Decode page, that is the sentence and the next token."""
        if self.page_name in ("compare", "train", "heads"):
            return "patching" if self.page.topic == "patching" else self.page_name
        card = self.player.card
        if (
            self.page_name == "decode"
            and not self.page.enlarged
            and self._pointed
            and self._pointed in self.page.usual_views()
        ):
            return self._pointed
        if card and (self.page_name == "lessons" or card.view == self.main_view()):
            return card.view
        return "next" if self.page_name in ("decode", "lessons") and not self.page.enlarged else self.main_view()

    def name_of(self, view: View) -> str:
        """As a lesson's card would call it."""
        names = [name.removesuffix(" beside") for name, card in self.page.cards.items() if card.view is view]
        return (
            names[0] if names and names[0] in VIEWS else "next" if self.page_name == "decode" else self.screen_in_view()
        )

    def mark_pointed(self, view: str | None) -> None:
        self._pointed = view
        for page in self.pages.values():
            for name, card in page.cards.items():
                restyle(card, "pointed", name.removesuffix(" beside") == view)

    def shown(self) -> Shown:
        """What a saved run is to open on."""
        scene, page = self.session.scene, self.page
        assert scene
        where = (self.page_name, page.topic, page.enlarged) if PAGES[self.page_name].about_the_run else ()
        return Shown(scene.heads, scene.display, scene.revealed, *where)

    def show_as(self, shown: Shown) -> None:
        self.show_page(shown.page if shown.page in PAGES and PAGES[shown.page].about_the_run else "decode")
        if shown.page == "inside" and shown.topic == "work":  # as the cache's topic was first stored
            self.show_page("kv")
        if shown.topic in self.page.cards:
            self.page.bring(shown.topic)
        self.page.enlarge(shown.enlarged if shown.enlarged in self.page.cards else None)

    def _carry_out(self, intent: object) -> None:
        if isinstance(intent, ShowView):
            self.show_view(intent.name)

    # The bars

    def _fill_checkpoints(self, menu: QMenu) -> None:
        self.services.checkpoints.fill(menu, self.session.runs.request, self.session.set_checkpoint)
        menu.addAction(tr("Reload"), self.session.reload)

    def _toggle_timeline(self) -> None:
        self.show_page("decode")
        self.page.toggle_timeline()

    def _place_settings(self) -> None:
        self.settings_bar.layout().activate()  # pyright: ignore[reportOptionalMemberAccess]
        needed = sum(each.sizeHint().width() for each in (self.tabs, self.settings_bar, self.menu))
        home = self._tab_row if needed + self.look.pixels(130) <= self.width() else self._spare_row
        if home.indexOf(self.settings_bar) < 0:
            home.insertWidget(2 if home is self._tab_row else 1, self.settings_bar)

    def _describe_model(self) -> None:
        if scene := self.session.scene:
            checkpoint = scene.run.checkpoint
            where = checkpoint.device.upper() if checkpoint.has_weights else tr("saved run")
            self.model_summary.say(f"{worded_summary(checkpoint.traits)} · {where}", where)
            self.timeline.setVisible(bool(checkpoint.timeline.snapshots))

    # Look and language

    def set_theme(self, theme: Any) -> None:
        self.preferences.theme = theme
        self.restyle()

    def set_language(self, language: Any) -> None:
        self.preferences.language, self.preferences.speed = language, self.transport.speed
        course, welcoming = self.player.course(), self.welcome.isVisible()
        use_language(language)
        self._page_choices |= {name: page.chosen() for name, page in self.pages.items()}
        playing, typed = self.transport.playing, self.header.sentence.text()
        self.transport.set_playing(False)
        self.content.hide()
        self.content.deleteLater()
        self.work.forget_answers()  # an error among them is a sentence
        self.build()
        self.session.feed.touched.emit()  # the projector's views stay, and must say it anew
        self.transport.set_playing(playing)
        self.header.sentence.setText(typed)
        self.welcome.setVisible(welcoming)
        self.player.translate_from(course)
        if self.player.card:
            self.mark_pointed(self.player.card.view)

    def restyle(self, *_: object) -> None:
        theme = self.preferences.theme
        if theme == "system":
            theme = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        look = Look(THEMES[theme], scale_for(self.width(), self.height()))
        if look != self.look:
            self.look = look
            QApplication.setPalette(widget_palette(look.palette))
            self.setStyleSheet(stylesheet(look))
            apply_look(self, look)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()
        self._place_settings()
