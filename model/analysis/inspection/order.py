"""Whether a model knows where its tokens stand.

Give it one token over and over. Only positions can tell the copies apart, whether they are added to the embeddings,
rotate the keys or bias the scores. Without any, all copies have the same keys and values, and get the same weight.
"""

from collections.abc import Sequence
from contextlib import suppress

import torch
from torch import Tensor

from ...checkpoint.tokens import Vocabulary, is_special
from ...decoding.passes import forward
from ...support.errors import AttnscopeError
from ...support.remark import remark
from ...transformer.tap import Kind, Site, chain
from ..hypothesis.maps import Head
from ..why.readings import Notes
from .corpus import Link
from .findings import Finding
from .made_up import ordinary_tokens
from .wiring import Trial

COPIES = 5
# Shares of the largest number. A first layer treats copies exactly alike, and later ones round differently.
SAME_AT_FIRST, SAME_LATER = 1e-4, 0.05


def order_blind(trial: Trial) -> Finding | None:
    checkpoint, item = trial.corpus.checkpoint, trial.item
    traits = checkpoint.traits
    source_token = _word(checkpoint.source_vocabulary, item.source.ids)
    token = source_token if traits.decoder_only else _word(checkpoint.vocabulary, trial.tokens)
    source, read = [source_token] * min(COPIES, traits.max_source), [token] * min(COPIES, traits.max_positions)
    notes = Notes("keys", "values", "weights")
    forward(checkpoint, source, read, chain(trial.corpus.tap(), notes))
    in_source, in_target = _all_alike(notes, ("encoder", "cross")), _all_alike(notes, ("self",))
    if not (in_source or in_target):
        return None

    if in_source:
        kind: Kind = "encoder" if "encoder" in traits.heads else "cross"
        link = _link_to_copies(trial, source_token, Head(kind, 0, 0))
    elif traits.decoder_only:
        link = _link_to_copies(trial, token, Head("self", 0, 0))
    else:
        link = trial.link(COPIES, Head("self", 0, 0), [token] * min(COPIES, len(trial.tokens)))
    variant = "both" if in_source and in_target else "source" if in_source else "target"
    label = checkpoint.source_vocabulary.label(source_token) if in_source else checkpoint.vocabulary.label(token)
    return Finding(
        "order-blind", remark("copies alike", token=label, count=len(source if in_source else read)), link, variant
    )


def _word(vocabulary: Vocabulary, tokens: Sequence[int]) -> int:
    """The first of these that is a word or a letter, so that its copies can be typed."""
    plain = [token for token in tokens if not is_special(vocabulary.label(token))]
    return min(plain or ordinary_tokens(vocabulary), key=lambda token: not vocabulary.label(token).isalnum())


def _all_alike(notes: Notes, kinds: Sequence[Kind]) -> bool:
    """Whether nothing in these attentions tells one key from another. NaN proves nothing, and gives False."""
    seen = [(site, name, value.float()) for (site, name), value in notes.items() if site.kind in kinds]
    if not seen or any(name == "weights" and value.shape[-1] < 2 for _, name, value in seen):
        return False
    first: Site = seen[0][0]
    return all(_spread(name, value) <= (SAME_AT_FIRST if site == first else SAME_LATER) for site, name, value in seen)


def _spread(name: str, value: Tensor) -> float:
    if name == "weights":  # (1, H, queries, keys), of which the masked ones don't count
        most = value.amax(-1, keepdim=True)
        return float(torch.where(value == 0, 0, 1 - value / most).max())
    return float((value - value[:, :, :1]).abs().max() / value.abs().max().clamp(min=1e-30))  # (1, H, keys, d)


def _link_to_copies(trial: Trial, token: int, head: Head) -> Link:
    checkpoint = trial.corpus.checkpoint
    with suppress(AttnscopeError):
        text = checkpoint.source_vocabulary.text([token] * COPIES)
        checkpoint.read(trial.corpus.settings.with_prefix(text))
        return Link(text, None, 1, head)
    return Link(trial.item.text, None, 1, head)
