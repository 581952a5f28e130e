"""Adding a LoRA's change to its base model's weights, through peft."""

from pathlib import Path
from typing import Any

import torch

from ...support.errors import AttnscopeError
from ...support.files import reading
from ...support.language import tr
from ..weights import check_names, check_shape
from .layout import LORA_CONFIG, weight_paths
from .plain_copy import plain_copy
from .quiet import quietly
from .stored import Stored

# These change weights, and can be merged. Others add tokens or layers, or switch on partway through a text.
MERGED = ("LORA", "IA3", "LOHA", "LOKR", "OFT")


def merged(name: str, folder: Path, module: Any) -> Any:
    """`module` itself, changed."""
    stored = Stored(weight_paths(name, folder))
    with (
        quietly(),
        reading(folder / LORA_CONFIG),
        plain_copy(folder, [LORA_CONFIG]) as copy,
        torch.inference_mode(False),
        torch.random.fork_rng([]),
    ):
        import peft

        config: Any = peft.PeftConfig.from_pretrained(str(copy))
        _check_mergeable(name, config)
        _make_room_for_new_tokens(module, stored)
        model = peft.PeftModel(module, config)
        # It may or may not have saved the embeddings.
        needed, possible = (peft.get_peft_model_state_dict(model, save_embedding_layers=each) for each in (False, True))
        check_names(name, needed.keys() | (possible.keys() & stored.keys()), stored.keys())
        for tensor in stored:
            check_shape(name, tensor, stored[tensor], possible[tensor].shape)
        peft.set_peft_model_state_dict(model, {tensor: stored[tensor].float() for tensor in stored})
        _untie(module)
        return model.merge_and_unload()


def _check_mergeable(name: str, config: Any) -> None:
    kind = config.peft_type.value
    if kind not in MERGED:
        text = tr("{name} is a peft adapter of type {kind}, which can't be merged into the weights as a LoRA can.")
    elif config.task_type not in (None, "CAUSAL_LM", "SEQ_2_SEQ_LM"):
        text = tr("{name} is a LoRA for {task}, which writes no text, so there is nothing to decode.")
    elif getattr(config, "alora_invocation_tokens", None) or getattr(config, "megatron_config", None):
        text = tr("{name} is an activated or a Megatron LoRA, which can't be merged into the weights.")
    else:
        return
    raise AttnscopeError(text.format(name=name, kind=kind, task=config.task_type))


def _make_room_for_new_tokens(module: Any, stored: Stored) -> None:
    """A LoRA that was trained with more tokens than its base has stores the whole embedding."""
    embedding = module.get_input_embeddings()
    paths = [path for path, each in module.named_modules(remove_duplicate=False) if each is embedding]
    for tensor in (f"base_model.model.{path}{layer}.weight" for path in paths for layer in ("", ".base_layer")):
        if tensor in stored and len(stored[tensor]) != len(embedding.weight):
            module.resize_token_embeddings(len(stored[tensor]), mean_resizing=False)


def _untie(module: Any) -> None:
    """In training, a change to the embedding left a tied output matrix alone, and the other way round."""
    for layer in module.modules():
        if isinstance(base := getattr(layer, "base_layer", None), torch.nn.Module):
            base.weight = torch.nn.Parameter(base.weight.detach().clone())  # pyright: ignore[reportCallIssue]
