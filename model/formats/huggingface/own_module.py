"""Loading transformers' own module, as strictly as the engine loads its own."""

import os
from pathlib import Path
from typing import Any

import torch

from ...support.files import reading
from ..weights import check_names, check_shape
from .config import Described
from .layout import CONFIG, weight_paths
from .quiet import quietly
from .stored import Stored


def count_parameters(described: Described, folder: Path) -> int:
    with quietly(), reading(folder / CONFIG), torch.device("meta"):
        return sum(each.numel() for each in _class_of(described)(_eager(described.config)).parameters())


def load_module(name: str, folder: Path, described: Described) -> Any:
    """On the CPU, in float32, with attention that can be listened to."""
    paths = weight_paths(name, folder)
    stored = Stored(paths)  # which refuses a damaged file, or one that could run code, in our own words
    with quietly(), reading(paths[0]), torch.inference_mode(False):
        module, report = _class_of(described).from_pretrained(
            None,
            config=_eager(described.config),
            state_dict={each: stored[each].clone() for each in stored},
            dtype=torch.float32,
            attn_implementation="eager",
            experts_implementation="eager",
            ignore_mismatched_sizes=True,  # so that they are reported, and refused below
            output_loading_info=True,
        )
    check_names(name, set(report["missing_keys"]), set(report["unexpected_keys"]))
    for tensor, found, wanted in sorted(report["mismatched_keys"]):
        check_shape(name, tensor, torch.empty(found, device="meta"), wanted)
    return module


def _class_of(described: Described) -> Any:
    os.environ["USE_HUB_KERNELS"] = "NO"  # or some models would download compiled code, and run it
    import transformers

    return getattr(transformers, described.class_name)


def _eager(config: Any) -> Any:
    """A config.json can name any attention, even one in somebody's repository."""
    return type(config).from_dict(config.to_dict(), attn_implementation="eager", experts_implementation="eager")
