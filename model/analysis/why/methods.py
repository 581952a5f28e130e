"""The names of the ways to tell which words mattered. Importing this needs no torch."""

from typing import Literal

Method = Literal["occlusion", "gradient", "flow"]
DEFAULT_METHOD: Method = "occlusion"  # by tests/benchmarks/faithfulness.py
