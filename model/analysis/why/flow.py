"""Flow: how much of the step's vector came from each token (ALTI+, by Ferrando and others, 2022).

After an attention, a position's vector is a sum: of what it had, and of what each key handed it. A term's share is
how much nearer it lies to the result than nothing does, in Manhattan distance. The layers' shares are then chained.
Shapes: H heads, Q queries, K keys, D width.
"""

import torch
from torch import Tensor

from ...support.progress import Job, within
from ...transformer.attention import MultiHeadAttention
from ...transformer.transformer import Residual
from ..inside.trace import engine_of
from .frozen_norm import FrozenNorm
from .readings import Notes, Reading, watch

MOST_TERMS = 2**22  # numbers held at once


def flow(reading: Reading) -> Job[tuple[Tensor, Tensor]]:
    """The values (rows), and each input's share (rows, inputs)."""
    model, mistake = engine_of(reading.run), reading.run.settings.mistake
    values = reading.values(watch(reading, notes := Notes("weights", "values", "heads", "output", "sum", "stream")))[0]
    # For each position of a stack, where its vector has come from so far.
    source, own = torch.eye(reading.inputs, device=model.device).split([len(reading.source), len(reading.read)])
    attentions = [
        each
        for each in model.modules()
        if isinstance(each, Residual)
        and isinstance(each.block, MultiHeadAttention)
        and not (mistake == "early-encoder" and each.site.stack == "encoder" and each.site.layer)
    ]
    for index, residual in enumerate(attentions):
        shares = yield from within(_shares(residual, notes), index / len(attentions), (index + 1) / len(attentions))
        if residual.site.kind == "encoder":
            source = shares @ source
        elif residual.site.kind == "self":
            own = shares @ own
        else:
            own = shares[:, :-1] @ (own if mistake == "cross-to-decoder" else source) + shares[:, -1:] * own
    return values, own[reading.rows.start : reading.rows.stop]


def _shares(residual: Residual, notes: Notes) -> Job[Tensor]:
    """(Q, K). What a position had counts as its own key's; in cross-attention it gets a last column."""
    weights, handed, had, result = _terms(residual, notes)
    count, found = max(1, MOST_TERMS // (len(handed) * had.shape[1])), []
    for start in range(0, len(had), count):
        rows = slice(start, start + count)
        found.append(
            _nearness(weights[:, rows] @ handed, had[rows], result[rows], residual.site.part == "cross", start)
        )
        yield min(start + count, len(had)), len(had)
    return torch.cat(found)


@torch.inference_mode()
def _terms(residual: Residual, notes: Notes) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Weights (K, Q, H); what each key offers through each head (K, H, D); and each query's vector before and after."""
    names = "weights", "values", "heads", "output", "sum", "stream"
    weights, values, heads, change, total, result = (notes.pop((residual.site, name))[0] for name in names)
    weights = weights * heads.flatten(1).any(1)[:, None, None]  # a head that is switched off hands nothing on
    mixing = residual.block.get_parameter("output.weight").unflatten(1, (len(heads), -1))  # (D, H, d_k)
    handed = torch.einsum("hkc,dhc->khd", values.repeat_interleave(len(heads) // len(values), 0), mixing)
    had = total - change
    if not residual.norm_first:
        norm = FrozenNorm(residual.norm, total)
        handed, had = norm.centred(handed) * norm.gain, norm.centred(had) * norm.gain / norm.divisor
        weights = weights / norm.divisor
    return weights.permute(2, 1, 0), handed.contiguous(), had, result


@torch.inference_mode()
def _nearness(terms: Tensor, had: Tensor, result: Tensor, crossing: bool, first: int) -> Tensor:
    """`terms` (K, Q, D) are for the queries from `first` on."""
    queries = torch.arange(len(had), device=had.device)
    if crossing:
        terms, own = torch.cat([terms, had[None]]), torch.full_like(queries, len(terms))
    else:
        own = queries + first
        terms[own, queries] += had
    nearness = terms.sub_(result).abs_().neg_().add_(result.abs()).sum(-1).clamp_(min=0).T
    nearness[queries, own] += nearness.sum(-1) == 0  # if no term is nearer than nothing, the position keeps what it had
    return nearness / nearness.sum(-1, keepdim=True)
