"""The window's one menu, and the shortcuts that go with it."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from ...model.support.language import tr
from ..style.translation import LANGUAGES
from ..widgets.controls import add_choices
from . import dialogs
from .keys import WINDOW_KEYS

if TYPE_CHECKING:
    from .window import Window

Key = QKeySequence.StandardKey


def build_menu(window: "Window", owner: QWidget) -> QMenu:
    session, documents, preferences, menu = window.session, window.documents, window.preferences, QMenu(owner)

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

    add(tr("Undo"), session.undo, Key.Undo)
    add(tr("Redo"), session.redo, Key.Redo)
    add(tr("Reload the checkpoint"), session.reload, "Ctrl+R")
    menu.addSeparator()
    add(tr("Open a run…"), documents.choose_run, Key.Open)
    add(tr("Save the run…"), documents.choose_run_file, Key.Save)
    add(tr("Export the window…"), lambda: documents.take_away(window, False), "Ctrl+E")
    submenu(tr("Export a view"), lambda inner: _add_views(inner, window, to_clipboard=False))
    submenu(tr("Copy a view"), lambda inner: _add_views(inner, window, to_clipboard=True))
    add(tr("Copy as lesson card"), window.copy_lesson_card)
    menu.addSeparator()
    for name, text in [
        ("guess", tr("Guess the next token")),
        ("merge_words", tr("Merge subwords into words")),
        ("hide_special", tr("Hide start and end tokens")),
        ("stretch", tr("Stretch colours to the largest weight")),
    ]:
        switch(
            text,
            lambda name=name: getattr(session.display, name),
            lambda on, name=name: session.set_display(**{name: on}),
        )
    menu.addSeparator()
    add(tr("Present"), window.present, "F5")
    submenu(
        tr("Present on"),
        lambda inner: add_choices(
            inner, [(each, each.name() or "1") for each in QGuiApplication.screens()], None, window.present
        ),
    )
    switch(
        tr("Transitions when presenting"), lambda: preferences.transitions, partial(setattr, preferences, "transitions")
    )
    menu.addSeparator()
    themes = [("system", tr("As the system")), ("light", tr("Light")), ("dark", tr("Dark"))]
    submenu(tr("Theme"), lambda inner: add_choices(inner, themes, preferences.theme, window.set_theme))
    languages = [("system", tr("As the system")), *LANGUAGES.items()]
    submenu("Language / 语言", lambda inner: add_choices(inner, languages, preferences.language, window.set_language))
    submenu(tr("Device"), lambda inner: _add_devices(inner, window))
    add(tr("Keys"), lambda: dialogs.show_keys(window, window.look, WINDOW_KEYS), "F1")
    add(tr("Quit"), window.close, "Ctrl+Q")
    return menu


def _add_devices(menu: QMenu, window: "Window") -> None:
    devices = {"auto": tr("Automatic"), "cpu": "CPU", "cuda": "CUDA"} | (
        {"mps": "MPS"} if sys.platform == "darwin" else {}
    )
    add_choices(menu, devices.items(), window.session.checkpoints.device, window.set_device)


def _add_views(menu: QMenu, window: "Window", to_clipboard: bool) -> None:
    for view in window.views_in_sight():
        menu.addAction(view.title(), partial(window.documents.take_away, view, to_clipboard))
    menu.addAction(tr("the window"), partial(window.documents.take_away, window, to_clipboard))
