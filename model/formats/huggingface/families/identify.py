"""From a Hugging Face config.json to its family and its architecture, or to the reason why it has none here."""

from pathlib import Path
from typing import Any

import msgspec

from ....support.errors import AttnscopeError, NeedsAdapterError
from ....support.files import reading
from ....support.language import tr
from ....transformer.architecture import Architecture
from .bart import Bart
from .family import Family, UnimplementedError
from .gpt2 import Gpt2
from .llama import Llama
from .marian import Marian
from .t5 import T5

FAMILIES: dict[str, type[Family]] = {"t5": T5, "marian": Marian, "bart": Bart, "gpt2": Gpt2, "llama": Llama}
FIXED: dict[str, Any] = {"quantization_config": None, "pruned_heads": {}, "auto_map": {}}  # in every family

ENCODER_ONLY = (
    "albert", "bert", "camembert", "deberta", "deberta-v2", "distilbert", "electra", "longformer", "mobilebert",
    "modernbert", "mpnet", "roberta", "xlm-roberta",
)  # fmt: skip
NOT_GENERATING = ("Classification", "ForQuestionAnswering", "ForMultipleChoice", "EncoderModel")


def identify(name: str, folder: Path, config: dict[str, Any]) -> tuple[Family, Architecture]:
    """The architecture is as far as the config tells it. The stored tensors decide which matrices are shared."""
    with reading(folder / "config.json"):
        kind = _family(name, config)
        try:
            for option, value in (FIXED | kind.FIXED).items():
                if config.get(option) not in (None, value):
                    raise UnimplementedError(option, config[option])
            family = msgspec.convert(config, kind)
            shape = family.shape() | {"tied_output": family.tie_word_embeddings}
        except UnimplementedError as error:
            raise NeedsAdapterError(
                tr("{name} sets {error}, which attnscope's engine doesn't implement. An adapter can open it.").format(
                    name=name, error=error
                ),
                hub_model=name,
            ) from error
        return family, msgspec.convert(shape, Architecture)


def _family(name: str, config: dict[str, Any]) -> type[Family]:
    if not (kind := config.get("model_type")):
        raise AttnscopeError(
            tr("The config.json of {name} has no model_type, so it isn't a model that attnscope knows.").format(
                name=name
            )
        )
    built_as = "".join((config.get("architectures") or [])[:1])
    masked = kind in ENCODER_ONLY or (kind not in FAMILIES and built_as.endswith("ForMaskedLM"))
    if masked and not config.get("is_decoder"):
        raise AttnscopeError(
            tr(
                "{name} is an encoder-only model ({kind}): it reads text but writes none, so there is nothing to "
                "decode."
            ).format(name=name, kind=kind)
        )
    if built_as.endswith(NOT_GENERATING):
        raise AttnscopeError(
            tr("{name} is a {built_as}: it reads text but writes none, so there is nothing to decode.").format(
                name=name, built_as=built_as
            )
        )
    if kind not in FAMILIES:
        known = ", ".join(family.TITLE for family in FAMILIES.values())
        raise NeedsAdapterError(
            tr(
                "{name} is a “{kind}” model, and attnscope's engine runs {known}. An adapter that wraps "
                "transformers can open it."
            ).format(name=name, kind=kind, known=known),
            hub_model=name,
        )
    return FAMILIES[kind]
