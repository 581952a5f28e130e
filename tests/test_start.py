"""start.py's choice of torch, with the real pip, a stand-in for nvidia-smi, and indexes on this machine."""

import importlib.util
import io
import os
import socket
import sys
import threading
import tomllib
import venv
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
REQUIREMENT = "torch>=2.10,<3"
OFFERS = {
    "whl/cpu": ["2.9.0+cpu", "2.12.0+cpu", "2.11.0+cpu"],
    "whl/cu126": ["2.11.0+cu126"],
    "whl/cu132": ["2.9.0+cu132"],
    "mirror": ["2.13.0"],
    "lab": ["2.13.0", "2.10.0+cpu"],
}


def wheel(version):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        notes = f"torch-{version}.dist-info"
        file.writestr(f"{notes}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
        file.writestr(f"{notes}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        file.writestr(f"{notes}/RECORD", "")
    return data.getvalue()


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        index, _, file = self.path[1:].partition("/torch/")
        links = "".join(f'<a href="torch-{each}-py3-none-any.whl">wheel</a>' for each in OFFERS.get(index, []))
        body = wheel(file.split("-")[1].replace("%2B", "+")) if file else f"<!DOCTYPE html>{links}".encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/zip" if file else "text/html")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("venv"), with_pip=True)
    return folder


@pytest.fixture
def index():
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def start(monkeypatch, index):
    """On a Linux machine with no pip configuration, whose nvidia-smi prints `start.cards`."""
    specification = importlib.util.spec_from_file_location("start", ROOT / "start.py")
    specification.loader.exec_module(start := importlib.util.module_from_spec(specification))
    real, start.cards, start.TORCH_INDEX = start.output_of, "", f"{index.address}/whl"
    start.output_of = lambda *words, **options: start.cards if words[0] == "nvidia-smi" else real(*words, **options)
    start.sys = type("sys", (), {"platform": "linux", "stderr": sys.__stderr__})
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    for name, value in {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_CACHE_DIR": "1", "NO_PROXY": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    return start


@pytest.fixture
def installed(start, environment):
    """Installs torch as start.py does, and gives its version."""
    start.PYTHON = start.PIP[0] = environment / start.PYTHON.relative_to(start.ENVIRONMENT)

    def install():
        start.install_torch(REQUIREMENT)
        return [path.name[6:-10] for path in environment.rglob("torch-*.dist-info")]

    yield install
    for path in list(environment.rglob("torch-*.dist-info")):
        path.rename(path.with_name(f"gone-{os.urandom(4).hex()}"))


@pytest.mark.parametrize(
    ("platform", "cards", "build"),
    [
        ("linux", "", "cpu"),
        ("win32", "", "cpu"),
        ("darwin", "", None),
        ("win32", "581.29, 8.6\n", "cu132"),
        ("linux", "550.54.15, 8.9\n", "cu126"),
        ("linux", "580.65.06, 6.1\n", "cu126"),  # CUDA 13 dropped Pascal
        ("win32", "572.16, 12.0\n", "cu128"),
        ("linux", "470.256.02, 3.5\n", "cpu"),
        ("linux", "580.65.06, 3.7\n580.65.06, 9.0\n", "cu132"),
        ("linux", "No devices were found\n", "cpu"),
    ],
)
def test_the_build_fits_the_card_and_its_driver(start, platform, cards, build):
    start.sys.platform, start.cards = platform, cards
    assert start.fitting_build() == build


def test_with_no_card_the_newest_small_build_is_installed_and_then_kept(start, installed):
    assert installed() == ["2.12.0+cpu"]
    start.cards = "560.94, 8.6"
    assert installed() == ["2.12.0+cpu"]


@pytest.mark.parametrize(("cards", "expected"), [("560.94, 8.6", ["2.11.0+cu126"]), ("581.29, 8.6", [])])
def test_a_card_gets_its_cuda_build_unless_that_is_too_old(start, installed, cards, expected):
    start.cards = cards
    assert installed() == expected


@pytest.mark.parametrize(("name", "expected"), [("mirror", []), ("lab", ["2.10.0+cpu"])])
def test_an_index_that_the_user_configured_is_the_only_one_asked(installed, index, monkeypatch, name, expected):
    monkeypatch.setenv("PIP_INDEX_URL", f"{index.address}/{name}")
    assert installed() == expected
    assert {path.split("/")[1] for path in index.asked} == {name}


@pytest.mark.parametrize("listens", [True, False])
def test_an_index_that_is_silent_or_gone_leaves_the_default_build(start, installed, capfd, listens):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        start.TORCH_INDEX, start.PATIENCE = f"http://127.0.0.1:{silent.getsockname()[1]}", 2
        if not listens:
            silent.close()
        assert installed() == []
    assert "takes the default build" in capfd.readouterr().err


def program(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{lines}\n")
    path.chmod(0o755)


@pytest.fixture
def in_a_clone(start, tmp_path, monkeypatch):
    """Whose .venv has a Python that is too old, on a machine with no other Python on its path."""
    if os.name == "nt":
        pytest.skip("the stand-ins are shell scripts")
    start.sys, start.ENVIRONMENT = sys, tmp_path / ".venv"
    start.PYTHON = start.PIP[0] = start.ENVIRONMENT / "bin/python"
    program(start.PYTHON, "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path))
    return start


@pytest.mark.parametrize("preferred_works", [True, False])
def test_its_own_outdated_environment_is_made_again(in_a_clone, tmp_path, preferred_works):
    start, log = in_a_clone, tmp_path / "asked"
    (stamp := start.ENVIRONMENT / "installed").touch()
    answer = f'exec "{sys.executable}" "$@"' if preferred_works else "exit 127"
    program(tmp_path / f"python{start.PREFERRED}", f'echo "$@" >> "{log}"; {answer}')
    start.make_environment()
    assert start.output_of(start.PYTHON, "--version").split()[1] == sys.version.split()[0]
    assert ("-m venv" in log.read_text()) == preferred_works
    assert not stamp.exists()
    stamp.touch()
    start.make_environment()
    assert stamp.exists()


def test_an_outdated_environment_of_the_users_is_left_alone(in_a_clone):
    with pytest.raises(SystemExit, match="too old"):
        in_a_clone.make_environment()
    assert "exit 1" in in_a_clone.PYTHON.read_text()


def test_the_oldest_python_is_the_one_that_the_project_requires(start):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == ">={}.{}".format(*start.OLDEST)


def test_every_dependency_is_bounded_on_both_sides():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [each for group in project["optional-dependencies"].values() for each in group]
    for requirement in map(Requirement, [*project["dependencies"], *extras]):
        operators = {each.operator for each in requirement.specifier}
        assert {">=", "<"} <= operators or operators == {"=="}, requirement
