import pytest
import torch

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.support.errors import AdapterError


@pytest.mark.parametrize(
    ("pieces", "labels", "text"),
    [
        (["the", "cat", "."], ["the", "cat", "."], "the cat ."),
        (
            ["a", "cat", "sat", "on", "the", "mat", " "],
            ["a", "cat", "sat", "on", "the", "mat", "␣"],
            "a cat sat on the mat  ",
        ),
        (["a", " ", "b", "\n"], ["a", "␣", "b", "↵"], "a b\n"),
        (["▁walk", "ing", "▁home"], ["walk", "·ing", "home"], "walking home"),
        (["walk", "##ing", "home"], ["walk", "·ing", "home"], "walking home"),
        (["walk@@", "ing", "home"], ["walk@@", "ing", "home"], "walking home"),
        (["ĠSe", "Ã", "¡", "n", "Ġ", "Ċ"], ["Se", "·á[1/2]", "·á[2/2]", "·n", "␣", "↵"], "Seán \n"),
        (["▁Se", "<0xC3>", "<0xA1>"], ["Se", "·á[1/2]", "·á[2/2]"], "Seá"),
    ],
)
def test_labels_and_text(make, pieces, labels, text):
    vocab = ["[PAD]", "[SOS]", "[EOS]", "[UNK]", *pieces, *map(str, range(12 - len(pieces)))]
    vocabulary = load(make(given={"target_vocab": vocab})[1]).vocabulary
    ids = [1, *range(4, 4 + len(pieces)), 2]
    assert vocabulary.labels(ids) == ["⟨start⟩", *labels, "⟨end⟩"]
    assert vocabulary.text(ids) == text


@pytest.mark.parametrize("ids", [[4, 5], [1, 4, 5], [4, 5, 2], torch.tensor([[1, 4, 5, 2]])])
def test_a_target_may_come_with_or_without_start_and_end(make, ids):
    run = decode(load(make(given={"encode_target": lambda _: ids, "detokenize": str})[1]), "a", target="a b")
    assert (run.output_tokens, run.text) == (["a", "b", "⟨end⟩"], "[4, 5]")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"encode_target": None}, "needs encode_target"),
        ({"encode": str.split}, "encode must give a list of ids"),
        ({"encode": lambda _: [4, 16]}, "id 16, but the source has 16"),
        ({"encode": lambda _: []}, "empty"),
        ({"encode": lambda _: [4] * 13}, "takes 12 at most"),
        ({"detokenize": len}, "must give a string"),
    ],
)
def test_bad_tokens(make, given, message):
    with pytest.raises(AttnscopeError, match=message):
        _ = decode(load(make(given=given)[1]), "a", target="a").text


def test_an_error_in_encode_is_the_users(make):
    with pytest.raises(AdapterError, match="encode raised ValueError") as raised:
        decode(load(make()[1]), "zebra")
    assert "VOCAB.index(word)" in raised.value.details


def test_a_model_that_never_ends(make):
    net, adapter = make(given={"source_vocab": None, "start_id": None, "end_id": None})
    net.generator.bias.data[-1] = 50
    assert decode(load(adapter), "a", min_steps=2).text == " ".join("l" * 8)
