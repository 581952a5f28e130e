"""The window's one menu, and the shortcuts that go with it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from ...model.support.language import tr
from ..state.intents import AddCard
from ..style.translation import LANGUAGES
from ..widgets.controls import add_choices
from .devices import fill_devices
from .documents import Documents
from .exports import Exports
from .frame import Frame
from .keys import WINDOW_KEYS, show_keys

Key = QKeySequence.StandardKey


def build_menu(
    frame: Frame, documents: Documents, exports: Exports, present: Callable[..., object], travel: Callable[[int], None]
) -> QMenu:
    session, preferences, owner = frame.session, frame.preferences, frame.content
    menu = QMenu(owner)

    def add(text: str, action: Callable[[], object], *keys: Key | str) -> None:
        added = menu.addAction(text, action)
        added.setShortcuts(
            [
                each
                for key in keys
                for each in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
            ]
        )
        owner.addAction(added)  # so that its shortcut works while the menu is closed

    def submenu(text: str, fill: Callable[[QMenu], object]) -> None:
        added = menu.addMenu(text)
        added.aboutToShow.connect(lambda: (added.clear(), fill(added)))

    def switch(text: str, get: Callable[[], bool], put: Callable[[bool], object]) -> None:
        added = menu.addAction(text, lambda: put(not get()))
        added.setCheckable(True)
        menu.aboutToShow.connect(lambda: added.setChecked(get()))

    add(tr("Undo"), partial(travel, -1), Key.Undo)
    add(tr("Redo"), partial(travel, 1), Key.Redo)
    add(tr("Reload the checkpoint"), session.reload, "Ctrl+R")
    menu.addSeparator()
    add(tr("Open a run…"), documents.choose_run, Key.Open)
    add(tr("Save the run…"), documents.choose_run_file, Key.Save)
    add(tr("Export the run as a web page…"), exports.choose_page)
    add(tr("Export the window…"), partial(exports.take_away, frame, False), "Ctrl+E")
    submenu(tr("Export a view"), lambda inner: _add_views(inner, frame, exports, to_clipboard=False))
    submenu(tr("Copy a view"), lambda inner: _add_views(inner, frame, exports, to_clipboard=True))
    add(tr("Add this view to my lesson"), partial(session.feed.asked.emit, AddCard()), "Ctrl+L")
    menu.addSeparator()
    for name, text in [
        ("guess", tr("Guess the next token")),
        ("glosses", tr("Automatic glosses")),
        ("merge_words", tr("Merge subwords into words")),
        ("hide_special", tr("Hide start and end tokens")),
        ("fold_template", tr("Fold the chat template")),
        ("stretch", tr("Stretch colours to the largest weight")),
    ]:
        switch(
            text,
            lambda name=name: getattr(session.feed.display, name),
            lambda on, name=name: session.feed.set_display(**{name: on}),
        )
    menu.addSeparator()
    add(tr("Present"), present, "F5")
    submenu(
        tr("Present on"),
        lambda inner: add_choices(
            inner, [(each, each.name() or "1") for each in QGuiApplication.screens()], None, present
        ),
    )
    switch(tr("Animations"), lambda: preferences.transitions, partial(setattr, preferences, "transitions"))
    menu.addSeparator()
    themes = [("system", tr("As the system")), ("light", tr("Light")), ("dark", tr("Dark"))]
    submenu(tr("Theme"), lambda inner: add_choices(inner, themes, preferences.theme, frame.set_theme))
    languages = [("system", tr("As the system")), *LANGUAGES.items()]
    submenu("Language / 语言", lambda inner: add_choices(inner, languages, preferences.language, frame.set_language))
    submenu(tr("Device"), lambda inner: fill_devices(inner, frame))
    add(tr("Keys"), lambda: show_keys(frame, frame.look, WINDOW_KEYS), "F1")
    add(tr("Quit"), frame.close, "Ctrl+Q")
    return menu


def _add_views(menu: QMenu, frame: Frame, exports: Exports, to_clipboard: bool) -> None:
    for view in frame.views_in_sight():
        menu.addAction(view.title(), partial(exports.take_away, view, to_clipboard))
    menu.addAction(tr("the window"), partial(exports.take_away, frame, to_clipboard))
