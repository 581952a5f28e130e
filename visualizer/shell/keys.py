"""The plain keys. They are handled as key presses and not as shortcuts, so none can fire while the user types."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from ...model.support.language import mark
from ..control.session import Session

COMMON_KEYS = [
    ("→  ←", mark("next and previous token")),
    ("Home  End", mark("first and last step")),
    ("↓  ↑", mark("switch between beams and branches")),
    ("]  [", mark("next and previous cross head")),
    ("}  {", mark("next and previous self head")),
    ("G", mark("guess the next token")),
    ("T", mark("type a sentence")),
]
WINDOW_KEYS = [
    ("Page Down, Up", mark("the next or previous card, operation or token")),
    (mark("Space"), mark("play or pause")),
    *COMMON_KEYS,
    ("1 … 7", mark("pages")),
    ("Esc", mark("dismiss a message, or show all cards again")),
    ("Tab", mark("go to a control or view; in a view, arrows and Enter pick")),
    ("+  −  Shift+← →", mark("zoom and pan the heatmap that has the focus")),
    ("F10", mark("the menu")),
]
PRESENTING_KEYS = [
    ("Page Down, Up", mark("next, previous card, operation or token")),
    *COMMON_KEYS,
    (".  B", mark("blank the screen")),
    ("+  −", mark("larger, smaller")),
    ("M", mark("transitions on or off")),
    ("Esc", mark("leave")),
]


def move_by_key(event: QKeyEvent, session: Session) -> bool:
    """The keys that do the same in the window and on the projector."""
    moves = {
        Qt.Key.Key_Right: session.advance,
        Qt.Key.Key_Left: session.back,
        Qt.Key.Key_Home: lambda: session.go(0),
        Qt.Key.Key_End: session.finish,
        Qt.Key.Key_Down: lambda: session.switch_hypothesis(1),
        Qt.Key.Key_Up: lambda: session.switch_hypothesis(-1),
    }
    text, scene = event.text().lower(), session.scene
    if move := moves.get(Qt.Key(event.key())):
        move()
    elif text == "g":
        session.set_display(guess=not session.display.guess)
    elif text in ("[", "]", "{", "}") and scene:
        head = scene.heads.get("cross" if text in "[]" else "self") or scene.heads["self"]
        layers, heads = scene.run.checkpoint.traits.heads[head.kind]
        place = (head.layer or 0) * heads + (head.head or 0) + (1 if text in "]}" else -1)
        session.set_head(replace(head, layer=place // heads % layers, head=place % heads))
    else:
        return False
    return True
