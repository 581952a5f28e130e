"""From transformers' generation config to special tokens and the fields of Settings."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from ...checkpoint.settings import MOST_STEPS, OPTIONS, Settings
from ...checkpoint.tokens import NO_TOKEN
from ...support.errors import AttnscopeError
from ...support.files import read_json, reading
from ...support.language import tr

# Options that would change the result, each with the value that turns it off. A run says which it went without.
UNIMPLEMENTED: dict[str, Any] = {
    "constraints": [],
    "diversity_penalty": 0,
    "dola_layers": None,
    "encoder_repetition_penalty": 1,
    "epsilon_cutoff": 0,
    "eta_cutoff": 0,
    "exponential_decay_length_penalty": None,
    "force_words_ids": [],
    "guidance_scale": 1,
    "max_time": None,
    "num_beam_groups": 1,
    "penalty_alpha": 0,
    "sequence_bias": [],
    "stop_strings": [],
    "token_healing": False,
    "top_h": None,
    "typical_p": 1,
    "watermarking_config": None,
}
SPECIAL_IDS = ("decoder_start_token_id", "bos_token_id", "eos_token_id", "pad_token_id")
OURS = {option.theirs: name for name, option in OPTIONS.items() if option.theirs}
GREEDY = {"num_beams": (0, 1), "temperature": (0,)}  # values that only say so, and are no default for the others


class SpecialIds(NamedTuple):
    start: int
    ends: tuple[int, ...]
    pad: int


class Generation(Struct):
    """Beside those in OPTIONS. The defaults turn each off. do_sample is left out: the strategy is the user's."""

    decoder_start_token_id: int | list[int] = []
    bos_token_id: int | list[int] = []
    eos_token_id: int | list[int] = []
    pad_token_id: int | list[int] = []
    forced_bos_token_id: int | None = None
    forced_eos_token_id: int | tuple[int] | None = None
    bad_words_ids: list[list[int]] = []
    suppress_tokens: list[int] = []
    begin_suppress_tokens: list[int] = []
    encoder_no_repeat_ngram_size: int = 0
    min_length: int = 0
    max_length: int = 0
    min_new_tokens: int = 0
    max_new_tokens: int = 0
    early_stopping: bool | Literal["never"] = False
    renormalize_logits: bool = False


def read_generation(name: str, folder: Path, config: Any, rows: int) -> tuple[SpecialIds, dict[str, Any]]:
    """The special tokens, and the Settings fields that the model changes. `rows` is the number of logits."""
    from transformers import GenerationConfig

    path = folder / "generation_config.json"
    path, legacy = (path, False) if path.exists() else (folder / "config.json", True)
    with reading(path):
        written = read_json(path, dict[str, Any])
        stated = GenerationConfig.from_dict(written | {"_from_model_config": legacy}).to_dict()
        implied = GenerationConfig.from_model_config(config).to_dict()
        options = {option: value for option, value in implied.items() if legacy or option in SPECIAL_IDS}
        options = {option: value for option, value in [*options.items(), *stated.items()] if value is not None}
        own = msgspec.convert(options, Generation)
        listed, unheeded = _listed(options)
    special = _special_ids(own, config.is_encoder_decoder, rows)
    if config.is_encoder_decoder and special.start == NO_TOKEN:
        raise AttnscopeError(
            tr("{name} has no decoder_start_token_id among its {vocabulary:,} tokens.").format(
                name=name, vocabulary=rows
            )
        )
    unheeded += [option for option, off in UNIMPLEMENTED.items() if options.get(option, off) != off]
    chosen = listed | _choosing(own, special, rows) | _lengths(own, decoder_only=not config.is_encoder_decoder)
    chosen["unheeded"] = tuple(f"{option} = {options[option]!r:.40}" for option in unheeded)
    defaults = {field: value for field, value in chosen.items() if value != getattr(Settings, field)}
    try:
        Settings(**defaults)
    except AttnscopeError as error:
        raise AttnscopeError(tr("In {path}: {error}").format(path=path, error=error)) from error
    return special, defaults


def _listed(options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The values of those in OPTIONS, each brought within its range, and transformers' names of those that weren't."""
    values, beyond = {}, []
    for theirs, ours in OURS.items():
        if theirs in options and options[theirs] not in GREEDY.get(theirs, ()):
            option = OPTIONS[ours]
            value = msgspec.convert(options[theirs], type(option.default), strict=False)
            values[ours] = min(max(value, option.lowest), option.highest)
            beyond += [theirs] if values[ours] != value else []
    return values, beyond


def _special_ids(own: Generation, has_encoder: bool, rows: int) -> SpecialIds:
    def first(*options: str) -> list[int]:
        value = next((each for option in options if (each := getattr(own, option)) != []), [])
        # An id that the model has no row for can never be read or chosen.
        return [token for token in (value if isinstance(value, list) else [value]) if 0 <= token < rows] or [NO_TOKEN]

    start = first("decoder_start_token_id", "bos_token_id", "pad_token_id") if has_encoder else first("bos_token_id")
    # Padding is masked wherever it is read, so any token can serve.
    pad = first("pad_token_id", "eos_token_id") if has_encoder else first("pad_token_id")
    return SpecialIds(start[0], tuple(first("eos_token_id")), pad[0])


def _choosing(own: Generation, special: SpecialIds, rows: int) -> dict[str, Any]:
    # transformers never lets bad_words_ids ban the end token, and passes over suppressed tokens that have no logit.
    phrases = [tuple(ids) for ids in own.bad_words_ids if not (len(ids) == 1 and ids[0] in special.ends)]
    last = own.forced_eos_token_id
    return {
        "forced_first": own.forced_bos_token_id,
        "forced_last": last[0] if isinstance(last, tuple) else last,
        "banned": (*phrases, *((token,) for token in own.suppress_tokens if 0 <= token < rows)),
        "banned_first": tuple(token for token in own.begin_suppress_tokens if 0 <= token < rows),
        "no_source_ngram": own.encoder_no_repeat_ngram_size,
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
