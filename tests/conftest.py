import gc
import os

from attnscope.model.support.errors import AttnscopeError
from attnscope.visualizer.shell.application import application

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["HF_HUB_ETAG_TIMEOUT"] = "600"  # the oracles download by themselves, and a huge one would overflow

import pytest
from user import User

from attnscope.model import load
from attnscope.model.training.tasks import Task


@pytest.fixture(scope="module", autouse=True)
def libraries_frozen():
    """As the launcher does. Otherwise each collection visits the million objects of torch, Qt and transformers."""
    gc.collect()
    gc.freeze()


def pytest_sessionfinish():
    gc.unfreeze()  # or triton reports its frozen objects as leaks


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test, and the processes that it starts, away from the user's own preferences and models."""
    monkeypatch.setenv("ATTNSCOPE_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture(scope="session")
def en_de():
    return load("en-de", "cpu")


@pytest.fixture(scope="session")
def dates():
    return load("dates", "cpu")


@pytest.fixture(scope="session")
def t5():
    return load("google-t5/t5-small", "cpu")


@pytest.fixture(scope="session")
def t5_oracle():
    from transformers import T5ForConditionalGeneration

    return T5ForConditionalGeneration.from_pretrained("google-t5/t5-small", attn_implementation="eager").eval()


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def few_pairs(monkeypatch):
    """Making 40,000 takes longer than the tests' trainings. Gives the line that does the same in another process."""
    monkeypatch.setattr(Task.pairs, "__defaults__", (3000,))
    return "from attnscope.model.training.tasks import Task; Task.pairs.__defaults__ = (3000,)\n"


@pytest.fixture
def user(qapp, few_pairs):
    user = User()
    yield user.open()
    user.close()
    for error in user.errors:  # the window catches everything, so a test would otherwise never hear of it
        if not isinstance(error, AttnscopeError):
            raise error
