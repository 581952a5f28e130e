"""What the model has to tell, short of an error, is a kind and its values. The visualizer puts it into words."""

from typing import Any

from msgspec import Struct


class Remark(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    values: dict[str, Any] = {}


def remark(kind: str, /, **values: Any) -> Remark:
    return Remark(kind, values)
