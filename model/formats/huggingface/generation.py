"""A model's own generation settings, from generation_config.json or, where there is none, config.json."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from ...checkpoint.settings import MOST_STEPS, OPTIONS, Settings
from ...checkpoint.tokens import NO_TOKEN
from ...support.errors import AttnscopeError
from ...support.files import read_json, reading
from ...support.language import tr
from ...transformer.architecture import Architecture
from .families.family import Family
from .layout import GENERATION

# Options that would change the result, each with the value that turns it off.
UNIMPLEMENTED: dict[str, Any] = {
    "begin_suppress_tokens": [],
    "constraints": [],
    "diversity_penalty": 0,
    "dola_layers": None,
    "encoder_no_repeat_ngram_size": 0,
    "encoder_repetition_penalty": 1,
    "epsilon_cutoff": 0,
    "eta_cutoff": 0,
    "exponential_decay_length_penalty": None,
    "force_words_ids": [],
    "forced_decoder_ids": [],
    "guidance_scale": 1,
    "num_beam_groups": 1,
    "penalty_alpha": 0,
    "sequence_bias": [],
    "stop_strings": [],
    "token_healing": False,
    "top_h": None,
    "typical_p": 1,
    "watermarking_config": None,
}


OURS = {option.theirs: name for name, option in OPTIONS.items() if option.theirs}
GREEDY = {"num_beams": (0, 1), "temperature": (0,)}  # values that only say so, and are no default for the others
_Listed = msgspec.defstruct(
    "Listed", [(theirs, type(OPTIONS[name].default), OPTIONS[name].default) for theirs, name in OURS.items()]
)


class SpecialIds(NamedTuple):
    start: int
    ends: tuple[int, ...]
    pad: int


class Generation(Struct):
    """Beside those in OPTIONS. The defaults turn each off. do_sample is left out: the strategy is the user's."""

    decoder_start_token_id: int | None = None
    bos_token_id: int | None = None
    eos_token_id: int | list[int] | None = None
    pad_token_id: int | None = None
    forced_bos_token_id: int | None = None
    forced_eos_token_id: int | tuple[int] | None = None
    bad_words_ids: list[list[int]] = []
    suppress_tokens: list[int] = []
    min_length: int = 0
    max_length: int = 0
    min_new_tokens: int = 0
    max_new_tokens: int = 0
    early_stopping: bool | Literal["never"] = False
    renormalize_logits: bool = False


def read_generation(name: str, folder: Path, family: Family, config: Architecture) -> tuple[SpecialIds, dict[str, Any]]:
    """The special tokens, and the Settings fields that the model changes."""
    path = folder / GENERATION if (folder / GENERATION).exists() else folder / "config.json"
    options = {option: value for option, value in read_json(path, dict[str, Any]).items() if value is not None}
    for option, off in UNIMPLEMENTED.items():
        if options.get(option, off) != off and option not in OURS:
            raise AttnscopeError(
                tr(
                    "{name} sets {option} to {value!r}, which attnscope doesn't implement. To decode without it, "
                    "remove it from {path}."
                ).format(name=name, option=option, value=options[option], path=path)
            )
    with reading(path):
        own, listed = msgspec.convert(options, Generation), msgspec.convert(options, _Listed)
    special = _special_ids(own, family, config)
    if config.encoder_layers and special.start == NO_TOKEN:
        raise AttnscopeError(
            tr("{name} has no decoder_start_token_id among its {vocabulary:,} tokens.").format(
                name=name, vocabulary=config.vocabulary
            )
        )
    chosen = {OURS[option]: value for option, value in asdict(listed).items() if value not in GREEDY.get(option, ())}
    chosen |= _choosing(own, special) | _lengths(own, decoder_only=not config.encoder_layers)
    defaults = {field: value for field, value in chosen.items() if value != getattr(Settings, field)}
    try:
        Settings(**defaults)
    except AttnscopeError as error:
        raise AttnscopeError(tr("In {path}: {error}").format(path=path, error=error)) from error
    return special, defaults


def _special_ids(own: Generation, family: Family, config: Architecture) -> SpecialIds:
    def first(*options: str) -> list[int]:
        values = (getattr(place, option) for option in options for place in (own, family))
        value = next((each for each in values if each is not None), [])
        # An id that the model has no row for can never be read or chosen.
        ids = [token for token in (value if isinstance(value, list) else [value]) if 0 <= token < config.vocabulary]
        return ids or [NO_TOKEN]

    start = (
        first("decoder_start_token_id", "bos_token_id", "pad_token_id")
        if config.encoder_layers
        else first("bos_token_id")
    )
    # Padding is masked wherever it is read, so any token can serve.
    pad = first("pad_token_id", "eos_token_id") if config.encoder_layers else first("pad_token_id")
    return SpecialIds(start[0], tuple(first("eos_token_id")), pad[0])


def _choosing(own: Generation, special: SpecialIds) -> dict[str, Any]:
    # transformers never lets bad_words_ids ban the end token.
    phrases = [tuple(ids) for ids in own.bad_words_ids if not (len(ids) == 1 and ids[0] in special.ends)]
    last = own.forced_eos_token_id
    return {
        "forced_first": own.forced_bos_token_id,
        "forced_last": last[0] if isinstance(last, tuple) else last,
        "banned": (*phrases, *((token,) for token in own.suppress_tokens)),
        "early_stopping": own.early_stopping,
        "renormalize": own.renormalize_logits,
    }


def _lengths(own: Generation, decoder_only: bool) -> dict[str, Any]:
    """transformers' lengths count the start token or the prompt, and its counts of new tokens overrule them."""
    lengths = {}
    if decoder_only:
        lengths["min_length"] = 0 if own.min_new_tokens else own.min_length
        lengths["max_length"] = 0 if own.max_new_tokens else own.max_length
    least = own.min_new_tokens or (0 if decoder_only else max(0, own.min_length - 1))
    most = own.max_new_tokens or (own.max_length - 1 if own.max_length else max(least, Settings.max_steps))
    return lengths | {"min_steps": min(least, most, MOST_STEPS), "max_steps": min(most, MOST_STEPS)}
