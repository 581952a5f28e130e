"""Refusing a run that would not fit in memory, before any of it is decoded."""

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import Settings
from ..formats.memory import in_bytes
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..transformer.transformer import Transformer
from .stepper import uses_cache

ALWAYS_FITS = 2**28
USUAL_HEAD_WIDTH = 64  # for a saved run without its weights


def total_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def check_run_fits(checkpoint: Checkpoint, source: int, settings: Settings, target: int | None = None) -> None:
    """Against all the memory and not the free part, so that the answer is the same every time."""
    needed = peak_bytes(checkpoint, source, settings, target)
    if needed > ALWAYS_FITS and needed > total_memory() / 2:
        text = tr(
            "This run could need {needed}, more than half of the {total} of memory. Shorten the text, or lower the "
            "beams or max-steps."
        )
        raise AttnscopeError(text.format(needed=in_bytes(needed), total=in_bytes(total_memory())))


def peak_bytes(checkpoint: Checkpoint, source: int, settings: Settings, target: int | None = None) -> int:
    """Beside the weights, for a `source` and any given `target` of these lengths, if every beam goes to the limit."""
    traits, model = checkpoint.traits, checkpoint.model
    (layers, heads), (cross_layers, cross_heads) = traits.heads["self"], traits.heads.get("cross", (0, 0))
    head_width = (
        model.config.head_width if isinstance(model, Transformer) else getattr(model, "head_width", USUAL_HEAD_WIDTH)
    )
    beams = settings.beams if settings.strategy == "beam" and target is None else 1
    steps, prompt = target or settings.max_steps, source - 1 if traits.decoder_only else 0
    length, cached = prompt + steps, target is None and uses_cache(checkpoint, settings)

    # In floats: for each key of a row, for a whole cross row, and for one position in the cache.
    own, cross = layers * heads, cross_layers * cross_heads * source
    position = 2 * layers * traits.key_value_heads * head_width

    def rows(count: int, keys: float) -> float:
        return count * (own * keys + cross + position)

    # A step's rows are kept between larger blocks that are freed, which leaves gaps as large again in the heap.
    kept = rows(prompt, prompt / 2) + 2 * beams * rows(steps, prompt + steps / 2)
    if "cross" in traits.heads:  # the cross cache, and the scores of one encoder layer at each of their stages
        kept += position * source + 8 * heads * source**2
    # A pass holds each layer's whole maps, and then all of them joined. A probed module's stages are all kept.
    passed = prompt + 1 if cached else length
    a_pass = (2 if traits.engine else 5) * rows(passed, passed) + (rows(steps, length) if target else 0)
    # Beam search copies its cache at every step, and the cache has an eighth to spare.
    caches = beams * length * position * 9 / 8 * 2 if cached else 0
    logits = 3 * checkpoint.output_size * (steps if target else beams)
    return int(4 * (kept + a_pass + caches + logits))
