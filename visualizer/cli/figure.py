import time
from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...model.support.errors import AttnscopeError
from ..shell.application import application, require_qt
from ..views.registry import make_view
from .messages import say
from .outputs import check_output, is_figure
from .shared import run_of

if TYPE_CHECKING:
    from ..control.session import Session


def run(arguments: Namespace) -> None:
    require_qt(display=False)
    from PySide6.QtCore import QSize

    from ..control.session import Session
    from ..export.figures import export
    from ..shell.frame import Frame
    from ..state.preferences import Preferences
    from ..style.fonts import font_hint
    from ..style.theme import LEAST_SIZE, THEMES, Look
    from ..views.registry import VIEWS

    if arguments.every_step and arguments.output.suffix.lower() not in (".pdf", ".gif"):
        raise AttnscopeError("--every-step needs a .pdf file.")
    check_output(arguments.output, arguments, is_figure)
    result = run_of(arguments)
    if arguments.step is not None and not 1 <= arguments.step <= len(result.path):
        raise AttnscopeError(f"This run has steps 1 to {len(result.path)}, so there is no step {arguments.step}.")
    app, session, size = application(display=False), Session(arguments.device), QSize(*arguments.size)
    if arguments.output.suffix.lower() in (".png", ".pdf", ".gif") and (
        hint := font_hint(result.source.text, result.text)
    ):
        say(hint)
    try:
        session.feed.set_display(glosses=arguments.glosses)
        session.open_run(result, step=arguments.step or -1)
        headless = arguments.view in VIEWS and not VIEWS[arguments.view].shows_heads
        if headless or arguments.output.suffix == ".npz" or None not in (arguments.layer, arguments.head):
            session.worker.cancel("heads")
        while session.worker.is_busy():  # the heads to open on are still being picked
            app.processEvents()
            time.sleep(0.002)
        _choose_heads(session, arguments)
        if arguments.view == "window":
            subject = Frame(session, Preferences(theme=arguments.theme))
            subject.build()
            room = size * max(1, LEAST_SIZE[0] / size.width(), LEAST_SIZE[1] / size.height())
            subject.show_unseen(room.width(), room.height())
            app.processEvents()
        else:
            subject = make_view(arguments.view, session.feed)
            subject.set_look(Look(THEMES[arguments.theme]))
        for _ in export(subject, session.feed, arguments.output, size, every_step=arguments.every_step):
            app.processEvents()
            time.sleep(0.001)
    finally:
        session.close()


def _choose_heads(session: "Session", arguments: Namespace) -> None:
    from ..state import navigation
    from ..state.selection import followed_head

    if not (scene := session.scene):
        return
    given = {
        part: None if value == "mean" else value
        for part in ("layer", "head")
        if (value := getattr(arguments, part)) is not None
    }
    sizes, own_kind = scene.run.checkpoint.traits.heads, arguments.view.removeprefix("all-")
    kinds: list[Any] = [own_kind] if own_kind in sizes else [kind for kind in sizes if kind != "encoder"]
    for kind in kinds:
        head = replace(scene.heads[kind], **given)
        if not head.fits(sizes):
            layers, heads = sizes[kind]
            raise AttnscopeError(f"The model's {kind} attention has layers 0 to {layers - 1}, heads 0 to {heads - 1}.")
        session.feed.move(navigation.with_head, head)
    head = replace(followed_head(scene), **given)  # the walk opens on that head's weights
    session.feed.move(navigation.to_operation, f"{head.kind}:{head.layer or 0}:softmax")
