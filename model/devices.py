import torch

from .errors import AttnscopeError
from .language import tr


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA when available, then Apple's MPS, else the CPU."""
    available = {"cuda": torch.cuda.is_available, "mps": torch.backends.mps.is_available, "cpu": lambda: True}
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present()))
    if name not in available:
        raise AttnscopeError(tr("Unknown device “{name}”. Choose auto, cpu, cuda or mps.").format(name=name))
    if not available[name]():
        raise AttnscopeError(
            tr(
                "torch {version} finds no {device} device here. Use --device cpu, or install a {device} build of "
                "torch on a machine that has one."
            ).format(version=torch.__version__, device=name.upper())
        )
    return torch.device(name)
