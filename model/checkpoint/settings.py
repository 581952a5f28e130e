"""How a run chooses its tokens. A run's settings never change: a new setting is a new run."""

import re
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, get_args

from ..support.errors import AttnscopeError
from ..support.language import mark, tr
from .network import Hidden

StrategyName = Literal["greedy", "beam", "sample"]
STRATEGIES: tuple[StrategyName, ...] = get_args(StrategyName)
OF_STRATEGY = {"greedy": (), "beam": ("beams", "length_penalty"), "sample": ("temperature", "top_k", "top_p", "seed")}

MOST_STEPS = 1024
# Lowest and highest values. Whole-number bounds mean a whole-number setting.
RANGES: dict[str, tuple[float, float]] = {
    "beams": (1, 64),
    "length_penalty": (-10.0, 10.0),
    "temperature": (0.01, 100.0),
    "top_k": (0, 1_000_000),
    "top_p": (0.001, 1.0),
    "seed": (0, 2**32 - 1),
    "min_steps": (0, MOST_STEPS),
    "max_steps": (1, MOST_STEPS),
    "no_repeat_ngram": (0, 64),
}

MISTAKES = {
    "no-mask": mark("No causal mask"),
    "upside-down-mask": mark("The mask upside down"),
    "zero-mask": mark("Masking with 0 instead of −∞"),
    "no-scale": mark("No division by √d_k"),
    "no-positions": mark("No positions"),
    "early-encoder": mark("Cross-attention reads the encoder's first layer"),
    "cross-to-decoder": mark("Cross-attention reads the decoder itself"),
}
# The mistakes that let a position see later ones, and what is still hidden under each.
MASK_MISTAKES: dict[str | None, Hidden] = {"no-mask": "nothing", "zero-mask": "nothing", "upside-down-mask": "past"}
WHAT_IFS: dict[str, Any] = {"ablate": (), "hide": (), "mistake": None}  # each with its value when off


@dataclass(frozen=True, kw_only=True)
class Settings:
    strategy: StrategyName = "greedy"
    beams: int = 4
    length_penalty: float = 1.0  # a finished beam's score is divided by its length to this power
    temperature: float = 1.0
    top_k: int = 0  # 0 is off
    top_p: float = 1.0  # 1 is off
    seed: int = 0
    min_steps: int = 0  # the end token is banned for this many steps
    max_steps: int = 128
    no_repeat_ngram: int = 0  # 0 is off
    # Once as many beams have ended as there are beams: True stops; False goes on while a live one leads at its
    # present length; "never" goes on while it could still lead at any length.
    early_stopping: bool | Literal["never"] = False
    forced_first: int | None = None  # the token that follows the start token, whatever the model predicts
    forced_last: int | None = None  # the token that is taken at step max_steps
    banned: tuple[tuple[int, ...], ...] = ()  # sequences of tokens that may not be completed
    renormalize: bool = False  # beams are scored as if the banned tokens didn't exist
    min_length: int = 0  # a decoder-only model's own limits, which count the prompt; 0 is off
    max_length: int = 0
    prefix: str = ""  # goes before the source, for T5's tasks
    target: str | None = None  # follow this output instead of choosing one
    no_cache: bool = False

    ablate: tuple[str, ...] = ()  # heads to switch off, such as "cross:1:3" or "self:0:all"
    hide: tuple[int, ...] = ()  # source positions to hide from cross-attention
    mistake: str | None = None  # one of MISTAKES

    def __post_init__(self) -> None:
        # Any sequence is welcome, and so is one head by itself.
        ablate = [self.ablate] if isinstance(self.ablate, str) else self.ablate or ()
        object.__setattr__(self, "ablate", tuple(dict.fromkeys(ablate)))
        object.__setattr__(self, "hide", tuple(sorted({self.hide} if isinstance(self.hide, int) else set(self.hide))))
        object.__setattr__(self, "banned", tuple(tuple(tokens) for tokens in self.banned if tokens))
        if self.early_stopping not in (True, False, "never"):
            raise AttnscopeError(
                tr("early-stopping must be true, false or “never”, not {early_stopping}.").format(
                    early_stopping=self.early_stopping
                )
            )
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
        for name, (lowest, highest) in RANGES.items():
            value, whole = getattr(self, name), isinstance(lowest, int)
            if not isinstance(value, Integral if whole else Real) or not lowest <= float(value) <= highest:
                kind = tr("a whole number") if whole else tr("a number")
                raise AttnscopeError(
                    tr("{name} must be {kind} from {lowest} to {highest}, not {value}.").format(
                        name=name.replace("_", "-"), kind=kind, lowest=lowest, highest=highest, value=value
                    )
                )
        if self.min_steps > self.max_steps:
            raise AttnscopeError(
                tr("min-steps ({min_steps}) can't be more than max-steps ({max_steps}).").format(
                    min_steps=self.min_steps, max_steps=self.max_steps
                )
            )

    @property
    def what_ifs(self) -> bool:
        return any(getattr(self, name) != off for name, off in WHAT_IFS.items())

    @property
    def named_tokens(self) -> set[int]:
        """The ids that are forced or banned."""
        forced = {token for token in (self.forced_first, self.forced_last) if token is not None}
        return forced.union(*self.banned)

    def with_prefix(self, text: str) -> str:
        gap = " " if self.prefix and not self.prefix[-1].isspace() else ""
        return self.prefix + gap + text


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
