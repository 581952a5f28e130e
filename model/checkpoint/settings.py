"""How a run chooses its tokens. A run's settings never change: a new setting is a new run.

The fields that `_option` makes are the one table of options. The command line, the settings bar, lessons, preferences
and the reader of generation configs all come from it.
"""

import re
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal, get_args

from ..support.errors import AttnscopeError
from ..support.language import mark, tr

StrategyName = Literal["greedy", "beam", "sample"]
STRATEGIES: tuple[StrategyName, ...] = get_args(StrategyName)
Hidden = Literal["future", "past", "nothing"]  # what a self-attention mask hides
MOST_STEPS = 1024

ENCODER_MISTAKES = ("early-encoder", "cross-to-decoder")
MISTAKES = ("no-mask", "upside-down-mask", "zero-mask", "no-scale", "no-positions", *ENCODER_MISTAKES)
# The mistakes that let a position see later ones, and what is still hidden under each.
MASK_MISTAKES: dict[str | None, Hidden] = {"no-mask": "nothing", "zero-mask": "nothing", "upside-down-mask": "past"}
UNCACHED_MISTAKES = (*MASK_MISTAKES, "cross-to-decoder")  # they change earlier positions, or have other keys
# Each with its value when off.
CACHE_LIMITS: dict[str, Any] = {"cache_window": 0, "cache_sinks": 0, "evict": ()}
READING = ("prefix", "chat", "source_language", "target_language")  # how a text is put to the model
WHAT_IFS: dict[str, Any] = {"ablate": (), "hide": (), "mistake": None, **CACHE_LIMITS}


@dataclass(frozen=True)
class Option:
    default: float  # a whole number makes it a whole-number option
    lowest: float
    highest: float
    label: str
    help: str
    strategy: StrategyName | None = None  # None: it holds for all of them
    theirs: str | None = None  # its name in transformers, if it means the same there
    step: float = 1  # of the arrow keys
    stops: tuple[float, ...] = ()  # the values along its slider, if it has one

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)


def _option(*limits: Any, **more: Any) -> Any:
    option = Option(*limits, **more)
    return field(default=option.default, metadata={Option: option})


