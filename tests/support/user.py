"""Someone who works the real window."""

import threading
import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from attnscope.model.decoding.stepper import Stepper
from attnscope.visualizer.control.session import Session
from attnscope.visualizer.shell.application import application
from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state.intents import Take
from attnscope.visualizer.state.preferences import Preferences
from attnscope.visualizer.state.request import Moment, Request
from attnscope.visualizer.style.translation import use_language


def written_in(view):
    """Every line of text of a fresh painting, in the view's units."""
    table = getattr(view, "grid", None)
    if table:
        table.horizontalHeader().texts.clear()
    view.grab()
    found = list(view.texts)
    if not (table and table.isVisible()):
        return found
    header = table.horizontalHeader()
    for part, texts in [(table.viewport(), table.texts), *((header, each) for each in header.texts.values())]:
        corner = part.mapTo(view, QPoint())
        x, y = corner.x() / view.look.scale, corner.y() / view.look.scale
        found += [each._replace(x=each.x + x, y=each.y + y) for each in texts]
    return found


class Gate:
    """Slows each step down, and can stop the worker inside one."""

    def __init__(self):
        self.open, self.reached = threading.Event(), threading.Event()
        self.open.set()

    def hold(self):
        self.open.clear()
        self.reached.wait(0.3)  # there may be no step left to be in

    def pass_through(self):
        time.sleep(0.03)
        if not self.open.is_set():
            self.reached.set()
            self.open.wait(60)


class User:
    """Works the real window, with real key and mouse events."""

    def __init__(self, size=(1456, 819)):
        self.app = application()
        self.session = Session("cpu")
        self.window = MainWindow(self.session, Preferences(theme="light", language="en"))
        self.errors = []
        self.session.feed.failed.connect(self.errors.append)
        self.window.resize(*size)
        self.window.show()

    @property
    def scene(self):
        return self.session.scene

    @property
    def surface(self):
        return self.window.presentation or self.window

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        pulse = QTimer(interval=10)  # for a condition that no event announces
        pulse.start()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        pulse.stop()

    def settle(self):
        """Until all is computed and painted. Painting may itself ask for more."""
        quiet = 0
        while quiet < 4:  # a change of layout reaches the screen over several turns of the event loop
            quiet = 0 if self.is_busy() else quiet + 1
            self.until(lambda: not self.is_busy())
            self.app.processEvents()
        return self.settle() if self.is_busy() else self

    def is_busy(self):
        return self.session.worker.is_busy() or self.window.work.outbox.busy

    @contextmanager
    def slow_steps(self):
        gate, step = Gate(), Stepper.step
        Stepper.step = lambda *arguments: (step(*arguments), gate.pass_through())[0]
        try:
            yield gate
        finally:
            Stepper.step = step
            gate.open.set()

    def open(self, checkpoint="en-de", text=None, step=1, **options):
        self.session.ask(Moment(Request(checkpoint, text, options), step))
        return self.settle()

    def take(self, token):
        self.session.feed.asked.emit(Take(token, self.scene.step))

    def click_row(self, view, row, column=0):
        rect = view.grid.visualRect(view.grid.cells.index(row, column))
        QTest.mouseClick(view.grid.viewport(), Qt.MouseButton.LeftButton, pos=rect.center())
        self.settle()

    def click_header(self, view, column):
        header = view.grid.horizontalHeader()
        QTest.mouseClick(
            header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionPosition(column) + 20, 9)
        )
        self.settle()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            target = self.surface.focusWidget() or self.surface
            QTest.keyClick(target, getattr(Qt.Key, f"Key_{key}") if len(key) > 1 else key, modifier)
            self.settle()

    def type(self, edit, text):
        edit.setFocus()
        edit.selectAll()
        edit.insert(text)
        QTest.keyClick(edit, Qt.Key.Key_Return)
        self.settle()

    def click(self, widget, rect=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=self.pixel(widget, rect) if rect else QPoint())
        self.settle()

    def hover(self, view, rect):
        point = view.mapTo(self.window, self.pixel(view, rect))
        for each in (point + QPoint(1, 0), point):  # Qt drops a move to where an earlier test left the pointer
            QTest.mouseMove(self.window.windowHandle(), each)
        self.settle()

    def pick(self, picker, text):
        picker.menu().aboutToShow.emit()
        next(action for action in picker.menu().actions() if action.text() == text).trigger()
        self.settle()

    def answer_dialog(self, path):
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def view(self, name):
        self.window.show_view(name)
        self.settle()
        cards = self.window.page.cards
        return (cards["cache beside"] if name == "cache" and cards[name].isHidden() else cards[name]).view

    @staticmethod
    def pixel(view, rect):
        return (rect.center() * view.look.scale).toPoint()

    @staticmethod
    def texts(view):
        return [each.text for each in written_in(view)]

    def close(self):
        self.window.close()
        self.until(self.window.isHidden)
        assert self.session.close(), "a thread was left working"
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        use_language("en")
