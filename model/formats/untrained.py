"""Untrained models of any size, made from a preset, changes to its shape, and a seed."""

import string
from typing import Any

import msgspec

from ..checkpoint.catalog import bundled_folder
from ..checkpoint.checkpoint import About, Checkpoint
from ..support.devices import choose_device
from ..support.errors import AttnscopeError
from ..support.files import read_json
from ..support.language import tr
from ..transformer.architecture import Architecture, head_width
from . import native
from .learned_vocabulary import learn_vocabulary
from .weights import build, seeded_weights

# Each preset borrows the source tokens and examples of a bundled model.
SHAPES: dict[str, tuple[str, dict[str, int]]] = {
    "paper-base": ("en-de", {"width": 512, "heads": 8, "feed_forward": 2048, "layers": 6}),
    "textbook": ("zh-en", {"width": 32, "heads": 4, "feed_forward": 128, "layers": 3}),
}


def untrained(preset: str = "paper-base", *, seed: int = 0, device: str = "auto", **shape: Any) -> Checkpoint:
    """`shape` overrides the preset: `layers`, or any field of Architecture, such as `width` or `norm_first`."""
    if preset not in SHAPES:
        raise AttnscopeError(
            tr("Unknown preset “{preset}”. Choose {list}.").format(preset=preset, list=tr(" or ").join(SHAPES))
        )
    lender, preset_shape = SHAPES[preset]
    lent = read_json(bundled_folder(lender) / native.CONFIG, native.Config)
    source, target = native.read_vocabularies(bundled_folder(lender), lent.architecture)
    if preset == "textbook":
        target = learn_vocabulary([string.ascii_letters + " .,!?'"], "characters", tidies=True)

    fields = preset_shape | shape
    layers = fields.pop("layers")
    fields = {"encoder_layers": layers, "decoder_layers": layers} | fields
    fields |= {"vocabulary": len(target), "source_vocabulary": lent.architecture.source_vocabulary}
    try:
        config = msgspec.convert(fields, Architecture, strict=False)
        seed = msgspec.convert(seed, native.Seed, strict=False)
    except msgspec.ValidationError as error:
        raise AttnscopeError(tr("Can't make that untrained model: {error}").format(error=error)) from error
    if "head_width" not in shape:
        config = msgspec.structs.replace(config, head_width=head_width(config.width, config.heads))

    changes = ",".join(f"{key}={value}" for key, value in (shape | ({"seed": seed} if seed else {})).items())
    name = f"{preset}:{changes}" if changes else preset
    model = build(config, seeded_weights(config, seed), choose_device(device), name)
    about = About(examples=lent.about.examples, scripts=lent.about.scripts)
    return Checkpoint(name, model, source, target, about)


def untrained_by_name(name: str, device: str) -> Checkpoint:
    """A name such as "textbook" or "paper-base:layers=2,seed=7"."""
    preset, _, changes = name.partition(":")
    options: dict[str, Any] = {}
    for change in filter(None, changes.split(",")):
        key, equals, value = change.strip().partition("=")
        if not equals or key in ("device", "preset"):
            raise AttnscopeError(
                tr("Can't read “{change}” in {name}. Write changes as in {preset}:layers=2,seed=7.").format(
                    change=change, name=name, preset=preset
                )
            )
        options[key.replace("-", "_")] = value
    return untrained(preset, device=device, **options)
