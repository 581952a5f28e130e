"""Missing positions, and causal masks on the source."""

from itertools import product

import numpy as np
import pytest
import torch
from zoo import Gpt, Stock, adapter, future, ids_of

from attnscope.model import decode, load
from attnscope.model.analysis.inspection.corpus import read_corpus
from attnscope.model.analysis.inspection.order import order_blind
from attnscope.model.analysis.inspection.source_mask import source_masked
from attnscope.model.analysis.inspection.wiring import Trial
from attnscope.model.decoding.passes import attention_at
from attnscope.model.support.progress import finish


def found(checkpoint, text="a b c d e", **options):
    """Each finding's kind and variant, and the map that the first one links to."""
    corpus = finish(read_corpus(checkpoint, [text], checkpoint.settings(**options)))
    trial = Trial(corpus, corpus.items[0])
    findings = list(filter(None, [order_blind(trial), source_masked([trial])]))
    if not findings:
        return [], None
    link = findings[0].link
    run = decode(checkpoint, link.source, target=link.target, **options | {"max_steps": 8})
    shown = attention_at(run, run.path[link.step - 1].step)[link.head.kind][link.head.layer, link.head.head]
    return [(each.kind, each.variant) for each in findings], shown


@pytest.mark.parametrize(
    ("options", "variant"),
    [
        ({"batch_first": True, "table_first": False}, "both"),
        ({"batch_first": False, "table_first": True}, "both"),
        ({"blind": ["source"]}, "source"),
        ({"blind": ["target"]}, "target"),
    ],
)
def test_positions_that_are_missing_or_run_along_the_batch(options, variant):
    findings, shown = found(load(adapter(Stock(**options))))
    assert findings == [("order-blind", variant)]
    np.testing.assert_allclose(shown[4, 1:5], shown[4, 1], rtol=1e-5)  # the copies, after the start token


@pytest.mark.parametrize(
    ("positions", "dtype"),
    [
        *product(["learned", "alibi", "relative", "none"], [torch.float32, torch.bfloat16]),
        *product(["rotary", "rotary later"], [torch.float32]),
    ],
)
def test_any_kind_of_positions_will_do(positions, dtype):
    net = Gpt(positions).to(dtype)
    assert found(load(adapter(net, ids_of)))[0] == [("order-blind", "target")] * (positions == "none")


def test_the_engine_without_positions(dates):
    assert found(dates, "3 March 2021", mistake="no-positions")[0] == [("order-blind", "both")]


@pytest.mark.parametrize(
    ("masks", "variant"),
    [
        (lambda s, t: {"src_mask": future(s)}, "encoder"),
        (lambda s, t: {"src_mask": future(s).T}, "encoder"),
        (lambda s, t: {"memory_mask": future(t, s)}, "cross"),
        (lambda s, t: {"memory_mask": future(t, s, 2)}, "cross"),
        (lambda s, t: {"src_mask": future(s), "memory_mask": future(t, s)}, "both"),
    ],
)
@pytest.mark.parametrize("padding", [0, 3])
def test_a_causal_mask_on_the_source(masks, variant, padding):
    findings, shown = found(load(adapter(Stock(masks=masks), lambda text: ids_of(text) + [0] * padding)))
    assert findings == [("source-masked", variant)]
    assert (shown[:5, :5] == 0).sum() >= 6


@pytest.mark.parametrize("batch_first", [True, False])
def test_padding_windows_and_hidden_tokens_are_no_causal_mask(batch_first):
    net = Stock(batch_first, masks=lambda s, t: {"src_mask": future(s, s, 3) | future(s, s, 3).T})
    assert found(load(adapter(net, lambda text: [*ids_of(text), 0, 0])), hide=[3, 4])[0] == []
