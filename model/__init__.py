"""The Transformer and everything that is computed from it. Nothing here imports Qt.

To read the model itself, start at transformer/transformer.py.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .support.errors import AttnscopeError

if TYPE_CHECKING:
    from .decoding.decoder import decode
    from .export.explanation import explain
    from .export.open_run import open_run
    from .formats.untrained import untrained
    from .loading import load
    from .probe.adapter import Adapter

__all__ = ["Adapter", "AttnscopeError", "decode", "explain", "load", "open_run", "untrained"]

_HOMES = {
    "Adapter": ".probe.adapter",
    "decode": ".decoding.decoder",
    "explain": ".export.explanation",
    "load": ".loading",
    "open_run": ".export.open_run",
    "untrained": ".formats.untrained",
}


def __getattr__(name: str) -> Any:
    # These import torch, which `attnscope --help` should not wait for.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
