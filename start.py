"""Sets attnscope up in .venv the first time, and then runs it. Needs nothing but Python 3.14 or later.

python start.py [ARGUMENTS]         the same as `attnscope [ARGUMENTS]`
python start.py --test [ARGUMENTS]  runs the tests
"""

from __future__ import annotations

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST, PREFERRED = (3, 14), (ROOT / ".python-version").read_text().strip()
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
TORCH_INDEX = "https://download.pytorch.org/whl"
PATIENCE = 10  # seconds for an index to list its builds
# Newest first: the oldest driver that each runs on, and the compute capabilities that it was compiled for.
CUDA_BUILDS = {"cu132": (580, 7.5, 99), "cu128": (570, 10, 12.9), "cu126": (525, 5, 9.9)}


def say(message: str) -> None:
    print(message, file=sys.stderr)


def output_of(*command: str | Path, timeout: float = 60) -> str:
    """Empty if the program is missing, fails or takes too long."""
    try:
        return subprocess.run(command, capture_output=True, errors="replace", timeout=timeout, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return ""


def fitting_build() -> str | None:
    """Which of torch's builds this machine should have. A Mac has only one."""
    if sys.platform == "darwin":
        return None
    cards = output_of("nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader", timeout=PATIENCE)
    for driver, capability in re.findall(r"^(\d+)[\d.]*, (\d+\.\d+)", cards, re.MULTILINE):
        for build, (oldest_driver, lowest, highest) in CUDA_BUILDS.items():
            if int(driver) >= oldest_driver and lowest <= float(capability) <= highest:
                return build
    return "cpu"


def install_torch(requirement: str) -> None:
    """The build that fits, if it is to be had. Otherwise the default one comes with the other dependencies."""
    installed = output_of(PYTHON, "-I", "-c", "from importlib.metadata import version; print(version('torch'))")
    if installed or not (build := fitting_build()):
        return
    configured = re.search(r"\.((extra-)?index-url|no-index|find-links)=", output_of(*PIP, "config", "list"))
    index = [] if configured else ["--index-url", f"{TORCH_INDEX}/{build}"]
    listing = output_of(*PIP, "index", "versions", "torch", *index, "--retries=0", "--timeout=5", timeout=PATIENCE)
    if newest := re.search(rf"[\d.]+\+{build}\b", listing):
        say(f"Installing torch {newest[0]}, the build that fits this machine.")
        # Its own dependencies come later, from the usual index.
        if pip_install("--no-deps", f"{requirement},=={newest[0]}", *index):
            return
    place = "the index that pip is configured with" if configured else TORCH_INDEX
    say(f"torch's {build} build can't be had from {place}, so this takes the default build.")


def pip_install(*arguments: str) -> bool:
    return not subprocess.run([*PIP, "install", *arguments], cwd=ROOT, stdout=sys.stderr).returncode


def is_recent(*python: str | Path) -> bool:
    return bool(output_of(*python, "-I", "-c", f"import sys; assert sys.version_info >= {OLDEST}; print('yes')"))


def make_environment() -> None:
    """With the Python of .python-version if that is at hand, since every library has a build for it."""
    if is_recent(PYTHON) and output_of(*PIP, "--version"):
        return
    outdated = not is_recent(PYTHON)
    if outdated and PYTHON.exists() and not any(ENVIRONMENT.glob("installed*")):  # somebody else made it
        sys.exit(f"{ENVIRONMENT} has a Python that is too old for attnscope. Move or delete it, and start again.")
    preferred = ["py", f"-{PREFERRED}"] if os.name == "nt" else [f"python{PREFERRED}"]
    python = preferred if is_recent(*preferred) else [sys.executable]
    if subprocess.run([*python, "-I", "-m", "venv", *(["--clear"] if outdated else []), ENVIRONMENT]).returncode:
        sys.exit(f"{ENVIRONMENT} could not be made; Python's message is above.")


def set_up(extra: str) -> None:
    """Install the project, unless that was done since its requirements last changed."""
    import tomllib

    stamp, project = ENVIRONMENT / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes()
    requirements = hashlib.sha256(project + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == requirements:
        return
    say(f"Setting up {ENVIRONMENT}. The first time, this downloads torch and Qt.")
    make_environment()
    dependencies = tomllib.loads(project.decode())["project"]["dependencies"]
    install_torch(next(each for each in dependencies if each.startswith("torch")))
    if not pip_install("--editable", f".{extra}"):
        advice = f"If pip tried to compile a library, install Python {PREFERRED}, delete .venv and start again."
        sys.exit(f"The installation failed; pip's message is above. {advice} docs/installing.md may help.")
    stamp.write_text(requirements)


def become(*command: str | Path) -> int:
    """Ctrl-C is the command's to handle, since a training must get to save."""
    if os.name == "posix":
        os.execv(command[0], list(command))
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows tells every process of the console
    return subprocess.run(command).returncode


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit("attnscope needs Python {}.{} or later.".format(*OLDEST))
    testing = arguments[:1] == ["--test"]
    set_up("[test]" if testing else "")
    if testing:
        os.chdir(ROOT)
        return become(PYTHON, "-m", "pytest", *arguments[1:])
    return become(PYTHON, "-P", "-m", "attnscope.visualizer", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
