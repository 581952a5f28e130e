"""A module that scores only its last position is the same model as its twin that scores them all."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close
from zoo import Gpt, adapter, ids_of

from attnscope.model import AttnscopeError, decode, explain, load
from attnscope.model.decoding.passes import forward


def banning(x, head):
    logits = head(x[:, -1]).view(1, -1)
    logits[:, 0] = -1e9
    return logits


ENDINGS = {
    "list": lambda x, head: (head(x[:, [-1], :]), None),
    "twice": lambda x, head: head(x[:, [-1], :])[:, -1, :],
    "slice": lambda x, head: head(x[:, -1:]).softmax(-1),
    "vector": lambda x, head: head(x)[0, -1],
    "by length": lambda x, head: F.log_softmax(head(x[torch.arange(1), [x.shape[1] - 1]]), dim=1),
    "sequence first": lambda x, head: head(F.dropout(x.transpose(0, 1).select(0, -1))),
    "banning": banning,
}


def opened(**options):
    return load(adapter(Gpt(**options), ids_of))


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_row_is_what_the_module_gives_for_that_prefix(ending):
    checkpoint, read, oracle = opened(ending=ENDINGS[ending]), [4, 9, 7, 7, 12], Gpt()
    assert [each.kind for each in checkpoint.traits.warnings] == ["dropout"] * (ending == "sequence first")
    assert checkpoint.traits.causal
    expected = torch.stack([oracle(None, torch.tensor([read[:end]]))[0, -1] for end in range(1, 6)]).detach()
    for length in (1, 5):
        got = forward(checkpoint, (), read[:length])
        assert_close(got[:, 1:].log_softmax(-1), expected[:length, 1:].log_softmax(-1))


def test_what_ifs_and_gradients_reach_the_earlier_rows():
    last, whole = (
        decode(each, "a b c", target="d e f", ablate="self:0:1") for each in (opened(ending=ENDINGS["list"]), opened())
    )
    assert last.path[-1].total == pytest.approx(whole.path[-1].total)
    got, expected = (explain(run, method="gradient")["steps"][0]["source"] for run in (last, whole))
    np.testing.assert_allclose(got, expected, atol=1e-5)


def test_a_leak_still_shows():
    assert not opened(ending=ENDINGS["list"], causal=False).traits.causal


def test_one_row_that_belongs_to_no_position_is_refused():
    with pytest.raises(AttnscopeError, match="every target position"):
        opened(ending=lambda x, head: head(x.mean(1)))


@pytest.mark.parametrize("crops", [False, True])
def test_a_short_block_is_found_quietly(crops):
    net = Gpt(ending=ENDINGS["list"], block=9)
    run = lambda _, ids: net(None, ids[:, -9:] if crops else ids)  # noqa: E731
    traits = load(adapter(net, ids_of, forward=run, max_source=None, max_steps=None)).traits
    assert (traits.max_positions, traits.warnings) == (9, ())
