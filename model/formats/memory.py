"""Refusing a model that would not fit, before any of it is downloaded or read."""

from ..support.errors import AttnscopeError
from ..support.language import tr


def free_memory() -> int:
    import psutil

    return psutil.virtual_memory().available


def check_fits(name: str, parameters: int, free_on_gpu: int | None = None) -> None:
    needed = 4 * parameters
    free, place = (free_memory(), tr("memory")) if free_on_gpu is None else (free_on_gpu, tr("GPU memory"))
    if needed > free:
        raise AttnscopeError(
            tr("{name} needs {needed} for its weights in float32, and only {free} of {place} is free.").format(
                name=name, needed=in_bytes(needed), free=in_bytes(free), place=place
            )
        )


def in_bytes(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
