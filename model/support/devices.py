"""Choosing a device that really works."""

import subprocess
import warnings
from functools import cache

import torch

from .errors import AttnscopeError
from .language import tr


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA if it works, and otherwise the CPU. Apple's MPS has to be asked for."""
    if name == "auto":
        return torch.device("cpu" if why_not("cuda") else "cuda")
    if name not in ("cpu", "cuda", "mps"):
        raise AttnscopeError(tr("Unknown device “{name}”. Choose auto, cpu, cuda or mps.").format(name=name))
    if reason := why_not(name):
        raise AttnscopeError(tr("{reason} --device cpu always works.").format(reason=reason))
    return torch.device(name)


def why_not(name: str) -> str:
    """Why this device can't be used, or "" if it can."""
    if name == "cpu" or (failure := _trial(name)) is None:
        return ""
    values = {"version": torch.__version__, "device": name.upper(), "failure": failure}
    if failure:
        return tr("torch {version} can't run on the {device} device here: {failure}.").format(**values)
    return tr("torch {version} finds no {device} device here.").format(**values)


def idle_card() -> str:
    """What to tell somebody whose NVIDIA card torch can't use, or "". It may take a second."""
    if not (why_not("cuda") and (card := _nvidia_card())):
        return ""
    if torch.version.cuda is None:
        text = tr("This machine has an {card}, but torch {version} was built without CUDA, so the CPU does the work.")
    else:
        text = tr("torch {version} can't use this machine's {card} or its driver, so the CPU does the work.")
    advice = tr("To use the card, install the torch for it from pytorch.org, or delete .venv and run start.py again.")
    return f"{text.format(card=card, version=torch.__version__)} {advice}"


@cache
def _trial(name: str) -> str | None:
    """None if a product can be computed there, and else the error: "" if there is no such device."""
    with warnings.catch_warnings(action="ignore"):  # about old cards and drivers, which `idle_card` tells of
        if not getattr(torch, name).is_available():
            return ""
        try:  # a card that the build has no code for is listed all the same
            square = torch.ones(2, 2, device=name)
            (square @ square).softmax(-1).tolist()
        except Exception as error:
            return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    return None


@cache
def _nvidia_card() -> str:
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    try:
        names = subprocess.run(query, capture_output=True, errors="replace", timeout=10, check=True).stdout
    except OSError, subprocess.SubprocessError:
        return ""
    name = names.strip().partition("\n")[0].removeprefix("NVIDIA ")
    return name and f"NVIDIA {name}"
