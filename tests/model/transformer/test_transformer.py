"""The engine against torch.nn.Transformer, and the properties that every run must have."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn

from attnscope.model import decode
from attnscope.model.decoding.passes import attention_at, replay
from attnscope.model.export.report import as_arrays, as_json
from attnscope.model.formats.weights import build, seeded_weights
from attnscope.model.transformer.architecture import Architecture
from attnscope.model.transformer.attention import attention, causal_mask
from attnscope.model.transformer.transformer import Transformer


def from_torch(reference, config, embedding):
    weights, theirs = {"embedding.weight": embedding}, reference.state_dict()
    for kind in ("weight", "bias"):
        for stack, parts in [
            ("encoder", ["self_attention", "feed_forward"]),
            ("decoder", ["self_attention", "cross_attention", "feed_forward"]),
        ]:
            if config.norm_first:
                weights[f"{stack}.norm.{kind}"] = theirs[f"{stack}.norm.{kind}"]
            for layer in range(2):
                at, found = f"{stack}.layers.{layer}", {}
                for number, part in enumerate(parts, 1):
                    found[f"{part}.norm"] = theirs[f"{at}.norm{number}.{kind}"]
                found["self_attention.block.query_key_value"] = theirs[f"{at}.self_attn.in_proj_{kind}"]
                found["self_attention.block.output"] = theirs[f"{at}.self_attn.out_proj.{kind}"]
                found["feed_forward.block.up"] = theirs[f"{at}.linear1.{kind}"]
                found["feed_forward.block.down"] = theirs[f"{at}.linear2.{kind}"]
                if stack == "decoder":
                    joined = theirs[f"{at}.multihead_attn.in_proj_{kind}"]
                    found["cross_attention.block.query"], found["cross_attention.block.key_value"] = (
                        joined[:24],
                        joined[24:],
                    )
                    found["cross_attention.block.output"] = theirs[f"{at}.multihead_attn.out_proj.{kind}"]
                weights |= {f"{at}.{name}.{kind}": weight for name, weight in found.items()}
    return build(config, weights, torch.device("cpu"), "the test")


@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
@pytest.mark.parametrize("activation", ["relu", "gelu"])
@pytest.mark.parametrize("norm_first", [False, True])
def test_equals_torch_transformer(norm_first, activation):
    torch.manual_seed(0)
    reference = nn.Transformer(24, 3, 2, 2, 40, 0.0, activation, batch_first=True, norm_first=norm_first)
    if not norm_first:  # torch adds a last norm that the paper doesn't have
        reference.encoder.norm = reference.decoder.norm = None
    for weight in reference.parameters():
        weight.data += 0.1 * torch.randn_like(weight)
    shape = {"width": 24, "heads": 3, "head_width": 8, "feed_forward": 40, "encoder_layers": 2, "decoder_layers": 2}
    config, embedding = (
        Architecture(vocabulary=50, norm_first=norm_first, activation=activation, **shape),
        torch.randn(50, 24) / 5,
    )
    model = from_torch(reference, config, embedding)

    def embed(ids):
        waves = [
            [(math.sin, math.cos)[i % 2](p / 10_000 ** (i // 2 * 2 / 24)) for i in range(24)]
            for p in range(ids.shape[1])
        ]
        return embedding[ids] * math.sqrt(24) + torch.tensor(waves)

    source, target = torch.randint(50, (2, 7)), torch.randint(50, (2, 5))
    padding = torch.arange(7) >= torch.tensor([[7], [4]])
    masks = {
        "src_key_padding_mask": padding,
        "memory_key_padding_mask": padding,
        "tgt_mask": reference.generate_square_subsequent_mask(5),
    }
    expected = reference(embed(source), embed(target), **masks) @ embedding.T
    torch.testing.assert_close(model(source, target, padding), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("strategy", ["greedy", "beam", "sample"])
def test_cached_steps_equal_one_pass(tiny, strategy):
    generator = random.Random(strategy)
    for _ in range(3):
        text = "".join(generator.choices("我你他爱学习深度猫", k=generator.randint(1, 12)))
        run = decode(tiny, text, strategy=strategy, max_steps=generator.randint(2, 30), seed=generator.randrange(99))
        arrays, last = as_arrays(run), run.path[-1].step
        passed = attention_at(run, last)
        for kind in ("self", "cross", "encoder"):
            np.testing.assert_allclose(arrays[f"{kind}_attention"].sum(-1), 1, atol=1e-5)
            np.testing.assert_allclose(arrays[f"{kind}_attention"], passed[kind], atol=1e-5)
        assert not np.triu(passed["self"], 1).any()
        expected = replay(run, last).log_softmax(-1)[range(len(run.path)), arrays["output_ids"][1:]]
        np.testing.assert_allclose([choice.log_probability for choice in run.path], expected, atol=1e-4)


def test_no_cache_gives_the_same_run(tiny):
    cached, redone = (decode(tiny, "我爱你", strategy="beam", max_steps=8, no_cache=off) for off in (False, True))
    assert cached.output_tokens == redone.output_tokens
    np.testing.assert_allclose(as_arrays(cached)["self_attention"], as_arrays(redone)["self_attention"], atol=1e-5)


def test_cache_bytes_follow_from_the_shapes(en_de):
    result, config = as_json(decode(en_de, "The cat sat.")), en_de.model.config
    a_position = config.decoder_layers * 2 * config.heads * config.head_width * 4
    for number, step in enumerate(result["steps"], 1):
        assert step["cache_bytes"] == {"self": number * a_position, "cross": len(result["source_tokens"]) * a_position}


def test_a_seed_gives_the_same_weights_for_good():
    """Checkpoints store their untrained stage as a seed, so these numbers are part of the format."""
    config = Architecture(
        vocabulary=8, width=4, heads=2, head_width=2, feed_forward=4, encoder_layers=1, decoder_layers=1
    )
    first = seeded_weights(config, 0)["decoder.layers.0.cross_attention.block.key_value.weight"]
    np.testing.assert_allclose(first[0, :3], np.array([0.5488135, 0.71518937, 0.60276338]) - 0.5, atol=1e-6)


def test_the_model_imports_neither_qt_nor_transformers():
    code = (
        "import importlib, pkgutil, sys, attnscope.model as m\n"
        "for each in pkgutil.walk_packages(m.__path__, 'attnscope.model.'): importlib.import_module(each.name)\n"
        "assert 'torch' in sys.modules and not {'PySide6', 'pyqtgraph', 'transformers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("groups", [6, 2])
def test_the_attention_function_equals_torchs(groups):
    torch.manual_seed(0)
    q, (k, v), bias = torch.randn(2, 6, 5, 8), torch.randn(2, 2, groups, 5, 8), torch.randn(6, 5, 5)
    mask = causal_mask(0, 5, q.device)
    expected = nn.functional.scaled_dot_product_attention(q, k, v, bias.masked_fill(mask, -math.inf), enable_gqa=True)
    torch.testing.assert_close(attention(q, k, v, mask, 8**-0.5, bias).heads, expected)


def test_with_no_encoder_the_model_takes_one_sequence():
    config = Architecture(vocabulary=9, width=8, heads=2, head_width=4, feed_forward=8, encoder_layers=0)
    model, ids = Transformer(config), torch.tensor([[1, 2, 3, 4]])
    assert model(ids).shape == (1, 4, 9)
    torch.testing.assert_close(model(ids)[:, :2], model(ids[:, :2]))
