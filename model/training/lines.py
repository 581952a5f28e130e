"""A decoder-only model learns from lines of text. Here a line is a pair with no source."""

import re

from ..checkpoint.tokens import Pair

LONGEST_PROMPT = 40  # characters


def as_pair(line: str) -> Pair:
    return "", line


def prompted(pair: Pair) -> Pair:
    """What to give the model, and what it should write. A line is split near its middle."""
    source, target = pair
    if source:
        return pair
    middle = min(max(1, len(target) // 2), LONGEST_PROMPT)
    spaces = [space.start() for space in re.finditer(r"(?<=\S)\s", target)]
    at = min(spaces, key=lambda space: abs(space - middle), default=middle)  # Chinese has no spaces
    return target[:at], target[at:]
