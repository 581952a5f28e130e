"""Whether a causal mask, which belongs in the decoder alone, has got into the attention to the source."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...checkpoint.network import MASKED_BELOW
from ...support.remark import remark
from ...transformer.tap import Kind
from ..hypothesis.maps import Head
from ..why.readings import Notes
from .corpus import Link
from .findings import Finding
from .wiring import Trial


def source_masked(trials: Sequence[Trial]) -> Finding | None:
    corpus = trials[0].corpus
    if corpus.checkpoint.traits.decoder_only or corpus.settings.mistake == "cross-to-decoder":
        return None
    trial = max(trials, key=lambda each: len(each.item.source.ids))
    trial.run(tap=(notes := Notes("masked", "weights")))
    source, padding = trial.item.source.ids, corpus.checkpoint.source_vocabulary.pad_id
    real = torch.tensor([token != padding for token in source])
    layers: dict[Kind, set[int]] = {"encoder": set(), "cross": set()}
    for (site, name), value in notes.items():
        if site.kind in layers and value.shape[-1] == len(source):
            # The scores show a mask even where the weights are all but 0 anyway, and the weights show a late one.
            hidden = (value[0] == 0 if name == "weights" else value[0] < MASKED_BELOW).all(0).cpu()
            if _is_staircase(hidden, real if site.kind == "encoder" else torch.ones(len(hidden), dtype=torch.bool)):
                layers[site.kind].add(site.layer)
    kinds: list[Kind] = [kind for kind in layers if layers[kind]]
    if not kinds:
        return None
    kind = kinds[0]
    evidence = remark(f"{kind} staircase", layers=sorted(layers[kind]))
    head = Head(kind, min(layers[kind]), 0)
    link = Link(trial.item.text, None, 1, head) if kind == "encoder" else trial.link(len(trial.tokens), head)
    return Finding("source-masked", evidence, link, "both" if len(kinds) > 1 else kind)


def _is_staircase(hidden: Tensor, rows: Tensor) -> bool:
    """Whether, in these rows, what is `hidden` (queries, keys) is exactly one side of some diagonal."""
    queries, keys = hidden.shape
    ahead = torch.arange(keys) - torch.arange(queries)[:, None]
    # Padding is hidden from every row. A row that is masked whole says nothing.
    cells = rows[:, None] & ~hidden[rows].all(0) & ~hidden.all(1, keepdim=True)
    masked, shown = ahead[cells & hidden], ahead[cells & ~hidden]
    if len(masked) < min(3, keys - 1) or not len(masked):
        return False
    return bool(masked.min() > shown.max() or masked.max() < shown.min())
