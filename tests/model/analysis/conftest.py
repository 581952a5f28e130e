import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from attnscope.model import load


@pytest.fixture(scope="session")
def toy():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("reverser.py"))))


@pytest.fixture(scope="session")
def toy_weights(toy):
    return toy.trained()


@pytest.fixture(scope="session")
def reverser(toy, toy_weights):
    return lambda fault=None, weights=toy_weights, **options: load(toy.adapter(weights, fault, **options), "cpu")
