"""What the embedding, each head and each feed-forward adds to a logit.

The last vector is a sum of all their outputs, and a logit is its dot product with one direction. So the direction is
carried back through the decoder, and through each frozen norm, and meets each output on the way.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, cast

import torch
from torch import Tensor, nn

from ...decoding.run import Choice, Run
from ...transformer.tap import Site
from ...transformer.transformer import Residual, Transformer
from ..inside.trace import engine_of
from .frozen_norm import FrozenNorm
from .readings import Notes, Reading, readings, watch


class Term(NamedTuple):
    kind: Literal["embedding", "self", "cross", "feed-forward", "biases"]
    layer: int | None
    head: int | None
    value: float

    @property
    def name(self) -> str:
        """A head's is the one that --ablate takes."""
        return ":".join(str(each) for each in self[:3] if each is not None)


class Parts(NamedTuple):
    value: float  # the logit, less that of `versus`
    terms: list[Term]  # in the model's order


def parts_of(run: Run, choices: Sequence[Choice], versus: int | None = None) -> list[Parts]:
    model = engine_of(run)
    return [each for reading in readings(run, choices, versus) for each in _parts(model, reading)]


@torch.inference_mode()
def _parts(model: Transformer, reading: Reading) -> list[Parts]:
    logits = watch(reading, notes := Notes("heads", "output", "sum", "stream"))[0]

    def at(site: Site, name: str) -> Tensor:
        return notes[site, name][0, ..., reading.rows.start : reading.rows.stop, :]

    def of_tokens(table: Tensor) -> Tensor:
        own = table[reading.tokens]
        return own if reading.versus is None else own - table[reading.versus]

    def through(norm: Any, x: Tensor, direction: Tensor) -> Tensor:
        frozen = FrozenNorm(norm, x)
        if frozen.bias is not None:
            biases.add_(direction @ frozen.bias)
        return frozen.centred(direction * frozen.gain) / frozen.divisor

    residuals = [each for each in model.decoder.modules() if isinstance(each, Residual)]
    direction = of_tokens((model.unembedding or model.embedding).weight)  # (rows, D)
    direction = direction * model.config.width ** (-0.5 if model.config.scale_output else 0)
    biases = direction.new_zeros(len(direction)) if model.output_bias is None else of_tokens(model.output_bias)
    if model.decoder.norm is not None:
        direction = through(model.decoder.norm, at(residuals[-1].site, "stream"), direction)
    found: list[tuple[Any, int | None, int | None, Tensor]] = []  # from the last to the first
    for residual in reversed(residuals):
        site = residual.site
        if not residual.norm_first:
            direction = through(residual.norm, at(site, "sum"), direction)
        if site.part == "feed-forward":
            found.append((site.part, site.layer, None, (direction * at(site, "output")).sum(-1)))
            continue
        mixing, heads = cast(nn.Linear, residual.block.output), at(site, "heads")  # (H, rows, d_k)
        by_head = ((direction @ mixing.weight).unflatten(1, (len(heads), -1)).transpose(0, 1) * heads).sum(-1)
        found += [(site.part, site.layer, head, by_head[head]) for head in reversed(range(len(heads)))]
        if mixing.bias is not None:
            biases += direction @ mixing.bias
    found.append(("embedding", None, None, (direction * at(model.decoder.entry, "stream")).sum(-1)))
    found = [*reversed(found), *([("biases", None, None, biases)] if biases.any() else [])]
    values, table = of_tokens(logits.T).diagonal().tolist(), torch.stack([each[3] for each in found]).T.tolist()
    return [
        Parts(value, [Term(*each[:3], number) for each, number in zip(found, row)]) for value, row in zip(values, table)
    ]
