"""What the engine must be told of a family: the architecture that its config means, and its weights' names."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec
from torch import Tensor

from ....transformer.architecture import Activation, Architecture

ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu-tanh",
    "gelu_pytorch_tanh": "gelu-tanh",
    "gelu_fast": "gelu-tanh",
    "silu": "silu",
    "swish": "silu",
}


class UnimplementedError(Exception):
    """The config asks for something that the engine lacks, so transformers' own module has to run this model."""


class Family:
    TITLE: ClassVar[str]
    # Each of our modules, and the stored ones that are stacked to make it. * is the stack, and # the layer.
    NAMES: ClassVar[dict[str, list[str]]]
    # The stored names of the embedding: the decoder's own, the shared one, and the encoder's own.
    EMBEDDINGS: ClassVar[list[str]] = ["decoder.embed_tokens.weight", "shared.weight", "encoder.embed_tokens.weight"]
    PREFIX: ClassVar[str] = "model."  # stands before most names, unless only the base model was saved
    UNUSED: ClassVar[str] = ""  # a pattern for the stored tensors that transformers doesn't read either

    def __init__(self, config: Any) -> None:
        self.config = config  # transformers' own, with its defaults filled in

    def shape(self) -> dict[str, Any]:
        """Fields of Architecture."""
        raise NotImplementedError

    def architecture(self) -> Architecture:
        """As far as the config tells it. The stored tensors decide which matrices are shared."""
        return msgspec.convert(self.shape() | {"tied_output": self.config.tie_word_embeddings}, Architecture)

    def shape_from(self, stored: Mapping[str, Tensor]) -> dict[str, Any]:
        """The fields that only the stored tensors can tell."""
        return {}

    def adapt(self, ours: str, stored: Tensor) -> Tensor:
        """A stored tensor, laid out as our weight `ours` is."""
        return stored

    def stored_names(self, ours: str) -> list[str]:
        """The stored tensors behind one of our weights, such as decoder.layers.3.feed_forward.norm.bias."""
        module, _, kind = ours.rpartition(".")
        stack, layer = module.partition(".")[0], "".join(re.findall(r"\d+", module))
        pattern = re.sub(r"\d+", "#", module)
        modules = self.NAMES.get(pattern) or self.NAMES[pattern.replace(stack, "*", 1)]
        suffix = ".bias" if kind == "bias" else ".weight"
        return [name.replace("*", stack).replace("#", layer) + suffix for name in modules]


def require(condition: object) -> None:
    if not condition:
        raise UnimplementedError


def activation(name: str) -> Activation:
    require(name in ACTIVATIONS)
    return ACTIVATIONS[name]
