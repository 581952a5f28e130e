"""The Transformer and everything that is computed from it. Nothing here imports Qt.

To read the model itself, start at transformer/transformer.py.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .support.errors import AttnscopeError

if TYPE_CHECKING:
    from .analysis.inspection.changes import compare_sentences
    from .analysis.inspection.snapshots import score_snapshots
    from .decoding.decoder import decode
    from .export.explanation import explain
    from .export.open_run import open_run
    from .formats.saved_state import read_saved, read_state
    from .formats.untrained import untrained
    from .loading import load
    from .probe.adapter import Adapter
    from .probe.starters import write_starter

__all__ = [
    "Adapter",
    "AttnscopeError",
    "compare_sentences",
    "decode",
    "explain",
    "load",
    "open_run",
    "read_saved",
    "read_state",
    "score_snapshots",
    "untrained",
    "write_starter",
]

_HOMES = {
    "Adapter": ".probe.adapter",
    "compare_sentences": ".analysis.inspection.changes",
    "decode": ".decoding.decoder",
    "explain": ".export.explanation",
    "load": ".loading",
    "open_run": ".export.open_run",
    "read_saved": ".formats.saved_state",
    "read_state": ".formats.saved_state",
    "score_snapshots": ".analysis.inspection.snapshots",
    "untrained": ".formats.untrained",
    "write_starter": ".probe.starters",
}


def __getattr__(name: str) -> Any:
    # These import torch, which `attnscope --help` should not wait for.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
