"""The time and size of a run's page and a lesson's handouts, and a key press in the lesson editor.

xvfb-run -s "-screen 0 1920x1080x24" python tests/benchmarks/handouts.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from explaining import seconds
from frames import article, bare_repaint, pause, percentile_95, settle
from PySide6.QtTest import QTest

from attnscope.model import decode, load
from attnscope.visualizer.control.session import Session
from attnscope.visualizer.lessons.lesson import bundled_files
from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state.intents import EditLesson
from attnscope.visualizer.state.preferences import Preferences

SENTENCE = "When the rain stopped, the children ran out to play in the garden."
FIFTEEN = ["--min-steps", "15", "--max-steps", "15"]
LONG = [article(255), "-c", "google-t5/t5-small", "--min-steps", "256", "--max-steps", "256"]


def command(title, words, path, rounds=5):
    line = [sys.executable, "-m", "attnscope.visualizer", "figure", *words, "-o", path]
    taken = seconds(lambda: subprocess.run(line, check=True), rounds)
    print(f"{title:44} {taken:6.2f} s  {path.stat().st_size / 1e6:.2f} MB", flush=True)


def typing():
    bare = bare_repaint()
    window = MainWindow(Session("cpu"), Preferences(theme="light"))
    window.resize(1920, 1080)
    window.show()
    window.session.feed.asked.emit(EditLesson(bundled_files("en")[1]))
    for _ in range(100):  # the thumbnails
        settle(window)
    frame = percentile_95(lambda index: QTest.keyClick(window.authoring.bar.words, "word "[index % 5]), pause)
    print(f"{'typing in the editor':44} {frame:6.1f} ms  {frame / bare:.2f}x")
    window.session.close()


def main(folder):
    os.environ["ATTNSCOPE_HOME"] = str(folder)
    command("en-de, 15 steps: the whole command", [SENTENCE, *FIFTEEN], folder / "short.html")
    run = decode(load("en-de", "cpu"), SENTENCE, min_steps=15, max_steps=15)
    print(f"{'the same, from Python':44} {seconds(run._repr_html_, 5):6.2f} s", flush=True)
    command("t5-small, 255 words, 256 steps", LONG, folder / "long.html", 1)
    for suffix in ("html", "pdf"):
        command(f"lesson 2, as {suffix}", ["--lesson", "2"], folder / f"lesson.{suffix}", 3)
    typing()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
