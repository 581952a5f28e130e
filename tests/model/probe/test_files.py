"""Adapters as files: their imports, errors and prints."""

import gc
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.support.errors import AdapterError

EXAMPLE = Path(__file__).parents[3] / "examples" / "from_scratch"


@pytest.fixture
def project(tmp_path):
    """A copy of the example. `top` goes first in its adapter, `forward` first in its forward, and `files` beside it."""

    def project(name="project", top="", forward="pass", files=None):
        folder = shutil.copytree(EXAMPLE, tmp_path / name)
        adapter = folder / "adapter.py"
        text = adapter.read_text().replace("        length = ", f"        {forward}\n        length = ")
        adapter.write_text(f"{top}\n{text}")
        for file, code in (files or {}).items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(code)
        return adapter

    return project


def edit(file, old, new):
    """Keeps the size and the time, which is all that Python's own cache looks at."""
    before = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_edits_are_picked_up(project):
    adapter = project()
    first = load(adapter)
    edit(adapter.with_name("model.py"), "heads: int = 4", "heads: int = 2")
    edit(adapter, '"nine"', '"nein"')
    second = load(adapter)
    assert first.name == second.name == str(adapter)
    assert [(each.traits.heads["self"], each.vocabulary.label(12)) for each in (first, second)] == [
        ((2, 4), "nine"),
        ((2, 2), "nein"),
    ]


@pytest.mark.parametrize(
    "lazily",
    [
        "import late; token = late.TOKEN",
        "from parts.inner import TOKEN as token",
        "import parts.inner; token = parts.inner.TOKEN",
        "import importlib; token = importlib.import_module('parts.inner').TOKEN",
        "import pickle; token = pickle.loads(b'clate\\nTOKEN\\n.')",
        "import sys; sys.path.insert(0, __file__[:-10] + 'src'); from far import TOKEN as token",
    ],
)
def test_two_adapters_keep_their_own_neighbours(project, lazily):
    path, modules = list(sys.path), set(sys.modules)
    checkpoints = {}
    for token in (5, 9):
        files = {
            "late.py": f"TOKEN = {token}",
            "parts/inner.py": "from .deep import TOKEN",
            "parts/deep.py": "from late import TOKEN",
            "src/far.py": f"TOKEN = {token}",
        }
        forward = f"{lazily}; net.generator.bias.data[token] = 50"
        checkpoints[token] = load(project(f"project{token}", forward=forward, files=files))
    for token, checkpoint in checkpoints.items():
        checkpoint.model.runner.adapter.module.generator.bias.data.zero_()
        assert decode(checkpoint, "one", max_steps=1).path[0].token == token
    assert sys.path == path
    assert not {"model", "late", "parts", "far"} & (set(sys.modules) - modules)


def test_a_data_folder_does_not_hide_an_installed_package(project):
    assert load(project(top="import numpy; numpy.zeros", files={"numpy/notes.txt": ""})).traits.causal


def test_closing_lets_go_of_the_modules(project):
    adapter = project()
    checkpoint = load(adapter)

    def held():
        return [each for each in list(sys.modules.values()) if vars(each).get("__file__") == str(adapter)]

    assert held()
    del checkpoint
    gc.collect()
    assert not held()


@pytest.mark.parametrize(
    ("changes", "message", "line"),
    [
        ({"top": "import broken", "files": {"broken.py": "1 / 0"}}, "Importing.*ZeroDivisionError", "1 / 0"),
        ({"top": "import absent_module"}, "No module named 'absent_module'", "import absent_module"),
        ({"top": "def ("}, "SyntaxError", "def ("),
        ({"top": "import sys; sys.exit(3)"}, "tried to exit, with 3", "sys.exit(3)"),
        (
            {"top": "import argparse as a; p = a.ArgumentParser(); p.add_argument('--z9', required=1); p.parse_args()"},
            "tried to exit",
            "parse_args",
        ),
        ({"forward": "torch.ones(2, 3) @ torch.ones(2, 3)"}, "forward raised RuntimeError", "torch.ones(2, 3) @"),
        ({"forward": "if source.shape[1] == 4: raise KeyError('late')"}, "4 source.*KeyError", "raise KeyError"),
    ],
)
def test_errors_carry_the_users_traceback(project, changes, message, line):
    adapter = project(**changes)
    with pytest.raises(AdapterError, match=message) as raised:
        decode(load(adapter), "one two")
    details = raised.value.details
    assert f'File "{adapter}"' in details
    assert line in details
    assert details.endswith("\n")
    assert not any(ours in details for ours in (f"probe{os.sep}", "importlib", "contextlib", "_adapter_"))


@pytest.mark.parametrize(
    ("code", "weights", "message"),
    [
        ("", False, "has no load"),
        ("def load(): return 3", False, "must return an Adapter, not int"),
        ("def load(): ...", True, "takes no weights"),
        ("def load(weights): ...", False, "needs --weights"),
    ],
)
def test_a_file_that_is_no_adapter(tmp_path, code, weights, message):
    (file := tmp_path / "a.py").write_text(code)
    with pytest.raises(AttnscopeError, match=message):
        load(file, weights=str(file) if weights else None)


def test_missing_files(project, tmp_path):
    with pytest.raises(AttnscopeError, match="no adapter file"):
        load(tmp_path / "absent.py")
    with pytest.raises(AttnscopeError, match="no weights file"):
        load(project(), weights=str(tmp_path / "absent.pt"))


@pytest.mark.parametrize("where", ["import", "forward"])
def test_a_hung_adapter_holds_up_no_other(project, tmp_path, monkeypatch, capsys, where):
    gate = SimpleNamespace(reached=threading.Event(), opened=threading.Event())
    monkeypatch.setitem(sys.modules, "gate", gate)
    monkeypatch.chdir(tmp_path)
    hang = "import gate; gate.reached.set(); gate.opened.wait(60)"
    hung = project("hung", "import os; os.chdir(os.path.dirname(__file__))", hang if where == "forward" else "pass")
    if where == "import":
        edit(hung.with_name("model.py"), "import torch\n", f"import torch\n{hang}\n")
    edit(project("good").with_name("model.py"), "layers: int = 2", "layers: int = 1")

    thread = threading.Thread(target=load, args=[hung], daemon=True)
    thread.start()
    try:
        assert gate.reached.wait(30)
        checkpoint = load("good/adapter.py")
        print(checkpoint.traits.heads["self"], len(decode(checkpoint, "one", target="two").path))
        assert thread.is_alive()
        assert capsys.readouterr().out == "(1, 4) 2\n"
    finally:
        gate.opened.set()
        thread.join()
    assert Path.cwd() == tmp_path


def test_the_command_line_from_another_folder(project, tmp_path):
    adapter = project(top="print('importing')", forward="print('running')")
    state = load(adapter).model.runner.adapter.module.state_dict()
    state["generator.bias"][10] = 50
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "model.py").write_text("raise SystemExit('the wrong model.py')")
    torch.save(state, elsewhere / "seven.pt")
    options = ["-c", "../project/adapter.py", "--weights", "seven.pt", "--max-steps", "2", "--json"]
    command = [sys.executable, "-m", "attnscope.visualizer", "decode", "one two", *options]
    done = subprocess.run(command, cwd=elsewhere, capture_output=True, encoding="utf-8", check=True)
    report = json.loads(done.stdout)
    assert (report["text"], report["source_tokens"]) == ("seven seven", ["⟨start⟩", "one", "two", "⟨end⟩"])
    assert "importing" in done.stderr
    assert "running" in done.stderr
