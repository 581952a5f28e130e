"""The editor's bar. It lies under every page, so that the app can be set up above it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..drawing.text import plain_tip
from ..lessons.lesson import as_typed, in_language
from ..pages.lessons import fill_handouts
from ..pages.services import Services
from ..state.intents import AddCard
from ..style.translation import current_language
from ..views.view import View
from ..widgets.controls import Caption, Picker, add_choices, button, field, label
from ..widgets.layouts import column, panel, restyle, row, wide
from .filmstrip import Filmstrip
from .pointing import Pointing
from .thumbnails import CardPictures
from .words import WordsEdit


class EditorBar(QFrame):
    def __init__(
        self, services: Services, thumbnails: CardPictures, in_view: Callable[[], str], name_of: Callable[[View], str]
    ) -> None:
        """`in_view` names the view that the user is looking at."""
        super().__init__()
        self._editor, self._player, self._in_view = (editor := services.editor), (player := services.player), in_view
        self._feed = feed = services.work.session.feed
        self.setObjectName("lesson")
        self.pointing = Pointing(editor, player, name_of, self)
        self.headings = {
            "title": self._heading("title", tr("Title")),
            "summary": self._heading("summary", tr("Summary")),
        }
        self.saved = label("", "muted")
        self.undo = button(tr("Undo"), partial(editor.travel, -1), "small")
        self.redo = button(tr("Redo"), partial(editor.travel, 1), "small")
        self.export = Picker(
            tr("Export"), lambda menu: fill_handouts(menu, feed, editor.draft.text if editor.draft else ""), "small"
        )
        self.done = button(tr("Done"), editor.close, "small")
        self.add = button(tr("Add this view to my lesson"), partial(feed.asked.emit, AddCard()), "chief", "Ctrl+L")

        self.strip, self.words = Filmstrip(editor, player, thumbnails), WordsEdit(editor)
        self.strip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.strip.customContextMenuRequested.connect(self._pop_up)
        self.values = Picker(tr("Insert a value"), lambda menu: self.words.fill_values(menu, player.scene), "small")
        self.point = button(tr("Point at…"), partial(self.pointing.toggle, "point"), "small")
        self.spotlight = button(tr("Dim all but…"), partial(self.pointing.toggle, "spotlight"), "small")
        self.card, self.clicks = Picker(tr("Card"), self._fill_card, "small"), Picker("", self._fill_clicks, "small")
        self.status = Caption()
        self.retake = button(tr("Make the card show this"), lambda: self._try(editor.retake, in_view()), "quiet")
        self.come_back = button(tr("Back to the card"), player.come_back, "quiet")
        self.download = button(tr("Download the model"), lambda: player.come_back(may_download=True), "quiet")
        for each in (self.point, self.spotlight):
            each.setCheckable(True)

        title, summary = wide(self.headings["title"], 250), self.headings["summary"]
        top = row(self.add, title, (summary, 1), self.saved, self.undo, self.redo, self.export, self.done, spacing=5)
        tools = row(self.values, self.point, self.spotlight, None, self.clicks, self.card, spacing=5)
        self._cards = panel(row((self.strip, 1), (column((self.words, 1), tools, spacing=4), 1)))
        bottom = row((self.status, 1), self.download, self.retake, self.come_back, spacing=5)
        self.status.setMinimumHeight(22)
        self.setLayout(column(top, self._cards, bottom, spacing=3, margins=(8, 6, 8, 2)))
        for signal in (editor.changed, player.changed, self.pointing.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        editor, player, language = self._editor, self._player, current_language()
        self.setVisible(editor.draft is not None)
        if not (editor.draft and player.lesson) and self.pointing.mode:
            self.pointing.toggle("")
        if not editor.draft:
            return
        for key, edit in self.headings.items():
            if edit.text() != (text := in_language(getattr(editor.lesson, key), language, exactly=True)):
                edit.setText(text)
                edit.setCursorPosition(0)
        self.saved.setText("" if not editor.path and editor.saved else tr("Saved") if editor.saved else tr("Not saved"))
        self.saved.setToolTip(plain_tip(str(editor.path or "")))
        restyle(self.saved, "tone", "" if editor.saved else "error")
        self.undo.setEnabled(editor.can_travel(-1))
        self.redo.setEnabled(editor.can_travel(1))
        self.strip.refresh()
        on_card = player.lesson == editor.lesson
        self.words.show_text(as_typed(in_language(player.written, language, exactly=True)) if on_card else "")
        self._cards.setVisible(bool(editor.draft.cards))
        self.export.setEnabled(on_card)
        self.point.setChecked(self.pointing.mode == "point")
        self.spotlight.setChecked(self.pointing.mode == "spotlight")
        self.clicks.setVisible(on_card and bool(editor.lesson.cards[player.index].then))
        self.clicks.say(tr("Click {n}").format(n=player.click + 1))
        self.retake.setVisible(player.wandered or player.refused)
        self.come_back.setVisible(player.wandered)
        self.download.setVisible(on_card and bool(player.download))
        self._tell(on_card)

    def _tell(self, on_card: bool) -> None:
        player = self._player
        if not on_card:
            text = tr("Set the app up as the class should see it, and press “Add this view to my lesson”.")
        elif self.pointing.mode:
            text = tr("Click a token, a cell or a part of a picture. Esc cancels.")
        elif player.wandered:
            text = tr("The app no longer shows this card.")
        else:
            text = player.words()
        self.status.say(text)
        self.status.setToolTip(plain_tip(text))
        restyle(self.status, "tone", "self" if self.pointing.mode else "")

    def _heading(self, key: str, name: str) -> QLineEdit:
        edit = field(name, lambda _: None, name)
        edit.textEdited.connect(partial(self._editor.set_heading, key))
        return edit

    def _fill_card(self, menu: QMenu) -> None:
        editor, player = self._editor, self._player
        index, card = player.index, player.card
        entries = [
            (tr("Make the card show this"), lambda: editor.retake(self._in_view()), True),
            (tr("Duplicate"), editor.duplicate, True),
            (tr("Move earlier"), partial(editor.move, index, index - 1), index > 0),
            (tr("Move later"), partial(editor.move, index, index + 1), index + 1 < len(editor.lesson.cards)),
            (tr("Delete"), editor.delete, True),
            None,
            (
                tr("Point at nothing"),
                lambda: editor.retake(card.view if card else "", point="", spotlight=[]),
                card and (card.point or card.spotlight),
            ),
            (tr("Add this view as the card's next click"), lambda: editor.add_click(self._in_view()), player.scene),
            (tr("Delete this click"), editor.delete_click, player.then_index is not None),
        ]
        for entry in entries:
            if entry:
                menu.addAction(entry[0], partial(self._try, entry[1])).setEnabled(bool(entry[2]))
            else:
                menu.addSeparator()

    def _fill_clicks(self, menu: QMenu) -> None:
        player = self._player
        clicks = [(click, tr("Click {n}").format(n=click + 1)) for click in range(player.click_count)]
        add_choices(menu, clicks, player.click, partial(player.play, self._editor.lesson, player.index))

    def _pop_up(self, point: QPoint) -> None:
        if self.strip.indexAt(point).isValid():
            (menu := QMenu(self)).setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._fill_card(menu)
            menu.popup(self.strip.mapToGlobal(point))

    def _try(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except AttnscopeError as error:
            self._feed.failed.emit(error)
