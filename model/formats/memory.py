"""Refusing a model or a run that would not fit, before any of it is downloaded, read or decoded."""

from ..architecture import Architecture
from ..errors import AttnscopeError
from ..language import tr
from ..network import Traits
from ..settings import Settings

ALWAYS_FITS = 2**28


def free_memory() -> int:
    import psutil

    return psutil.virtual_memory().available


def total_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def check_fits(name: str, config: Architecture, free_on_gpu: int | None = None) -> None:
    needed = 4 * config.matrix_parameters()
    free, place = (free_memory(), tr("memory")) if free_on_gpu is None else (free_on_gpu, tr("GPU memory"))
    if needed > free:
        raise AttnscopeError(
            tr("{name} needs {needed} for its weights in float32, and only {free} of {place} is free.").format(
                name=name, needed=_size(needed), free=_size(free), place=place
            )
        )


def check_run_fits(traits: Traits, source_length: int, settings: Settings) -> None:
    """Against all the memory and not the free part, so that the answer is the same every time."""
    (layers, heads), (cross_layers, cross_heads) = traits.heads["self"], traits.heads.get("cross", (0, 0))
    beams, steps = settings.beams if settings.strategy == "beam" else 1, settings.max_steps
    keys = steps / 2 + source_length * traits.decoder_only  # of a row, on average
    cache = 2 * layers * traits.key_value_heads * 64  # at the usual head width; once in the cache and once in the step
    needed = int(4 * beams * steps * (layers * heads * keys + cross_layers * cross_heads * source_length + 2 * cache))
    if needed > ALWAYS_FITS and needed > total_memory() / 2:
        raise AttnscopeError(
            tr(
                "This run could need {needed}, more than half of the {total} of memory. Lower the beams or max-steps."
            ).format(needed=_size(needed), total=_size(total_memory()))
        )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
