import pytest
import torch

from attnscope.model import untrained

SHAPES = {
    "post-norm": {},
    "pre-norm, GELU, learned": {"norm_first": True, "activation": "gelu", "positions": "learned"},
    "RMS, gated, relative": {"norm_first": True, "norm": "rms", "gated": True, "positions": "relative", "bias": False},
    "rotary, grouped": {"norm_first": True, "positions": "rotary", "key_value_heads": 2, "embedding_norm": True},
}


@pytest.fixture(scope="session", params=SHAPES)
def tiny(request):
    """Untrained models of each kind that the engine builds, with gains and biases that aren't just 1 and 0."""
    checkpoint = untrained("textbook", seed=1, device="cpu", tied_output=False, **SHAPES[request.param])
    generator = torch.Generator().manual_seed(0)
    for weight in checkpoint.model.parameters():
        if weight.ndim == 1:
            weight.data += 0.2 * torch.randn(weight.shape, generator=generator)
    checkpoint.model.requires_grad_(False)  # so that numpy can read its weights
    return checkpoint
