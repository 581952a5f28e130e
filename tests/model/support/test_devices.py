"""The choice of device, with stand-ins for cards that this machine doesn't have."""

import pytest
import torch

from attnscope.model import AttnscopeError
from attnscope.model.support import devices


@pytest.fixture(autouse=True)
def fresh():
    devices._trial.cache_clear()
    yield
    devices._trial.cache_clear()


@pytest.fixture
def old_card(monkeypatch):
    def ones(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nSearch for it.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(devices, "_nvidia_card", lambda: "NVIDIA GeForce GTX 750")


def test_a_card_that_is_listed_but_cannot_compute_is_passed_over_and_named(old_card):
    assert devices.choose_device().type == "cpu"
    assert "GTX 750" in devices.idle_card()
    with pytest.raises(AttnscopeError, match=r"no kernel image.*device\. --device cpu"):
        devices.choose_device("cuda")


def test_mps_is_only_by_request_and_no_card_is_no_news(monkeypatch):
    monkeypatch.setattr(devices, "_trial", lambda name: None if name == "mps" else "")
    monkeypatch.setattr(devices, "_nvidia_card", lambda: "")
    assert (devices.choose_device().type, devices.choose_device("mps").type, devices.idle_card()) == ("cpu", "mps", "")
    monkeypatch.undo()
