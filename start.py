"""Sets attnscope up in .venv the first time, and then runs it. Needs nothing but Python 3.11 or later.

python start.py [ARGUMENTS]         the same as `attnscope [ARGUMENTS]`
python start.py --test [ARGUMENTS]  runs the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    """Install the project, unless that was done since its requirements last changed."""
    stamp = ENVIRONMENT / f"installed{extra}"
    requirements = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == requirements:
        return
    print(f"Setting up {ENVIRONMENT}. The first time, this downloads torch and Qt.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.run([*pip, "install", "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; pip's message is above. docs/installing.md may help.")
    stamp.write_text(requirements)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("attnscope needs Python 3.11 or later.")
    testing = arguments[:1] == ["--test"]
    set_up("[test]" if testing else "")
    if testing:
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([PYTHON, "-P", "-m", "attnscope.visualizer", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
