"""Opening the window, and closing it cleanly."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication

from ..model.run import Run
from .application import application
from .preferences import Preferences, read_preferences, write_preferences
from .session import Session
from .state import Moment, Request
from .translation import use_language
from .trust import opens_unasked
from .window import Window


def open_window(request: Request | None = None, run: Run | None = None, device: str = "auto") -> bool:
    """Returns when the window is closed: False if a thread is still stuck in its work."""
    app, preferences = application(), read_preferences()
    use_language(preferences.language)
    session = Session(device)
    session.set_display(top_k=preferences.top_k)
    if run is None:
        _begin(session, request, preferences)  # first, so that the model loads while the window is being made
    window = Window(session, preferences)
    if not window.restoreGeometry(preferences.geometry):
        room = window.screen().availableGeometry().size()
        window.resize(room * 0.9)
        if room.height() < 900:
            window.setWindowState(Qt.WindowState.WindowMaximized)
    if run is not None:
        session.open_run(run)
    window.show()
    with _safeguards(window) as interrupted:
        app.exec()
    window.close()
    write_preferences(preferences)
    idle = session.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return idle


def _begin(session: Session, request: Request | None, preferences: Preferences) -> None:
    """What the command line asks for, or else what was open last time. If neither opens, the bundled model."""
    remembered = Request(preferences.checkpoint, preferences.text, preferences.options)
    request = request or (remembered if opens_unasked(remembered.checkpoint) else Request())

    def fall_back(error: Exception) -> None:
        session.failed.disconnect(fall_back)
        if session.scene is None and request != Request():
            # Its arrival clears the message, so the message is given again.
            session.ask(Moment(Request()), then=lambda: session.report_refusal(error, Moment(request)))

    session.failed.connect(fall_back)
    session.ask(Moment(request))


@contextmanager
def _safeguards(window: Window) -> Iterator[threading.Event]:
    interrupted, hook, collecting = threading.Event(), sys.excepthook, gc.isenabled()

    def interrupt(*_: object) -> None:
        interrupted.set()
        QApplication.exit()

    # Python collects garbage in whichever thread is running, and a widget must not die in the worker.
    collector = GarbageCollector()
    gc.freeze()  # torch's and Qt's million objects stay for good, so collections needn't visit them
    pulse = QTimer(window, interval=200)  # Python handles signals only while it runs
    pulse.timeout.connect(lambda: None)
    pulse.start()
    handler = signal.signal(signal.SIGINT, interrupt)
    sys.excepthook = lambda _kind, error, _traceback: window.report(error)
    try:
        yield interrupted
    finally:
        sys.excepthook = hook
        signal.signal(signal.SIGINT, handler)
        collector.timer.stop()
        gc.unfreeze()
        if collecting:
            gc.enable()
