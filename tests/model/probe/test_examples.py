from pathlib import Path

import numpy as np
import pytest
import torch

from attnscope.model import decode, load
from attnscope.model.export.report import as_arrays

EXAMPLES = Path(__file__).parents[3] / "examples"


def check_against_transformers(run, oracle):
    arrays = as_arrays(run)
    read = torch.tensor(arrays["output_ids"][None, :-1])
    with torch.no_grad():
        if "source_ids" in arrays:
            given = oracle(torch.tensor(arrays["source_ids"][None]), decoder_input_ids=read, output_attentions=True)
            kinds = {"self": given.decoder_attentions, "cross": given.cross_attentions}
            kinds["encoder"] = given.encoder_attentions
        else:
            given = oracle(read, output_attentions=True)
            kinds = {"self": given.attentions}
    for kind, layers in kinds.items():
        np.testing.assert_allclose(arrays[f"{kind}_attention"], torch.cat(layers), atol=1e-5)
    last = run.path[-1]
    assert last.log_probability == pytest.approx(float(given.logits[0, -1].log_softmax(-1)[last.token]), abs=1e-4)


def test_nn_transformer():
    checkpoint = load(EXAMPLES / "nn_transformer" / "adapter.py")
    run = decode(checkpoint, "a cat", target="tac a")
    assert (run.text, checkpoint.traits.warnings) == ("tac a", ())
    arrays = as_arrays(run)
    net = checkpoint.model.runner.adapter.module
    with torch.no_grad():
        x = net.embed(torch.tensor(arrays["source_ids"][None]))
        _, weights = net.transformer.encoder.layers[0].self_attn(x, x, x, average_attn_weights=False)
    np.testing.assert_allclose(arrays["encoder_attention"][0], weights[0], atol=1e-6)


def test_from_scratch():
    checkpoint = load(EXAMPLES / "from_scratch" / "adapter.py")
    assert checkpoint.traits.warnings == ()
    arrays = as_arrays(decode(checkpoint, "one two three", strategy="beam", min_steps=3, max_steps=4))
    exposed = [layer.cross.weights for layer in checkpoint.model.runner.adapter.module.decoder]
    np.testing.assert_allclose(arrays["cross_attention"], torch.cat(exposed), atol=1e-6)
