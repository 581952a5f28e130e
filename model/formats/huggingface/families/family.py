"""What a Hugging Face family has to say about itself. No family imports torch, so a download can be refused early.

A family is a Struct of the options in its config.json, with transformers' defaults, and a table of weight names.
"""

import re
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from ....support.language import tr
from ....transformer.architecture import Activation

if TYPE_CHECKING:
    from torch import Tensor

ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu-tanh",
    "gelu_pytorch_tanh": "gelu-tanh",
    "gelu_fast": "gelu-tanh",
    "silu": "silu",
    "swish": "silu",
}
# Recorded attention grows with the square of the length, so models that could read more are held to this.
MAX_POSITIONS = 1024

SENTENCES = (
    "I have read the book that you gave me.",
    "The cat sat.",
    "The house is wonderful.",
    "She did not want to leave before the rain had stopped.",
)
PROMPTS = (
    "The capital of France is",
    "When Mary and John went to the store, John gave a drink to",
    "Monday, Tuesday, Wednesday,",
    "Once upon a time, there was a",
)


class UnimplementedError(Exception):
    """A config option that would change the results, and that the engine lacks."""

    def __init__(self, option: str, value: Any) -> None:
        super().__init__(tr("{option} to {value!r}").format(option=option, value=value))


class Family(Struct, kw_only=True):
    TITLE: ClassVar[str]
    # Each of our modules, and the stored ones that are stacked to make it. * is the stack, and # the layer.
    NAMES: ClassVar[dict[str, list[str]]]
    # The stored names of the embedding: the decoder's own, the shared one, and the encoder's own.
    EMBEDDINGS: ClassVar[list[str]] = ["decoder.embed_tokens.weight", "shared.weight", "encoder.embed_tokens.weight"]
    PREFIX: ClassVar[str] = "model."  # stands before most names, unless only the base model was saved
    UNUSED: ClassVar[str] = ""  # a pattern for the stored tensors that transformers doesn't read either
    FIXED: ClassVar[dict[str, Any]] = {}  # options that may only have this value
    # The sets of files that can hold its tokenizer, best first.
    TOKENIZERS: ClassVar[list[tuple[str, ...]]] = [("tokenizer.json",), ("vocab.json", "merges.txt")]
    TOKENIZER_EXTRAS: ClassVar[tuple[str, ...]] = ("tokenizer_config.json", "added_tokens.json")

    tie_word_embeddings: bool = True
    decoder_start_token_id: int | None = None
    bos_token_id: int | None = None
    eos_token_id: int | list[int] | None = None
    pad_token_id: int | None = None

    def shape(self) -> dict[str, Any]:
        """Fields of Architecture."""
        raise NotImplementedError

    def shape_from(self, stored: Any) -> dict[str, Any]:
        """The fields that only the stored tensors can tell."""
        return {}

    def adapt(self, ours: str, stored: "Tensor") -> "Tensor":
        """A stored tensor, laid out as our weight `ours` is."""
        return stored

    def examples(self, language: str | None) -> tuple[str, ...]:
        return PROMPTS

    def prefixes(self) -> tuple[str, ...]:
        return ()

    def stored_names(self, ours: str) -> list[str]:
        """The stored tensors behind one of our weights, such as decoder.layers.3.feed_forward.norm.bias."""
        module, _, kind = ours.rpartition(".")
        stack, layer = module.partition(".")[0], "".join(re.findall(r"\d+", module))
        pattern = re.sub(r"\d+", "#", module)
        modules = self.NAMES.get(pattern) or self.NAMES[pattern.replace(stack, "*", 1)]
        suffix = ".bias" if kind == "bias" else ".weight"
        return [name.replace("*", stack).replace("#", layer) + suffix for name in modules]


def activation(option: str, name: str) -> Activation:
    if name not in ACTIVATIONS:
        raise UnimplementedError(option, name)
    return ACTIVATIONS[name]
