"""Values for what a model's constructor takes, and how each is known."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .model_source import NO_VALUE, Parameter
from .saved_state import DEPTH, StandIn
from .tensor_sizes import SOURCE, TARGET, Sizes

Basis = Literal["saved", "tensors", "scripts", "vocabulary", "default", "device", "idle", "unknown"]
MOST_SETTINGS, LONGEST_SETTING = 100, 200

# What people call each size, with the side (source or target) left out.
_ROLES = {
    "vocabulary": r"(n|num|len)?(vocab(ulary)?|tokens?|words)(size|len|length|count)?",
    "width": r"dmodel|dimmodel|modeldim|dim|d|width|nembd?|nembed|emb(ed|edding)?(size|dim)|ninp|emsize",
    "hidden": r"hid(den)?(dim|size)?|numhiddens",
    "feed_forward": r"d(im)?ffn?|ffn?(dim|size|hidden|numhiddens)?|(dim)?feedforward(dim)?|pfdim|[dn]hid|dinner"
    r"|intermediatesize|mlpdim",
    "layers": r"(n|num)?(layers?|blocks|blks)|n|depth",
    "positions": r"(max)?(seq|sequence|context)?(len|length)|blocksize|maxpos\w*|n?positions|nctx",
    "heads": r"(n|num)?(attention|attn)?heads?|h",
    "padding": r"pad(ding)?(token)?(id|idx|index)",
}
_SIDE = re.compile(r"(?<![a-z])(src|source|tgt|trg|target|(en|de)coder|enc|dec|input|output)(?![a-z])", re.IGNORECASE)


class Value(NamedTuple):
    value: Any
    basis: Basis


def role_of(name: str) -> str | None:
    if name in ("input_dim", "output_dim", "input_size", "output_size"):
        return "vocabulary"
    plain = _SIDE.sub("", name).replace("_", "").lower()
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def values_for(
    parameters: tuple[Parameter, ...],
    sizes: Sizes,
    settings: dict[str, Any],
    padding: tuple[int | None, int | None],
    part: str = "",
) -> dict[str, Value]:
    """`padding` is that token's id in the source and in the target. `part` may be "encoder" or "decoder"."""
    has_width = any(role_of(each.name) == "width" for each in parameters)
    by_role = {role_of(name): value for name, value in reversed(settings.items()) if type(value) is int}

    def value(parameter: Parameter) -> Value:
        name, role = parameter.name, role_of(parameter.name)
        side = 0 if SOURCE.search(part or name) else 1 if TARGET.search(part or name) else None
        implied = asdict(sizes) | {
            "vocabulary": _of_side(side, sizes.source_vocabulary, sizes.target_vocabulary),
            "layers": _of_side(side, sizes.encoder_layers, sizes.decoder_layers),
            "hidden": sizes.feed_forward if has_width else sizes.width,
        }
        candidates: list[tuple[Any, Basis]] = [
            ("cpu" if name == "device" else NO_VALUE, "device"),
            (settings.get(name, NO_VALUE), "saved"),
            (0.0 if name in ("dropout", "dropout_rate", "drop_prob") and not parameter.default else NO_VALUE, "idle"),
            (implied.get(role or "") or NO_VALUE, "tensors"),
            (by_role.get(role, NO_VALUE) if role == "heads" else NO_VALUE, "saved"),
            (parameter.used if is_plain(parameter.used) else NO_VALUE, "scripts"),
            (
                found if role == "padding" and (found := _of_side(side, *padding)) is not None else NO_VALUE,
                "vocabulary",
            ),
        ]
        otherwise = Value(parameter.default, "unknown" if parameter.default is None else "default")
        return next((Value(*each) for each in candidates if each[0] is not NO_VALUE), otherwise)

    return {each.name: value(each) for each in parameters}


def saved_settings(saved: Any, folder: Path) -> dict[str, Any]:
    """The numbers, switches and short texts that the training kept: in its checkpoint, or in a JSON file beside it."""
    sources = [saved]
    for name in ("config.json", "args.json", "hparams.json"):
        with suppress(OSError, ValueError, RecursionError):
            if (file := folder / name).is_file() and file.stat().st_size < 2**20:
                sources.append(json.loads(file.read_bytes()))
    found: dict[str, Any] = {}
    for name, value in (each for source in sources for each in _settings(source, 0)):
        if len(found) < MOST_SETTINGS:
            found.setdefault(name, value)
    return found


def is_plain(value: Any) -> bool:
    """Whether its repr is Python that gives it again."""
    if isinstance(value, str):
        return len(value) <= LONGEST_SETTING
    return value is None or (type(value) in (bool, int, float) and abs(value) < 1e300 and math.isfinite(value))


def _settings(value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    own = vars(value) if isinstance(value, StandIn) else value
    if not isinstance(own, dict) or depth > DEPTH or "param_groups" in own:
        return
    for name, each in own.items():
        if isinstance(name, str) and name.isidentifier() and not name.startswith("_"):
            if is_plain(each):
                yield name, each
            elif not re.search(r"optim|sched|scaler|vocab|[is]to[is]|loops|callbacks", name):
                yield from _settings(each, depth + 1)


def _of_side(side: int | None, source: int | None, target: int | None) -> int | None:
    return source if side == 0 or target is None else target
