"""A Hugging Face model's weights, put into our engine. Every stored tensor is either used or known to be unused."""

import re
from collections.abc import Mapping

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from ...transformer.architecture import Architecture
from ...transformer.transformer import Transformer
from ..weights import check_names, check_shape, unfilled
from .families.family import Family
from .stored import Unprefixed

OUTPUT = "lm_head.weight"
Stored = Mapping[str, Tensor]


def build(name: str, family: Family, tensors: Stored, device: torch.device) -> Transformer:
    config, stored = family.architecture(), Unprefixed(tensors, family.PREFIX)
    config, embeddings = _share_embeddings(family, replace(config, **family.shape_from(stored)), stored)

    model = unfilled(config)
    table = {ours: embeddings.get(ours) or family.stored_names(ours) for ours in model.state_dict()}
    used = {theirs for names in table.values() for theirs in names}
    spare = {each for each in stored if each in (OUTPUT, *family.EMBEDDINGS) or re.fullmatch(family.UNUSED, each)}
    check_names(name, used, stored.keys() - (spare - used))
    # Largest first, while there is the most room for a second copy.
    for ours in sorted(table, key=lambda ours: -model.get_parameter(ours).numel()):
        _fill(model, ours, _joined(name, family, stored, ours, table[ours], model.get_parameter(ours).shape), device)
    return model.to(device)


def _share_embeddings(
    family: Family, config: Architecture, stored: Stored
) -> tuple[Architecture, dict[str, list[str]]]:
    """Find the target's embedding, the source's and the output matrix. Those that are equal are held once.

    A file may keep tied matrices under any one of their names. One that is stored is used, whatever the config says.
    """
    tied = config.tied_output

    def first(*names: str) -> str:
        return next((name for name in names if name in stored), names[0])

    def same(one: str, other: str) -> bool:
        return one == other or (one in stored and other in stored and _equal(stored[one], stored[other]))

    own, *shared = family.EMBEDDINGS
    apart = config.source_vocabulary is not None
    target = first(own, *([] if apart else shared), *([OUTPUT] if tied else []))
    source = shared[-1] if apart else first(*shared[::-1], target) if shared else target
    output = first(OUTPUT, *shared[:1], target) if tied else OUTPUT
    rows = config.source_vocabulary or (None if same(source, target) else config.vocabulary)
    names = {"embedding.weight": [target], "source_embedding.weight": [source], "unembedding.weight": [output]}
    return replace(config, source_vocabulary=rows, tied_output=same(output, target)), names


def _equal(one: Tensor, other: Tensor) -> bool:
    return one.dtype == other.dtype and torch.equal(one, other)


def _joined(origin: str, family: Family, stored: Stored, ours: str, names: list[str], shape: torch.Size) -> Tensor:
    parts = [family.adapt(ours, stored[name]) for name in names]
    if len(parts) > 1:
        for name, part in zip(names, parts):
            check_shape(origin, name, part, (*(part.shape[:1] or shape[:1]), *shape[1:]))
        parts = [torch.cat([part.float() for part in parts])]
    check_shape(origin, " + ".join(names), parts[0], shape)
    return parts[0]


def _fill(model: Transformer, ours: str, weight: Tensor, device: torch.device) -> None:
    """Copy a weight out of its file, straight into the type, layout and device that it will have."""
    path, _, kind = ours.rpartition(".")
    copy = weight.to(device, torch.float32, copy=True, memory_format=torch.contiguous_format)
    setattr(model.get_submodule(path), kind, nn.Parameter(copy))
