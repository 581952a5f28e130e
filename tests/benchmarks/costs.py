"""Launch time, peak memory, all heads on screen against BertViz, and growth with size.

xvfb-run -s "-screen 0 1920x1080x24" python tests/benchmarks/costs.py [launch] [memory] [switching] [bertviz] [growth]

`bertviz` needs that package. Linux only, for its way of reading peak memory.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.request import Moment, Request

IMPORTS = "import torch, PySide6.QtWidgets, pyqtgraph"
WORDS = "the council said on Friday that new homes would be built near the river despite protests from local people"
PEAK = "[int(line.split()[1]) * 1024 for line in open('/proc/self/status') if line.startswith('VmHWM')][0]"
# Runs the real command, and reports once a heatmap has been painted from a run that meets the condition.
UNTIL_PAINTED = """
import os, sys
from attnscope.visualizer import cli
from attnscope.visualizer.shell import application

require_qt = application.require_qt

def watch_painting(display):  # from inside the command, so that the imports happen as they always do
    require_qt(display)
    from attnscope.visualizer.views.decode.heatmap import HeatmapView

    def paint_and_report(view, event, paint=HeatmapView.paintEvent):
        paint(view, event)
        if view.placed and {condition}:
            run = view.feed.scene.run
            print({report}, flush=True)
            os._exit(0)

    HeatmapView.paintEvent = paint_and_report

application.require_qt = watch_painting
cli.main(sys.argv[1:])
"""
NEEDED = (
    "sum(each.nbytes for each in run.checkpoint.model.parameters()) + run.cross_cache_bytes + sum("
    "step.record.self_attention.nbytes + step.record.cross_attention.nbytes + step.record.cache_bytes "
    "for step in {each.step for choices in run.searches[0].rounds for each in choices})"
)


def article(words):
    return " ".join(random.Random(0).choices(WORDS.split(), k=words))


def child(code, *words):
    with tempfile.TemporaryDirectory() as home:  # no remembered settings
        began, environment = time.perf_counter(), os.environ | {"XDG_CONFIG_HOME": home}
        done = subprocess.run([sys.executable, "-c", code, *words], env=environment, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - began, [int(word) for word in done.stdout.split()]


def launch():
    window = UNTIL_PAINTED.format(condition="True", report="0")
    rounds = [(child(f"{IMPORTS}, os; os._exit(0)")[0], child(window)[0]) for _ in range(8)]
    imports, ours = (statistics.median(each) for each in zip(*rounds[1:]))
    print(f"launch to first step painted: {ours:.2f} s; the imports alone {imports:.2f} s; {ours / imports:.2f}x")


def memory():
    (imports,) = child(f"{IMPORTS}; print({PEAK})")[1]
    window = UNTIL_PAINTED.format(condition="not view.feed.scene.hypothesis.growing", report=f"{PEAK}, {NEEDED}")
    for name, words, steps in [
        ("en-de", 10, 12),
        ("google-t5/t5-small", 255, 256),
        ("facebook/bart-large-cnn", 998, 140),
    ]:
        peak, needed = child(window, article(words), "-c", name, "--min-steps", str(steps), "--max-steps", str(steps))[
            1
        ]
        floor = imports + needed
        print(
            f"peak memory, {name}, {words} words, {steps} steps: {peak >> 20} MiB of {floor >> 20}; {peak / floor:.2f}x"
        )


def switching():
    import psutil

    from attnscope.visualizer.control.session import Session
    from attnscope.visualizer.shell.application import application
    from attnscope.visualizer.state.preferences import Preferences

    app, session, levels = application(), Session("cpu"), []
    window = MainWindow(session, Preferences())
    window.show()
    for count in range(121):
        session.set_checkpoint(["en-de", "google-t5/t5-small", "zh-en", "dates"][count % 4])
        window.show_page(["decode", "inside", "tree"][count % 3])
        until = time.monotonic() + 0.3
        while session.runs.request != session.runs.shown or time.monotonic() < until:
            until = max(until, time.monotonic() + 0.3 * (session.runs.request != session.runs.shown))
            app.processEvents()
            time.sleep(0.005)
        levels += [psutil.Process().memory_info().rss >> 20] * (count % 20 == 0)
    print(f"MiB in use after every 20th switch of checkpoint: {levels}")
    session.close()


def bertviz():
    import torch
    from bertviz import model_view

    from attnscope.model import decode, load
    from attnscope.model.export.report import as_arrays
    from attnscope.visualizer.control.session import Session
    from attnscope.visualizer.shell.application import application
    from attnscope.visualizer.state.preferences import Preferences

    run = decode(load("google-t5/t5-small", "cpu"), article(255), min_steps=256, max_steps=256)
    app, session, times = application(), Session("cpu"), []
    window = MainWindow(session, Preferences())
    window.resize(1920, 1080)
    window.show()
    for _ in range(6):
        session.feed.show(None)
        while session.worker.is_busy():
            app.processEvents()
        fresh = decode(run.checkpoint, run.typed, min_steps=256, max_steps=256)  # nothing drawn from it is cached
        began = time.perf_counter()
        session.feed.show(navigation.opening(fresh, Moment(Request(), 256), session.feed.display))
        window.repaint()
        times.append(time.perf_counter() - began)
    arrays = as_arrays(run)
    layers = {name: tuple(torch.from_numpy(each[:, None])) for name, each in arrays.items() if "attention" in name}
    layers["decoder_attention"] = layers.pop("self_attention")
    began = time.perf_counter()
    html = model_view(
        **layers, encoder_tokens=list(run.source.labels), decoder_tokens=run.output_tokens, html_action="return"
    )
    theirs, ours = time.perf_counter() - began, statistics.median(times[1:])
    size = len(html.data) >> 20
    shape = f"{len(run.source.ids)} by {len(run.path)} tokens"
    print(f"all heads, {shape}: {1000 * ours:.0f} ms; BertViz {theirs:.1f} s, {size} MiB; {theirs / ours:.0f}x")
    session.close()


def growth():
    from attnscope.model import load
    from attnscope.model.decoding.decoder import Decoder

    checkpoint = load("en-de", "cpu")

    def seconds(words=20, steps=32, beams=4, branches=0):
        began = time.perf_counter()
        settings = checkpoint.settings(strategy="beam", beams=beams, min_steps=steps, max_steps=steps)
        decoder = Decoder.start(checkpoint, article(words), settings)
        run = decoder.finish()
        began = time.perf_counter() if branches else began
        for index in range(branches):
            decoder.take(step := run.path[steps // 2].step, int(step.record.top_ids[index + 10]))
            decoder.finish()
        return time.perf_counter() - began

    for name, usual in {"words": 20, "steps": 32, "beams": 4, "branches": 3}.items():
        small, large = (min(seconds(**{name: size}) for _ in range(3)) for size in (usual, 10 * usual))
        print(f"{name} from {usual} to {10 * usual}: {large / small:.1f}x the time")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["launch", "memory", "switching", "bertviz", "growth"]:
        globals()[part]()
