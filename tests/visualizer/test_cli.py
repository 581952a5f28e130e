import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.numpy import load_file, save_file

from attnscope.model.catalog import bundled_folder
from attnscope.visualizer.application import missing_library
from attnscope.visualizer.cli import VIEWS, main
from attnscope.visualizer.views import VIEWS as DRAWN

COMMAND = [sys.executable, "-m", "attnscope.visualizer"]
HEADLESS = {
    key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}


def test_decode_json_and_arrays(capsys, tmp_path):
    assert main(["decode", "The cat sat.", "--strategy", "beam", "--json", "--arrays", str(tmp_path / "a.npz")]) == 0
    result, arrays = json.loads(capsys.readouterr().out), np.load(tmp_path / "a.npz", allow_pickle=False)
    assert result["text"] == "Die Katze saß."
    assert (
        result["output_tokens"] == [step["token"] for step in result["steps"]] == ["Die", "Katze", "saß", ".", "⟨end⟩"]
    )
    assert [step["top"][0]["id"] for step in result["steps"]] == arrays["output_ids"][1:].tolist()
    assert {name: arrays[name].shape for name in arrays} == {
        "source_ids": (5,),
        "output_ids": (6,),
        **{f"{kind}_attention": (4, 4, 5, 5) for kind in ("self", "cross", "encoder")},
    }
    assert arrays["self_attention"].dtype == np.float32


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["decode", ""], "empty"),
        (["decode", "Hi", "--top-p", "2"], "top-p must be"),
        (["decode", "Hi", "-c", "./nowhere"], "no checkpoint"),
        (["decode", "Hi", "--arrays", "/no/such/folder/a.npz"], "Can't write"),
        (["decode", "Hi", "--arrays", "."], "not a file"),
        (["evaluate", "nowhere.tsv"], "missing"),
        (["figure", "Hi", "--step", "99", "-o", "a.png"], "no step 99"),
        (["figure", "Hi", "--layer", "4", "-o", "a.png"], "layers 0 to 3"),
        (["train", "dates", "-o", "out", "--set", "depth=3"], "depth"),
        pytest.param(
            ["decode", "Hi", "--device", "cuda"],
            "no CUDA",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="has a GPU"),
        ),
    ],
)
def test_an_error_is_one_message(qapp, capsys, words, message):
    assert main(words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "words",
    [["--help"], ["decode", "--help"], ["decode"], ["figure", "Hi", "-o", "a.bmp"], ["decode", "Hi", "--beams", "0"]],
)
def test_help_and_usage_errors_import_no_torch(words):
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True)
    assert "attnscope.visualizer.cli" in done.stderr
    assert "torch" not in done.stderr
    assert (done.returncode == 0) == ("--help" in words)


def test_what_might_mislead_is_said(capsys, tmp_path):
    folder = shutil.copytree(bundled_folder("dates"), tmp_path / "broken")
    weights = load_file(folder / "model.safetensors")
    save_file({name: weight * np.nan for name, weight in weights.items()}, folder / "model.safetensors")
    for words, message in [
        (["1 May 2000", "-c", str(folder)], "NaN instead of probabilities at step 1"),
        (["Hi", "--beams", "8"], "--beams has no effect with the greedy strategy"),
        (["Hi", "--target", "🍕"], "Part of the target"),
        (["THE CAT SAT"], "capitals"),
    ]:
        assert main(["decode", *words]) == 0
        assert message in capsys.readouterr().err


def test_figures_need_no_display(tmp_path):
    assert set(VIEWS) == {"window", *DRAWN}
    done = subprocess.run(
        [*COMMAND, "figure", "The cat sat.", "--size", "900x500", "-o", tmp_path / "a.png"],
        env=HEADLESS,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (900, 500)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_or_library_is_one_message():
    done = subprocess.run(COMMAND, env=HEADLESS, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no display" in done.stderr
    for file, package in [
        ("libEGL.so.1", "libegl1"),
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ]:
        assert f"apt install {package}." in missing_library(f"{file}: cannot open shared object file")


@pytest.mark.parametrize("how", [signal.SIGTERM, *[signal.SIGINT] * (sys.platform != "win32")])
def test_a_killed_training_resumes(tmp_path, capsys, how):
    words = ["train", "reverse", "-o", str(tmp_path / "model"), "--steps", "60", "--set", "batch=8"]
    process = subprocess.Popen([*COMMAND, *words, "--save-every", "0"], stderr=subprocess.DEVNULL)
    while not (tmp_path / "model" / "snapshots").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(how)
    assert process.wait() != 0
    assert main(words) == 0
    assert "Resuming from step" in capsys.readouterr().err
    assert main(words) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert main(["evaluate", "reverse", "-c", str(tmp_path / "model"), "--max-steps", "2", "--json"]) == 0
    assert {"bleu", "chrf"} <= json.loads(capsys.readouterr().out).keys()


SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from attnscope.visualizer import cli, window

show = window.Window.show

def show_and_act(self):
    show(self)
    {act}
    workers = self.session.worker, self.session.downloads.worker
    QTimer.singleShot(1500, lambda: (print("busy", any(each.is_busy() for each in workers), flush=True), {end}))

window.Window.show = show_and_act
{start}
"""
CLOSE, OPEN = "self.close()", "sys.exit(cli.main(sys.argv[1:]))"


@pytest.mark.parametrize(
    ("act", "end", "start", "status"),
    [
        ("self.session.set_checkpoint('some/model')", CLOSE, OPEN, 0),
        ("self.show_page('train'); self.page.start.click()", CLOSE, OPEN, 0),
        ("self.session.worker.submit('stuck', lambda: __import__('time').sleep(600), print, print)", CLOSE, OPEN, 0),
        ("self.session.set_options(strategy='beam', beams=64, min_steps=1000, max_steps=1000)", "None", OPEN, 130),
        (
            "self.session.set_options(strategy='beam', beams=64, min_steps=1000, max_steps=1000)",
            CLOSE,
            "from attnscope import model, visualizer; visualizer.show(model.decode(model.load(), 'Hi'))",
            0,
        ),
    ],
    ids=["download", "training", "stuck", "ctrl-c", "python api"],
)
def test_closing_in_mid_work_exits_cleanly(tmp_path, act, end, start, status):
    if status and sys.platform == "win32":
        pytest.skip("Ctrl-C can't be sent to one process there")
    silent = socket.create_server(("127.0.0.1", 0))  # a hub that never answers
    hub = {
        "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
        "HF_HOME": str(tmp_path),
        "NO_PROXY": "127.0.0.1",
    }
    environment = os.environ | hub | {"XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT.format(act=act, end=end, start=start)]
    with (
        silent,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as process,
    ):
        assert process.stdout.readline() == "busy True\n"
        if status:
            process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, [line for line in errors.splitlines() if "This plugin" not in line]) == (status, [])
