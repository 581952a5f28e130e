import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.numpy import load_file, save_file

from attnscope.model import load
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.visualizer.cli.entry import main
from attnscope.visualizer.shell.application import missing_library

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
        (["THE CAT SAT"], "Read in ordinary case"),
        (["Hi", "-c", "google-t5/t5-small"], "--prefix “translate English to German:”"),
        (["Hi there, you", "--max-steps", "2"], "--max-steps raises it"),
        (["我", "-c", "textbook:max_positions=3"], "no room for more"),
    ]:
        assert main(["decode", *words]) == 0
        assert message in capsys.readouterr().err


def test_what_would_be_false_is_not_said(capsys):
    load("distilbert/distilgpt2", "cpu")  # or a first download's progress would be among what is said
    capsys.readouterr()
    assert main(["decode", "The capital of France is", "-c", "distilbert/distilgpt2", "--target", "Paris"]) == 0
    assert capsys.readouterr() == (" Paris\n", "")
    for mistake, cached in [("no-mask", False), ("cross-to-decoder", False), ("no-scale", True)]:
        assert main(["decode", "Hi", "--mistake", mistake, "--max-steps", "2", "--json"]) == 0
        result = json.loads(capsys.readouterr().out)
        assert result["cached"] == (result["steps"][0]["cache_bytes"]["self"] > 0) == cached


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("words", [["decode", "Hi", "--json"], ["decode", "Hi"]])
def test_output_that_cannot_be_written_is_one_message(words):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True, env=buffered)
    assert (done.returncode, done.stderr) == (1, "attnscope: Can't use the output: No space left on device.\n")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["inspect", "-c", "dates", "--csv"], "a.csv"),
        (["figure", "1 May 2000", "-c", "dates", "--view", "lens", "-o"], "a.csv"),
        (["figure", "1 May 2000", "-c", "dates", "-o"], "a.npz"),
        (["decode", "1 May 2000", "-c", "dates", "--arrays"], "a.npz"),
    ],
)
def test_only_the_commands_own_output_is_replaced_unasked(qapp, capsys, tmp_path, words, name):
    path, pairs = tmp_path / name, "\ufeffname,date\r\n1 May 2000,2000-05-01\r\n".encode()
    path.write_bytes(pairs)
    assert main([*words, str(path)]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert path.read_bytes() == pairs
    assert main([*words, str(path), "--overwrite"]) == main([*words, str(path)]) == 0
    assert path.read_bytes() != pairs


def test_an_input_is_never_replaced_and_wildcards_are_expanded(capsys, tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("1 May 2000,2000-05-01\n")
    assert main(["inspect", str(pairs), "-c", "dates", "--csv", str(pairs), "--overwrite"]) == 1
    assert "one of this command's inputs" in capsys.readouterr().err
    for name in ("run-1", "run-2"):
        shutil.copytree(bundled_folder("dates"), tmp_path / name)
    assert main(["inspect", str(pairs), "-c", str(tmp_path / "run-*"), "--json"]) == 0
    assert [each["checkpoint"][-5:] for each in json.loads(capsys.readouterr().out)["checkpoints"]] == [
        "run-1",
        "run-2",
    ]


def test_figures_need_no_display(tmp_path):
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


@pytest.fixture
def script(few_pairs):
    return f"{few_pairs}import sys; from attnscope.visualizer.cli import main; sys.exit(main())"


def training_under_way(words, folder, command, **options):
    """A process that has saved some steps of it."""
    process = subprocess.Popen([*command, *words, "--save-every", "0"], stderr=subprocess.DEVNULL, **options)
    while not any(
        (each / "resume.safetensors").exists() and (each / "snapshots").exists()
        for each in folder.iterdir()
        if not each.name.endswith("-new")
    ):
        assert process.poll() is None
        time.sleep(0.01)
    return process


def test_overwriting_keeps_the_old_model_until_the_new_one_is_finished(tmp_path, capsys, script):
    folder = shutil.copytree(bundled_folder("dates"), tmp_path / "model")
    words = ["train", "reverse", "-o", str(folder), "--steps", "60", "--set", "batch=8", "--overwrite"]
    old = (folder / "model.safetensors").read_bytes()
    with training_under_way(words, tmp_path, [sys.executable, "-c", script]) as process:
        process.terminate()
    assert (folder / "model.safetensors").read_bytes() == old
    assert main(words) == 0
    assert "Resuming from step" in capsys.readouterr().err
    assert load(folder, "cpu").timeline.snapshots[-1].step == 60
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process there")
def test_ctrl_c_under_start_py_lets_a_slow_save_finish(tmp_path, pytestconfig, script):
    slow = f"import os, time; os.fsync = lambda _: time.sleep(0.1)\n{script}"
    starter = [sys.executable, "-c", f"import start, sys; start.become(sys.executable, '-c', {slow!r}, *sys.argv[1:])"]
    words = ["train", "reverse", "-o", str(tmp_path / "model"), "--steps", "9999", "--set", "snapshots=1"]
    with training_under_way(words, tmp_path, starter, cwd=pytestconfig.rootpath, start_new_session=True) as process:
        for saving in (False, True):  # step 2 is on disk, so the next save to begin is of step 3 or later
            while any(each.name.endswith("-new") for each in tmp_path.iterdir()) != saving:
                assert process.poll() is None
                time.sleep(0.001)
        for _ in range(2):  # as a terminal sends it, to an impatient user's whole group
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.2)
    assert process.returncode == 130
    assert load(tmp_path / "model", "cpu").timeline.snapshots[-1].step >= 3
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize("how", [signal.SIGTERM, *([signal.SIGINT, signal.SIGKILL] if os.name == "posix" else [])])
def test_a_killed_training_resumes(tmp_path, capsys, script, how):
    words = ["train", "reverse", "-o", str(tmp_path / "model"), "--steps", "60", "--set", "batch=8"]
    process = training_under_way(words, tmp_path, [sys.executable, "-c", script])
    assert main([*words, "--seed", "1", "--overwrite"]) == 1
    assert "Another training is writing to" in capsys.readouterr().err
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
from attnscope.visualizer import cli
from attnscope.visualizer.shell.window import MainWindow

show = MainWindow.show

def show_and_act(self):
    show(self)
    {act}
    workers = self.session.worker, self.session.runs.downloads.worker
    QTimer.singleShot(1500, lambda: (print("busy", any(each.is_busy() for each in workers), flush=True), {end}))

MainWindow.show = show_and_act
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
    environment = os.environ | hub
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


def test_opening_an_adapter_prints_nothing_of_torchs(pytestconfig, monkeypatch):
    monkeypatch.delenv("KINETO_LOG_LEVEL", raising=False)
    adapter = pytestconfig.rootpath / "examples" / "nn_transformer" / "adapter.py"
    command = [sys.executable, "-m", "attnscope.visualizer", "decode", "abc", "-c", adapter, "--max-steps", "2"]
    said = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr.splitlines()
    assert [line for line in said if not line.startswith("attnscope: ")] == []
