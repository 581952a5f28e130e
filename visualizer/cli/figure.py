import os
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...model.checkpoint.typed_token import token_for
from ...model.support.errors import AttnscopeError
from ...model.support.files import write_atomically
from ..shell.application import application, require_qt
from ..views.registry import VIEWS, make_view
from .arguments import MODEL_OPTIONS, refuse_options
from .messages import say
from .outputs import check_output, is_figure
from .shared import checkpoint_of, run_of

if TYPE_CHECKING:
    from PySide6.QtCore import QSize

    from ..control.session import Session
    from ..shell.frame import Frame
    from ..state.scene import Shown


def run(arguments: Namespace) -> None:
    if [arguments.text, arguments.run, arguments.lesson].count(None) != 2:
        raise AttnscopeError("Give one of TEXT, --run and --lesson.")
    if arguments.every_step and arguments.output.suffix.lower() not in (".pdf", ".gif", ".html"):
        raise AttnscopeError("--every-step needs a .pdf file.")
    check_output(arguments.output, arguments, is_figure)
    require_qt(display=False)
    from ..control.session import Session
    from ..style.translation import use_language

    application(display=False)
    use_language(arguments.language)
    with closing(Session(arguments.device)) as session:
        _lesson(session, arguments) if arguments.lesson is not None else _figure(session, arguments)


def _lesson(session: Session, arguments: Namespace) -> None:
    from PySide6.QtCore import QSize

    from ..export.handouts import SLIDE, export_lesson
    from ..export.unseen import carry_out
    from ..lessons.lesson import bundled_lessons, read_lesson
    from ..style.theme import THEMES

    refuse_options(
        arguments,
        "a lesson",
        *MODEL_OPTIONS,
        "view",
        "step",
        "layer",
        "head",
        "glosses",
        "fold_template",
        "method",
        "versus",
    )
    if arguments.lesson.isdecimal():
        course = bundled_lessons(arguments.language)
        if not 1 <= int(arguments.lesson[:9]) <= len(course):
            raise AttnscopeError(
                f"The course has lessons 1 to {len(course)}, so there is no lesson {arguments.lesson}."
            )
        lesson = course[int(arguments.lesson) - 1]
    else:
        lesson = read_lesson(Path(os.path.expanduser(arguments.lesson)))  # noqa: PTH111
    if any(card.train for card in lesson.cards):
        say("This lesson trains a model, which takes a minute or so.")
    size = QSize(*arguments.size) if arguments.size else SLIDE
    carry_out(export_lesson(lesson, session, arguments.output, THEMES[arguments.theme], size))


def _figure(session: Session, arguments: Namespace) -> None:
    from PySide6.QtCore import QSize

    from ..export.figures import export
    from ..export.unseen import carry_out, wait_for_heads
    from ..state import navigation
    from ..style.fonts import font_hint
    from ..style.theme import THEMES, Look

    suffix, view, size = arguments.output.suffix.lower(), arguments.view, QSize(*arguments.size or (1920, 1080))
    shown = _open(session, arguments)
    scene = session.scene
    assert scene
    if arguments.step is not None and not 1 <= arguments.step <= len(scene.hypothesis):
        raise AttnscopeError(f"This run has steps 1 to {len(scene.hypothesis)}, so there is no step {arguments.step}.")
    if arguments.step or not shown.page:  # a run that the window saved has a step of its own
        session.feed.move(navigation.to_step, arguments.step or (1 if suffix == ".html" else -1))
    if suffix in (".png", ".pdf", ".gif") and (hint := font_hint(scene.run.source.text, scene.run.text)):
        say(hint)
    session.feed.set_display(
        glosses=arguments.glosses or scene.display.glosses,
        fold_template=arguments.fold_template or scene.display.fold_template,
        method=arguments.method or scene.display.method,
    )
    if arguments.versus is not None:
        session.feed.move(navigation.with_versus, token_for(scene.run.checkpoint, arguments.versus))
    if (
        (view in VIEWS and not VIEWS[view].shows_heads)
        or suffix == ".npz"
        or None not in (arguments.layer, arguments.head)
    ):
        session.worker.cancel("heads")
    wait_for_heads(session)
    _choose_heads(session, arguments, walk=not shown.page or (arguments.layer, arguments.head) != (None, None))
    if view in VIEWS:
        subject = make_view(view, session.feed)
        subject.set_look(Look(THEMES[arguments.theme]))
    elif suffix == ".html":
        from ..export.web.run_page import run_page

        write_atomically(arguments.output, carry_out(run_page(session.feed, THEMES[arguments.theme])).encode())
        return
    else:
        subject = _window(session, arguments.theme, shown, size)
    carry_out(export(subject, session.feed, arguments.output, size, every_step=arguments.every_step))


def _open(session: Session, arguments: Namespace) -> Shown:
    from ...model.export.open_run import open_saved
    from ..control.run_files import show_reopened
    from ..state.scene import Shown

    if arguments.run is None:
        session.open_run(run_of(arguments))
        return Shown()
    refuse_options(arguments, "a saved run")
    given = checkpoint_of(arguments) if any(getattr(arguments, name) for name in MODEL_OPTIONS) else None
    reopened = open_saved(arguments.run, given, arguments.device)
    if not reopened.run.checkpoint.has_weights:
        say(f"The run is drawn without {reopened.run.checkpoint.name}, which was not found. -c gives it.")
    return show_reopened(session, reopened)


def _window(session: Session, theme: Any, shown: Shown, size: QSize) -> Frame:
    from PySide6.QtCore import QCoreApplication

    from ..shell.frame import Frame
    from ..state.preferences import Preferences
    from ..style.theme import LEAST_SIZE

    frame = Frame(session, Preferences(theme=theme))
    frame.build()
    frame.show_as(shown)
    room = size * max(1, LEAST_SIZE[0] / size.width(), LEAST_SIZE[1] / size.height())
    frame.show_unseen(room.width(), room.height())
    QCoreApplication.processEvents()
    return frame


def _choose_heads(session: Session, arguments: Namespace, walk: bool) -> None:
    from ..state import navigation
    from ..state.selection import followed_head

    if not (scene := session.scene):
        return
    given = {
        part: None if value == "mean" else value
        for part in ("layer", "head")
        if (value := getattr(arguments, part)) is not None
    }
    sizes, own_kind = scene.run.checkpoint.traits.heads, (arguments.view or "").removeprefix("all-")
    kinds: list[Any] = [own_kind] if own_kind in sizes else [kind for kind in sizes if kind != "encoder"]
    for kind in kinds:
        head = replace(scene.heads[kind], **given)
        if not head.fits(sizes):
            layers, heads = sizes[kind]
            raise AttnscopeError(f"The model's {kind} attention has layers 0 to {layers - 1}, heads 0 to {heads - 1}.")
        session.feed.move(navigation.with_head, head)
    if walk:  # it opens on that head's weights
        head = replace(followed_head(scene), **given)
        session.feed.move(navigation.to_operation, f"{head.kind}:{head.layer or 0}:softmax")
