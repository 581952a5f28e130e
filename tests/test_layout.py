"""import-linter holds the order of the folders. This holds the lists that must name every one of them."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = [
    each.parent.relative_to(ROOT) for top in ("model", "visualizer") for each in (ROOT / top).rglob("__init__.py")
]


def test_every_folder_is_installed():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert {".".join(["attnscope", *folder.parts]) for folder in FOLDERS} <= set(packages)


def test_every_folder_is_on_the_map():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [folder for folder in FOLDERS if f"{folder.name}/" not in text] == []
