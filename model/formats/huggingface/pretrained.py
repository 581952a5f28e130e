"""Opening a Hugging Face folder: on the engine if it is of a family that the engine runs, and otherwise hosted."""

from pathlib import Path
from typing import Any

import torch

from ...checkpoint.checkpoint import About, Checkpoint
from ...checkpoint.network import traits_of
from ...hosted.anatomy import UnfitError
from ...hosted.network import Hosted
from ...hosted.trial import host
from ...support.errors import AttnscopeError, is_gpu_failure
from ...support.language import tr
from ...support.remark import remark
from ..weights import check_fits_on
from . import lora, on_engine
from .config import Described, describe
from .examples import examples_for, prefixes_of
from .families.identify import identify
from .layout import GENERATION, weight_paths
from .own_module import load_module
from .quiet import quietly
from .size import parameters_of
from .sources import locate
from .stored import Stored
from .text_side import read_text_side


def read(name: str, folder: Path, device: torch.device, tokenizer: str | None = None) -> Checkpoint:
    """`tokenizer` is a folder or a Hugging Face id, for a model that was saved without its own."""
    sources = locate(name, folder, tokenizer)
    described = describe(name, sources.model)
    copies = 2 if sources.lora and identify(described) else 1  # merged in their module, and then copied to the engine
    check_fits_on(device, name, copies * parameters_of(described, sources.model))
    module = None
    if sources.lora:
        module = lora.merged(name, sources.lora, load_module(str(sources.model), sources.model, described))
        described = described._replace(config=module.config)  # it may have gained tokens
    if family := identify(described):
        stored = module.state_dict() if module else Stored(weight_paths(name, sources.model))
        network = on_engine.build(name, family, stored, device)
        rows = network.config.source_vocabulary or network.config.vocabulary, network.config.vocabulary
    else:
        network = _hosted(name, described, (module or load_module(name, sources.model, described)).to(device))
        rows = network.source_size, network.output_size
    settings = sources.lora if sources.lora and (sources.lora / GENERATION).is_file() else sources.model
    text = read_text_side(name, settings, sources.tokenizer, described.config, rows)
    about = About(
        description=family.TITLE if family else f"{described.class_name}, run by transformers",
        examples=examples_for(described.config, text, traits_of(network).max_source),
        prefixes=prefixes_of(described.config),
    )
    return Checkpoint(name, network, text.source_vocabulary, text.vocabulary, about, defaults=text.defaults)


def _hosted(name: str, described: Described, module: Any) -> Hosted:
    try:
        with quietly():
            return host(module, (remark("own code"),) if described.own_code else ())
    except UnfitError as error:
        reason = str(error)
    except Exception as error:
        if is_gpu_failure(error):
            raise
        reason = tr("fails in transformers when it is given text alone ({error}).")
        reason = reason.format(error=f"{type(error).__name__}: {error}".partition("\n")[0][:200])
    text = tr("{name} is a “{kind}” model, which {reason}")
    raise AttnscopeError(text.format(name=name, kind=described.config.model_type, reason=reason))
