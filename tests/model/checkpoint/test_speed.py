"""An opened model is faster than a stock one, and still an ordinary torch module."""

import copy
import pickle

import numpy as np
import pytest
import torch
from torch import nn
from torch.func import functional_call

from attnscope.model import decode, load
from attnscope.model.checkpoint import speed
from attnscope.model.transformer.transformer import Transformer

SOURCE, TARGET = torch.tensor([[5, 9, 7, 2]]), torch.tensor([[1, 8, 6]])


def stock_twin(model):
    twin = Transformer(model.config)
    twin.load_state_dict(model.state_dict())
    return twin


@pytest.fixture(params=["built", "opened"])
def model(request):
    opened = load("dates", "cpu").model
    return opened if request.param == "opened" else stock_twin(opened)


def test_its_layers_are_stock_and_its_weights_have_their_own_shapes(model):
    assert isinstance(model.embedding, nn.Embedding)
    assert model.embedding.weight.shape == (model.config.vocabulary, model.config.width)
    leaves = [each for each in model.modules() if list(each.parameters(recurse=False))]
    assert all(isinstance(each, nn.Linear | nn.Embedding | nn.LayerNorm) for each in leaves)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_hooks_fire_on_every_module_and_can_change_the_result(model, mode):
    modules, seen = {each for each in model.modules() if not isinstance(each, nn.ModuleList)}, set()
    with mode():
        before = model(SOURCE, TARGET)
        for register in (nn.Module.register_forward_hook, nn.Module.register_forward_pre_hook):
            handles = [register(each, lambda module, *_: seen.add(module)) for each in modules]
            model(SOURCE, TARGET)
            assert seen == modules
            for handle in handles:
                handle.remove()
            seen.clear()
        with nn.modules.module.register_module_forward_hook(lambda module, *_: seen.add(module)):
            model(SOURCE, TARGET)
        assert seen == modules
        model.decoder.layers[0].feed_forward.block.down.register_forward_hook(lambda _, __, output: output * 0)
        assert not torch.allclose(model(SOURCE, TARGET), before)


def test_a_hook_fires_at_each_step_of_a_decode():
    checkpoint, shapes = load("dates", "cpu"), []
    checkpoint.model.decoder.layers[1].register_forward_hook(lambda _, __, output: shapes.append(output.shape))
    assert [(1, 1, 32)] * len(decode(checkpoint, "3 March 2021").path) == shapes


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_functional_call_uses_the_weights_that_it_is_given(model, mode):
    other = load("dates@100", "cpu").model
    with mode():
        found = functional_call(model, dict(other.named_parameters()), (SOURCE, TARGET))
        torch.testing.assert_close(found, other(SOURCE, TARGET), atol=1e-4, rtol=0)
        assert not torch.allclose(found, model(SOURCE, TARGET), atol=0.1)


def test_gradients_equal_finite_differences(model):
    model = pickle.loads(pickle.dumps(copy.deepcopy(model))).double()
    name = "decoder.layers.1.cross_attention.block.query.bias"

    def logit(bias):
        return functional_call(model, {name: bias}, (SOURCE, TARGET))[0, -1, 7]

    assert torch.autograd.gradcheck(logit, model.get_parameter(name))
    model(SOURCE, TARGET).sum().backward()
    assert all(weight.grad is not None for weight in model.parameters())


@pytest.mark.parametrize("block", [1, 7, 32, 1000])
@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (2, 3), (1, 20), (4, 30)])
def test_every_fast_path_gives_the_stock_result(tiny, monkeypatch, block, shape):
    monkeypatch.setattr(speed, "BLOCKS_HELP", True)
    monkeypatch.setattr(speed, "BLOCK", block)
    source, target = torch.randint(4, 40, (2, *shape), generator=torch.Generator().manual_seed(0))
    with torch.inference_mode():
        found = copy.deepcopy(tiny.model)(source, target)
    torch.testing.assert_close(found, stock_twin(tiny.model)(source, target), atol=1e-4, rtol=0)


@pytest.mark.parametrize("in_place", [True, False])
def test_weights_that_are_changed_after_a_pass_count_in_the_next(in_place):
    model, other = (load(name, "cpu").model for name in ("dates", "dates@100"))
    with torch.inference_mode():
        model(SOURCE, TARGET)
    for ours, theirs in zip(model.parameters(), other.parameters()):
        ours.data = ours.data.copy_(theirs.data) if in_place else theirs.data.clone()
    with torch.inference_mode():
        torch.testing.assert_close(model(SOURCE, TARGET), stock_twin(other)(SOURCE, TARGET), atol=1e-4, rtol=0)


def test_one_wide_layer_serves_any_number_of_rows_in_turn(monkeypatch):
    monkeypatch.setattr(speed, "BLOCKS_HELP", True)
    generator, layer = torch.Generator().manual_seed(0), nn.Linear(512, 150)
    speed.speed_up_products(layer, leave=[])
    weight, bias = (each.detach().double().numpy() for each in (layer.weight, layer.bias))
    for rows in (1, 4, 2, 8, 9, 100, 4):
        x = torch.randn(512, rows, 1, generator=generator).permute(1, 2, 0)
        with torch.inference_mode():
            np.testing.assert_allclose(layer(x), x.double().numpy() @ weight.T + bias, atol=1e-5)
