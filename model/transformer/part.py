"""The base of the model's parts: an nn.Module without the cost of calling one.

A step on a small model is a few hundred tiny operations, so torch's bookkeeping for each call and each attribute
is a fifth of its time. What that bookkeeping gives, forward hooks, the tap gives too.
"""

from typing import Any

from torch import nn


class Part(nn.Module):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.__call__ = cls.forward

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if isinstance(value, nn.Module | nn.Parameter):
            vars(self)[name] = value  # found at once, and not by way of a failed lookup