@dataclass(frozen=True, kw_only=True)
class Settings:
    strategy: StrategyName = "greedy"
    # fmt: off
    beams: int = _option(
        4, 1, 64, mark("Beams"), mark("hypotheses that beam search keeps"), strategy="beam", theirs="num_beams",
    )
    length_penalty: float = _option(
        1.0, -10.0, 10.0, mark("Length penalty"),
        mark("a finished beam's score is divided by its length to this power"),
        strategy="beam", theirs="length_penalty", step=0.25,
    )
    temperature: float = _option(
        1.0, 0.01, 100.0, mark("Temperature"), mark("sampling: below 1 sharpens the distribution, above 1 flattens it"),
        strategy="sample", theirs="temperature", step=0.1, stops=tuple(round(5 ** (i / 20), 2) for i in range(-20, 21)),
    )
    top_k: int = _option(
        0, 0, 1_000_000, mark("Top-k"), mark("sampling: draw from the k likeliest tokens; 0 is off"),
        strategy="sample", theirs="top_k", stops=(1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 0),
    )
    top_p: float = _option(
        1.0, 0.001, 1.0, mark("Top-p"), mark("sampling: draw from the likeliest tokens that add up to p; 1 is off"),
        strategy="sample", theirs="top_p", step=0.05, stops=tuple(i / 50 for i in range(1, 51)),
    )
    min_p: float = _option(
        0.0, 0.0, 1.0, mark("Min-p"), mark("sampling: drop tokens below this share of the top one's chance; 0 is off"),
        strategy="sample", theirs="min_p", step=0.05, stops=(0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
    )
    seed: int = _option(
        0, 0, 2**32 - 1, mark("Seed"), mark("sampling: the same seed gives the same run"), strategy="sample",
    )
    max_steps: int = _option(128, 1, MOST_STEPS, mark("Max steps"), mark("stop after this many steps"))
    min_steps: int = _option(0, 0, MOST_STEPS, mark("Min steps"), mark("ban the end token for this many steps"))
    no_repeat_ngram: int = _option(
        0, 0, 64, mark("No repeats of this many tokens"), mark("never repeat a sequence of this many tokens; 0 is off"),
        theirs="no_repeat_ngram_size",
    )
    repetition_penalty: float = _option(
        1.0, 0.01, 100.0, mark("Repetition penalty"),
        mark("above 1, tokens that the decoder has already read become less likely; 1 is off"),
        theirs="repetition_penalty", step=0.1,
    )
    # fmt: on

    # Once as many beams have ended as there are beams: True stops; False goes on while a live one leads at its
    # present length; "never" goes on while it could still lead at any length.
    early_stopping: bool | Literal["never"] = False
    forced_first: int | None = None  # the token that follows the start token, whatever the model predicts
    forced_last: int | None = None  # the token that is taken at step max_steps
    banned: tuple[tuple[int, ...], ...] = ()  # sequences of tokens that may not be completed
    banned_first: tuple[int, ...] = ()  # tokens that may not be the first that the model chooses
    no_source_ngram: int = 0  # never copy a sequence of this many tokens from the source or prompt; 0 is off
    unheeded: tuple[str, ...] = ()  # the model's own settings that attnscope lacks, such as "typical_p = 0.9"
    renormalize: bool = False  # beams are scored as if the banned tokens didn't exist
    min_length: int = 0  # a decoder-only model's own limits, which count the prompt; 0 is off
    max_length: int = 0
    prefix: str = ""  # goes before the source, for T5's tasks
    chat: bool = False  # the text is a user's message in the model's chat template
    source_language: str = ""  # these two are for a model that has a token for each language
    target_language: str = ""
    target: str | None = None  # follow this output instead of choosing one
    no_cache: bool = False

    ablate: tuple[str, ...] = ()  # heads to switch off, such as "cross:1:3" or "self:0:all"
    hide: tuple[int, ...] = ()  # source positions to hide from cross-attention
    mistake: str | None = None  # one of MISTAKES
    cache_window: int = 0  # a position sees only so many of the last ones, itself included; 0 is off
    cache_sinks: int = 0  # and so many of the first
    evict: tuple[int, ...] = ()  # decoder positions that no later one sees

    def __post_init__(self) -> None:
        # Any sequence is welcome, and so is one head by itself.
        ablate = [self.ablate] if isinstance(self.ablate, str) else self.ablate or ()
        object.__setattr__(self, "ablate", tuple(dict.fromkeys(ablate)))
        object.__setattr__(self, "hide", tuple(sorted({self.hide} if isinstance(self.hide, int) else set(self.hide))))
        object.__setattr__(self, "banned", tuple(tuple(tokens) for tokens in self.banned if tokens))
        evict = {self.evict} if isinstance(self.evict, int) else set(self.evict)
        for name, value in [
            ("cache-window", self.cache_window),
            ("cache-sinks", self.cache_sinks),
            *(("evict", each) for each in evict),
        ]:
            if not isinstance(value, Integral) or not 0 <= int(value) <= 1_000_000:
                raise _out_of_range(name, True, 0, 1_000_000, value)
        object.__setattr__(self, "evict", tuple(sorted(evict)))
        if self.limits_cache and self.mistake in UNCACHED_MISTAKES:
            raise AttnscopeError(
                tr("With “{mistake}” no cache can be used, so there is none to limit.").format(mistake=self.mistake)
            )
        if self.early_stopping not in (True, False, "never"):
            raise AttnscopeError(
                tr("early-stopping must be true, false or “never”, not {early_stopping}.").format(
                    early_stopping=self.early_stopping
                )
            )
        if not isinstance(self.chat, bool):
            raise AttnscopeError(tr("chat must be true or false, not {chat}.").format(chat=self.chat))
        for text in self.ablate:
            parse_head(text)
        if self.hide and self.hide[0] < 0:
            raise AttnscopeError(tr("Source positions count from 0."))
        if self.mistake not in (None, *MISTAKES):
            raise AttnscopeError(
                tr("Unknown mistake “{mistake}”. Choose from {list}.").format(
                    mistake=self.mistake, list=", ".join(MISTAKES)
                )
            )
        if self.strategy not in STRATEGIES:
            raise AttnscopeError(
                tr("Unknown strategy “{strategy}”. Choose greedy, beam or sample.").format(strategy=self.strategy)
            )
        for name, option in OPTIONS.items():
            value, whole, lowest, highest = getattr(self, name), option.whole, option.lowest, option.highest
            if not isinstance(value, Integral if whole else Real) or not lowest <= float(value) <= highest:
                raise _out_of_range(name.replace("_", "-"), whole, lowest, highest, value)
        if self.min_steps > self.max_steps:
            raise AttnscopeError(
                tr("min-steps ({min_steps}) can't be more than max-steps ({max_steps}).").format(
                    min_steps=self.min_steps, max_steps=self.max_steps
                )
            )

    @property
    def what_ifs(self) -> bool:
        return bool(self.ablate or self.hide or self.mistake or self.limits_cache)

    @property
    def reading(self) -> dict[str, Any]:
        """The options that put another text to the model in the same way."""
        return {name: getattr(self, name) for name in READING}

    @property
    def limits_cache(self) -> bool:
        return bool(self.cache_window or self.evict)

    @property
    def named_tokens(self) -> set[int]:
        """The ids that are forced or banned."""
        forced = {token for token in (self.forced_first, self.forced_last) if token is not None}
        return forced.union(*self.banned, self.banned_first)

    def with_prefix(self, text: str) -> str:
        gap = " " if self.prefix and not self.prefix[-1].isspace() else ""
        return self.prefix + gap + text


OPTIONS: dict[str, Option] = {each.name: each.metadata[Option] for each in fields(Settings) if each.metadata}


def _out_of_range(name: str, whole: bool, lowest: float, highest: float, value: object) -> AttnscopeError:
    text, kind = (
        tr("{name} must be {kind} from {lowest} to {highest}, not {value}."),
        tr("a whole number") if whole else tr("a number"),
    )
    return AttnscopeError(text.format(name=name, kind=kind, lowest=lowest, highest=highest, value=value))


def options_of(strategy: str | None) -> list[str]:
    """Those that only this strategy heeds, or with None those that all do."""
    return [name for name, option in OPTIONS.items() if option.strategy == strategy]


def parse_head(text: str) -> tuple[Any, int | None, int | None]:
    """The kind, layer and head in "cross:1:3". None stands for "all"."""
    match = re.fullmatch(r"(self|cross|encoder):(\d{1,4}|all):(\d{1,4}|all)", text)
    if not match:
        raise AttnscopeError(
            tr("Can't read the head “{text}”. Write self, cross or encoder:LAYER:HEAD, as in cross:1:all.").format(
                text=text
            )
        )
    layer, head = (None if part == "all" else int(part) for part in match.groups()[1:])
    return match[1], layer, head
