"""From a config.json to transformers' own config and class, or to the reason why there is nothing to decode."""

from pathlib import Path
from typing import Any, NamedTuple

from ...support.errors import AttnscopeError
from ...support.files import read_json, reading
from ...support.language import tr
from .layout import CONFIG
from .plain_copy import plain_copy
from .quiet import quietly

NOT_GENERATING = (
    "Classification", "ForQuestionAnswering", "ForMultipleChoice", "EncoderModel", "ForMaskedLM", "ForPreTraining",
)  # fmt: skip


class Described(NamedTuple):
    config: Any
    class_name: str  # of the model in transformers that writes text from it
    own_code: bool  # whether its repository brings code, which is never run


def describe(name: str, folder: Path) -> Described:
    stated = read_json(folder / CONFIG, dict[str, Any])
    with quietly(), reading(folder / CONFIG), plain_copy(folder, [CONFIG]) as copy:
        from transformers import AutoConfig

        _check_known(name, stated)
        config = AutoConfig.from_pretrained(copy, local_files_only=True, trust_remote_code=False)
        return Described(config, _writing_class(name, config), bool(stated.get("auto_map")))


def _check_known(name: str, stated: dict[str, Any]) -> None:
    import transformers

    kind = stated.get("model_type")
    if not kind:
        text = tr("The config.json of {name} has no model_type, so it isn't a model that attnscope knows.")
    elif kind not in transformers.CONFIG_MAPPING and stated.get("auto_map"):
        text = tr(
            "{name} is a “{kind}” model, which only the code in its own repository can run, and attnscope never runs "
            "that. If you trust the code, an adapter of yours can import it."
        )
    elif kind not in transformers.CONFIG_MAPPING:
        text = tr("{name} is a “{kind}” model, which transformers {version} doesn't know. A newer transformers may.")
    elif stated.get("quantization_config"):
        text = tr(
            "{name} is quantized (it has a quantization_config), and attnscope computes in float32. Open the model "
            "that it was made from."
        )
    else:
        return
    raise AttnscopeError(text.format(name=name, kind=kind, version=transformers.__version__))


def _writing_class(name: str, config: Any) -> str:
    from transformers.models.auto import modeling_auto as auto

    kind, built_as = config.model_type, "".join((config.architectures or [])[:1])
    tables = [auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES]
    if not config.is_encoder_decoder:  # one that also takes pictures or sound can still be given text alone
        tables = [auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, auto.MODEL_FOR_MULTIMODAL_LM_MAPPING_NAMES, *tables]
    classes = [table[kind] for table in tables if kind in table]
    # The text part of a larger model, saved alone, has a type of its own.
    classes = classes or [each for whole, each in tables[0].items() if each == built_as and kind.startswith(whole)]
    masked = kind in auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES and not config.is_encoder_decoder
    other_inputs = [auto.MODEL_FOR_MULTIMODAL_LM_MAPPING_NAMES, auto.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING_NAMES]
    if masked and not (getattr(config, "is_decoder", False) or getattr(config, "causal", False)):
        text = tr(
            "{name} is an encoder-only model ({kind}): it reads text but writes none, so there is nothing to decode."
        )
    elif built_as.endswith(NOT_GENERATING):
        text = tr("{name} is a {built_as}: it reads text but writes none, so there is nothing to decode.")
    elif classes:
        return built_as if built_as in classes else classes[0]
    elif any(kind in table for table in other_inputs):
        text = tr(
            "{name} is a “{kind}” model, whose encoder reads pictures or sound, and attnscope gives a model text."
        )
    else:
        text = tr(
            "{name} is a “{kind}” model, which transformers can't write text with, so there is nothing to decode."
        )
    raise AttnscopeError(text.format(name=name, kind=kind, built_as=built_as))
