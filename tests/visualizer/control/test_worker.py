import threading
import time

import pytest
from PySide6.QtWidgets import QWidget
from torch import nn

from attnscope.visualizer.control import right_of_way
from attnscope.visualizer.control.worker import Priority, Worker


def test_a_long_job_gives_way_and_a_replaced_one_is_never_heard_from(qtbot):
    worker, heard, urgent_done = Worker(), [], threading.Event()

    def long():
        while not urgent_done.is_set():
            yield
        return "long"

    worker.submit("background", long, heard.append, heard.append, priority=Priority.BACKGROUND)
    worker.submit("urgent", lambda: "stale", heard.append, heard.append)
    worker.submit("urgent", lambda: urgent_done.set() or "fresh", heard.append, heard.append)
    qtbot.waitUntil(lambda: not worker.is_busy())
    assert heard == ["fresh", "long"]
    assert worker.stop()


def test_a_job_that_an_abandoned_thread_was_in_goes_on_in_the_new_one(qtbot):
    worker, heard, inside, gate = Worker(), [], threading.Event(), threading.Event()

    def job():
        inside.set()
        gate.wait(30)
        yield
        return "done"

    worker.submit("slot", job, heard.append, heard.append)
    assert inside.wait(30)
    worker.abandon()
    worker.submit("other", lambda: "other", heard.append, heard.append)
    qtbot.waitUntil(lambda: heard == ["other"])  # so the new thread is idle by now
    gate.set()
    qtbot.waitUntil(lambda: heard == ["other", "done"])
    assert worker.stop()


class Layers(nn.Module):
    """A pass that never ends by itself, and counts its layers."""

    def __init__(self):
        super().__init__()
        self.layer, self.count, self.going = nn.Identity(), 0, True

    def forward(self):
        while self.going:
            self.layer(None)
            self.count += 1
            time.sleep(0.0005)


class Window(QWidget):
    def __init__(self, layers):
        super().__init__()
        self.layers, self.passed = layers, []

    def paintEvent(self, event):
        before = self.layers.count
        time.sleep(0.02)
        self.passed.append(self.layers.count - before)


@pytest.fixture
def mid_pass(qtbot):
    worker, layers = Worker(), Layers()
    worker.submit("pass", layers, print, print)
    qtbot.waitUntil(lambda: layers.count > 0)
    yield worker, layers
    layers.going = False
    assert worker.stop()


def test_a_pass_stands_still_while_a_frame_is_painted(qtbot, mid_pass, monkeypatch):
    monkeypatch.setattr(right_of_way, "LONGEST_WAIT", 60)
    worker, layers = mid_pass
    qtbot.addWidget(window := Window(layers))
    window.show()
    qtbot.waitUntil(lambda: bool(window.passed))
    window.passed.clear()
    worker.give_way()
    window.update()
    qtbot.waitUntil(lambda: bool(window.passed))
    assert window.passed[0] <= 1
    count = layers.count
    qtbot.waitUntil(lambda: layers.count > count + 5)


def test_a_pass_gets_its_share_though_one_frame_follows_another(qapp, mid_pass, monkeypatch):
    monkeypatch.setattr(right_of_way, "LONGEST_WAIT", 600)
    monkeypatch.setattr(right_of_way, "LEAST_SHARE", 0.9999)
    worker, layers = mid_pass
    worker.give_way()
    time.sleep(0.01)
    qapp.processEvents()
    worker.give_way()
    layers.going, done = False, threading.Event()
    worker.submit("next", done.set, print, print)
    assert done.wait(30)


def test_a_pass_goes_on_if_the_window_waits_for_it(mid_pass):
    worker, layers = mid_pass
    worker.give_way()
    layers.going = False
    done = threading.Event()
    worker.submit("next", done.set, print, print)
    assert done.wait(30)
