"""Key press to painted frame at 1920x1080, against repainting one bare full-window pyqtgraph image.

xvfb-run -s "-screen 0 1920x1080x24" python tests/benchmarks/frames.py [pages] [busy] [long] [bart]
"""

import gc
import random
import sys
import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from attnscope.visualizer.control.session import Session
from attnscope.visualizer.shell.application import application
from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.preferences import Preferences
from attnscope.visualizer.state.request import Moment, Request

PRESSES = 200
SENTENCE = "When the rain stopped, the children ran out to play in the garden."
WORDS = "the council said on Friday that new homes would be built near the river despite protests from local people"
app = application()


def percentile_95(action, between=lambda: None):
    times = []
    for index in range(PRESSES + 10):
        between()
        began = time.perf_counter()
        action(index)
        app.processEvents()
        times.append(time.perf_counter() - began)
    return 1000 * np.percentile(times[10:], 95)


def bare_repaint():
    view = pg.GraphicsLayoutWidget()
    view.ci.setContentsMargins(0, 0, 0, 0)
    view.addViewBox(defaultPadding=0).addItem(image := pg.ImageItem(axisOrder="row-major"))
    image.setLookupTable(pg.colormap.get("viridis").getLookupTable(nPts=256))
    view.resize(1920, 1080)
    view.show()
    QTest.qWaitForWindowExposed(view)
    pictures = np.random.default_rng(0).integers(0, 256, (4, 128, 128), np.uint8)

    def repaint(index):
        image.setImage(pictures[index % 4], levels=(0, 255))
        app.processEvents()  # the scene asks for its repaint one turn later

    result = percentile_95(repaint, pause)
    view.close()
    return result


def pause():
    """As between the repeats of a held key."""
    until = time.monotonic() + 0.03
    while time.monotonic() < until:
        app.processEvents()
        time.sleep(0.002)


def settle(window):
    for _ in range(3):
        pause()
        while window.session.worker.is_busy():
            pause()


def ask(window, checkpoint, text, **options):
    window.session.ask(Moment(Request(checkpoint, text, options)))
    settle(window)


def report(title, window, bare, keys=None, start=0):
    window.session.feed.move(navigation.go, start)
    span = min(12, len(window.session.scene.hypothesis) - 1)
    keys = keys or [Qt.Key.Key_Right] * span + [Qt.Key.Key_Left] * span
    frame = percentile_95(lambda index: QTest.keyClick(window, keys[index % len(keys)]), pause)
    print(f"{title:44} {frame:6.1f} ms  {frame / bare:.2f}x", flush=True)


def article(words):
    return " ".join(random.Random(0).choices(WORDS.split(), k=words))


def main(parts):
    bare = bare_repaint()
    print(f"{'bare pyqtgraph image':44} {bare:6.1f} ms")
    window = MainWindow(Session("cpu"), Preferences(theme="light"))
    window.resize(1920, 1080)
    window.show()
    QTest.qWaitForWindowExposed(window)
    ask(window, "en-de", SENTENCE)
    gc.freeze()  # as the launcher does
    if "pages" in parts:
        views = "decode grid cache model tokens positions inside arithmetic steps lens forcing work what-if tree heads"
        for view in [
            *views.split(),
            "cache-contents",
            "cache-limit",
            "cache-scale",
            "why",
            "why-map",
            "why-parts",
            "compare",
            "train",
            "lessons",
        ]:
            window.show_view(view)
            settle(window)
            report(view, window, bare)
        window.show_view("inside")
        report("inside, by operation", window, bare, [Qt.Key.Key_Down])
        ask(window, "en-de", SENTENCE, strategy="beam")
        for view in ("decode", "tree", "cache-beams"):
            window.show_view(view)
            report(f"{view}, 4 beams", window, bare)
    if "busy" in parts:
        window.show_view("train")
        window.page.start.click()
        window.show_view("decode")
        while not (window.work.training.previews and window.work.training.previews[0].step):
            pause()
        report("decode, while training", window, bare)
        window.work.training.pause()
        request = Request("google-t5/t5-small", article(30), {"min_steps": 1000, "max_steps": 1000})
        window.session.ask(Moment(request))
        while window.session.runs.shown != request or len(window.session.scene.hypothesis) < 13:
            pause()
        report("decode, while t5-small decodes", window, bare)
    window.show_view("decode")
    if "long" in parts:
        ask(window, "en-de", article(60), min_steps=520, max_steps=520)
        for start in (5, 500):
            report(f"520 steps, from step {start}", window, bare, start=start)
            report(
                f"520 steps, changing head at step {start}",
                window,
                bare,
                [Qt.Key.Key_BracketRight, Qt.Key.Key_BraceRight],
                start,
            )
    if "bart" in parts:
        ask(window, "facebook/bart-large-cnn", article(998), min_steps=140, max_steps=140)
        report(f"bart-large-cnn, {len(window.session.scene.run.source.ids)} by 140 tokens", window, bare, start=125)
        report("the same, changing head", window, bare, [Qt.Key.Key_BracketRight], 139)
    window.session.close()


if __name__ == "__main__":
    main(sys.argv[1:] or ["pages", "busy", "long"])
