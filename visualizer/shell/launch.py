"""Opening the window, and closing it cleanly."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from ...model.decoding.run import Run
from ...model.export.run_file import SUFFIX
from ...model.formats.trust import opens_unasked
from ...model.support.devices import why_not
from ..control.folders import preferences_file
from ..control.session import Session
from ..state.preferences import Preferences, read_preferences, write_preferences
from ..state.request import Moment, Request
from ..style.translation import current_language, use_language
from .application import application
from .devices import tell_of_idle_card
from .signals import on_stop_signals
from .welcome import OPENINGS
from .window import MainWindow


def open_window(
    request: Request | None = None, run: Run | None = None, device: str | None = None, file: Path | None = None
) -> bool:
    """Returns when the window is closed: False if a thread is still stuck in its work."""
    app, preferences = application(), read_preferences(preferences_file())
    use_language(preferences.language)
    if device is None:  # the remembered one may be gone
        device = preferences.device if preferences.device == "auto" or not why_not(preferences.device) else "auto"
    session = Session(device)
    session.feed.set_display(top_k=preferences.top_k, glosses=preferences.glosses)
    if run is None and not (file and file.suffix.lower() == SUFFIX and request is None):
        _begin(session, request, preferences)  # first, so that the model loads while the window is being made
    window = MainWindow(session, preferences)
    if not window.restoreGeometry(preferences.geometry):
        room = window.screen().availableGeometry().size()
        window.resize(room * 0.9)
        window.move(window.screen().availableGeometry().center() - window.rect().center())
        if room.height() < 900:
            window.setWindowState(Qt.WindowState.WindowMaximized)
    # Or a crash would take a lesson that lies elsewhere off the list.
    window.documents.lesson_listed.connect(lambda: write_preferences(preferences, preferences_file()))
    if run is not None:
        session.open_run(run)
    if file:
        _open_file(window, file)
    window.welcome.setVisible(preferences.welcome and not file)
    window.show()
    if device == "auto":
        tell_of_idle_card(window)
    window.closing.tell_of_kept(preferences.kept)
    preferences.kept = []
    with _safeguards(window) as interrupted:
        app.exec()
        window.close()
        while window.work.outbox.busy:  # the event loop was ended from outside, as on logging out
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    write_preferences(preferences, preferences_file())
    idle = session.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return idle


def _open_file(window: MainWindow, file: Path) -> None:
    """After a checkpoint that the command line names for a run, so that the run finds it."""
    runs = window.session.runs
    if file.suffix.lower() == SUFFIX and runs.awaiting:
        runs.settled.connect(lambda: window.documents.open_path(file), Qt.ConnectionType.SingleShotConnection)
    else:
        window.documents.open_path(file)


def _begin(session: Session, request: Request | None, preferences: Preferences) -> None:
    """What the command line asks for, or else what was open last time. If neither opens, the bundled model."""
    may_reopen = opens_unasked(preferences.checkpoint, preferences.tokenizer)
    moment = preferences.moment() if not request and may_reopen else Moment(request or Request())
    if not request and preferences.text is None and preferences.welcome:
        moment = OPENINGS[current_language()]

    def fall_back(error: Exception) -> None:
        session.feed.failed.disconnect(fall_back)
        if session.scene is None and moment.request != Request():
            # Its arrival clears the message, so the message is given again.
            session.ask(Moment(Request()), then=lambda: session.runs.refuse(moment, error))

    session.feed.failed.connect(fall_back)
    session.ask(replace(moment, launching=True))


@contextmanager
def _safeguards(window: MainWindow) -> Iterator[threading.Event]:
    interrupted, hook, collecting = threading.Event(), sys.excepthook, gc.isenabled()

    def interrupt() -> None:
        interrupted.set()
        QTimer.singleShot(0, window, window.close)  # which waits for any save, however often it is asked

    # Python collects garbage in whichever thread is running, and a widget must not die in the worker.
    collector = GarbageCollector()
    gc.freeze()  # torch's and Qt's million objects stay for good, so collections needn't visit them
    pulse = QTimer(window, interval=200)  # Python handles signals only while it runs
    pulse.timeout.connect(lambda: None)
    pulse.start()
    sys.excepthook = lambda _kind, error, _traceback: window.report(error)
    try:
        with on_stop_signals(interrupt):
            yield interrupted
    finally:
        sys.excepthook = hook
        collector.timer.stop()
        gc.unfreeze()
        if collecting:
            gc.enable()
