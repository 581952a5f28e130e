import pytest
from torch import nn
from zoo import WIDTH, Recurrent, adapter

from attnscope.model import AttnscopeError, load


@pytest.mark.parametrize(
    ("score", "named"),
    [
        *((score, r"RNN \(GRUCell\), with additive \(Bahdanau\) attention") for score in ("linear", "summed", "bmm")),
        ("dot", r"RNN \(GRUCell\), whose decoder has no self-attention"),
        ("none", r"RNN \(GRUCell\), and no attention"),
    ],
)
def test_an_rnn_is_refused_as_one(score, named):
    with pytest.raises(AttnscopeError, match=named):
        load(adapter(Recurrent(score)))


def test_additive_attention_is_named_in_a_recurrence_written_by_hand():
    net = Recurrent("linear")
    del net.encoder, net.cell
    net.mix = nn.Linear(2 * WIDTH, WIDTH)
    net.encoder, net.cell = lambda x: (x.cumsum(1), None), lambda x, state: (net.mix(x) + state).tanh()
    with pytest.raises(AttnscopeError, match=r"^This model has additive"):
        load(adapter(net))
