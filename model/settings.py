"""How a run chooses its tokens. A run's settings never change: a new setting is a new run."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from .errors import AttnscopeError

StrategyName = Literal["greedy", "beam", "sample"]
STRATEGIES: tuple[StrategyName, ...] = get_args(StrategyName)

# Lowest and highest values. Whole-number bounds mean a whole-number setting.
RANGES: dict[str, tuple[float, float]] = {
    "beams": (1, 64),
    "length_penalty": (-10.0, 10.0),
    "temperature": (0.01, 100.0),
    "top_k": (0, 1_000_000),
    "top_p": (0.001, 1.0),
    "seed": (0, 2**32 - 1),
    "min_steps": (0, 1024),
    "max_steps": (1, 1024),
    "no_repeat_ngram": (0, 64),
}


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
    prefix: str = ""  # goes before the source, for T5's tasks

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise AttnscopeError(f"Unknown strategy “{self.strategy}”. Choose greedy, beam or sample.")
        for name, (lowest, highest) in RANGES.items():
            value, whole = getattr(self, name), isinstance(lowest, int)
            if not isinstance(value, Integral if whole else Real) or not lowest <= float(value) <= highest:
                kind = "a whole number" if whole else "a number"
                raise AttnscopeError(
                    f"{name.replace('_', '-')} must be {kind} from {lowest} to {highest}, not {value}."
                )
        if self.min_steps > self.max_steps:
            raise AttnscopeError(f"min-steps ({self.min_steps}) can't be more than max-steps ({self.max_steps}).")

    def with_prefix(self, text: str) -> str:
        gap = " " if self.prefix and not self.prefix[-1].isspace() else ""
        return self.prefix + gap + text
