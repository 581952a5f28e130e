"""Whether the engine runs a model."""

import msgspec

from ..config import Described
from .bart import Bart
from .family import Family, UnimplementedError
from .gpt2 import Gpt2
from .llama import Llama, Mistral, Qwen2, Qwen3
from .marian import Marian
from .t5 import T5, Mt5

FAMILIES: dict[str, type[Family]] = {
    "T5ForConditionalGeneration": T5,
    "MT5ForConditionalGeneration": Mt5,
    "MarianMTModel": Marian,
    "BartForConditionalGeneration": Bart,
    "GPT2LMHeadModel": Gpt2,
    "LlamaForCausalLM": Llama,
    "MistralForCausalLM": Mistral,
    "Qwen2ForCausalLM": Qwen2,
    "Qwen3ForCausalLM": Qwen3,
}


def identify(described: Described) -> Family | None:
    """None for another family, and for options or sizes that the engine lacks."""
    if described.class_name not in FAMILIES:
        return None
    family = FAMILIES[described.class_name](described.config)
    try:
        family.architecture()
    except (UnimplementedError, msgspec.ValidationError):
        return None
    return family
