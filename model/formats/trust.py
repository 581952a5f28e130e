"""Which checkpoints may be opened when it is a file, and not the user, that names them."""

from ..checkpoint.catalog import is_hub_id, split_snapshot
from .huggingface import hub


def is_code(name: str) -> bool:
    return name.lower().rstrip("/\\. ").endswith(".py") or ".py@" in name.lower()


def needs_download(name: str) -> bool:
    name = split_snapshot(name)[0]
    return is_hub_id(name) and not name.endswith(".py") and not hub.is_cached(name)


def opens_unasked(name: str) -> bool:
    """Never an adapter, which is code, and never anything that would take the network."""
    on_another_machine = name[:2].replace("\\", "/") == "//"
    return not (is_code(name) or on_another_machine or needs_download(name))
