"""Whether the engine runs a model."""

import msgspec

from ..config import Described
from .bart import Bart
from .family import Family, UnimplementedError
from .gpt2 import Gpt2
from .llama import Llama, Mistral, Qwen2, Qwen3
from .marian import Marian
from .t5 import T5, Mt5

# By model type and class. Other types that borrow one of these classes may store their weights under other names.
FAMILIES: dict[tuple[str, str], type[Family]] = {
    ("t5", "T5ForConditionalGeneration"): T5,
    ("mt5", "MT5ForConditionalGeneration"): Mt5,
    ("marian", "MarianMTModel"): Marian,
    ("bart", "BartForConditionalGeneration"): Bart,
    ("gpt2", "GPT2LMHeadModel"): Gpt2,
    ("llama", "LlamaForCausalLM"): Llama,
    ("mistral", "MistralForCausalLM"): Mistral,
    ("qwen2", "Qwen2ForCausalLM"): Qwen2,
    ("qwen3", "Qwen3ForCausalLM"): Qwen3,
}


def identify(described: Described) -> Family | None:
    """None for another family, and for options or sizes that the engine lacks."""
    if not (kind := FAMILIES.get((described.config.model_type, described.class_name))):
        return None
    family = kind(described.config)
    try:
        family.architecture()
    except UnimplementedError, msgspec.ValidationError:
        return None
    return family
