import torch

from .errors import AttnscopeError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA when available, then Apple's MPS, else the CPU."""
    available = {"cuda": torch.cuda.is_available, "mps": torch.backends.mps.is_available, "cpu": lambda: True}
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present()))
    if name not in available:
        raise AttnscopeError(f"Unknown device “{name}”. Choose auto, cpu, cuda or mps.")
    if not available[name]():
        raise AttnscopeError(
            f"torch {torch.__version__} finds no {name.upper()} device here. "
            f"Use --device cpu, or install a {name.upper()} build of torch on a machine that has one."
        )
    return torch.device(name)
