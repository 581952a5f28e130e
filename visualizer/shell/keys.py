"""The plain keys. They are handled as key presses and not as shortcuts, so none can fire while the user types."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from ...model.support.language import mark, tr
from ..control.feed import SceneFeed
from ..lessons.player import LessonPlayer
from ..state import navigation
from ..state.intents import ShowView
from ..state.scene import Scene
from ..state.selection import head_in, walk_of
from ..style.theme import Look
from ..widgets.controls import label
from ..widgets.dialog import ask
from ..widgets.layouts import column, row, wide

COMMON_KEYS = [
    ("→  ←", mark("next and previous token")),
    ("Home  End", mark("first and last step")),
    ("↓  ↑", mark("switch between beams and branches")),
    ("]  [", mark("next and previous cross or encoder head")),
    ("}  {", mark("next and previous self head")),
    ("G", mark("guess the next token")),
    ("W", mark("word-by-word glosses on or off")),
    ("N", mark("next step at which the model was unsure")),
    ("Y", mark("why this token?")),
    ("T", mark("type a sentence")),
    ("Shift+Enter", mark("a new line in the sentence")),
    ("C", mark("back to the lesson's card")),
]
WINDOW_KEYS = [
    ("Page Down, Up", mark("the next or previous card, operation or token")),
    (mark("Space"), mark("play or pause")),
    *COMMON_KEYS,
    ("1 … 9", mark("pages")),
    ("Esc", mark("dismiss a message, or show all cards again")),
    ("Tab", mark("go to a control or view; in a view, arrows and Enter pick")),
    ("+  −  Shift+← →", mark("zoom and pan the heatmap or chart that has the focus")),
    ("F10", mark("the menu")),
]
PRESENTING_KEYS = [
    ("Page Down, Up", mark("next, previous card, operation or token")),
    *COMMON_KEYS,
    ("S  V  L", mark("the controls, the views, the lessons")),
    (".  B", mark("blank the screen")),
    ("+  −", mark("larger, smaller")),
    ("M", mark("animations on or off")),
    ("Esc", mark("leave")),
]


def move_by_key(event: QKeyEvent, feed: SceneFeed, player: LessonPlayer, view: str) -> None:
    """The keys that do the same in the window and on the projector. `view` is the one that has the user's eye."""
    kind = "encoder" if feed.scene and (head := head_in(view, feed.scene)) and head.kind == "encoder" else "cross"
    moves: dict[Qt.Key | str, Callable[[Scene], Scene]] = {
        Qt.Key.Key_Right: navigation.advance,
        Qt.Key.Key_Left: navigation.back,
        Qt.Key.Key_Home: partial(navigation.go, index=0),
        Qt.Key.Key_End: navigation.to_end,
        Qt.Key.Key_Down: partial(navigation.switch_hypothesis, by=1),
        Qt.Key.Key_Up: partial(navigation.switch_hypothesis, by=-1),
        Qt.Key.Key_N: navigation.to_unsure,
        "]": partial(navigation.switch_head, kind=kind, by=1),
        "[": partial(navigation.switch_head, kind=kind, by=-1),
        "}": partial(navigation.switch_head, kind="self", by=1),
        "{": partial(navigation.switch_head, kind="self", by=-1),
    }
    if move := moves.get(Qt.Key(event.key())) or moves.get(event.text()):
        feed.move(move)
    elif switch := {"g": "guess", "w": "glosses"}.get(event.text().lower()):
        feed.set_display(**{switch: not getattr(feed.display, switch)})
    elif event.text().lower() == "y":
        feed.asked.emit(ShowView("why"))
    elif event.text().lower() == "c":
        player.come_back()


def move_on(by: int, feed: SceneFeed, player: LessonPlayer, view: str) -> None:
    """A clicker's two keys go to the next thing: a hidden answer, then a card, an operation, a stage or a token."""
    scene = feed.scene
    if player.lesson and not (by > 0 and scene and scene.concealed):
        player.move_on(by)
    elif view == "inside" and scene and walk_of(scene) and not player.lesson:
        feed.move(navigation.walk_on, by)
    elif view == "arithmetic" and not player.lesson:
        feed.move(navigation.next_stage, by)
    else:
        feed.move(navigation.advance if by > 0 else navigation.back)


def show_keys(parent: QWidget, look: Look, keys: Sequence[tuple[str, str]]) -> QDialog:
    rows = [row(wide(label(tr(key), "title"), 190), label(tr(text)), None) for key, text in keys]
    return ask(parent, look, tr("Keys"), [column(*rows, spacing=5)], tr("Close"), None)
