"""What a health check finds."""

from dataclasses import dataclass

from ...support.remark import Remark
from .corpus import Link

KINDS = (
    "not-finite",
    "future-leak",
    "source-masked",
    "order-blind",
    "ignores-source",
    "missing-start-or-end",
    "labels-not-shifted",
    "padding-matters",
    "rows-not-normalised",
    "flat-attention",
    "unknown-tokens",
    "repeats",
    "ends-early",
    "never-ends",
)


@dataclass(frozen=True)
class Finding:
    kind: str  # one of KINDS, which go from causes to symptoms
    evidence: Remark
    link: Link
    variant: str = ""  # which fault of that kind, where they can be told apart
