"""Where a folder's other parts are: a LoRA's base model, and the tokenizer of a model that was saved without one."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from ...checkpoint.catalog import is_hub_id
from ...support.errors import AttnscopeError, NeedsTokenizerError
from ...support.files import read_json
from ...support.language import tr
from . import hub, layout

Fetch = Callable[[str, bool], Path]  # an id, and whether its weights are wanted beside its tokenizer


class Sources(NamedTuple):
    model: Path
    lora: Path | None
    tokenizer: Path


class _Origin(Struct):
    base_model_name_or_path: str | None = None  # in a LoRA's config
    trained_from: str | None = field(default=None, name="_name_or_path")  # in a model's, until transformers 4.50


class _NotHereError(Exception):
    pass


def locate(name: str, folder: Path, tokenizer: str | None, progress: hub.Progress | None = None) -> Sources:
    """Downloads whatever isn't on this machine."""
    return _locate(name, folder, tokenizer, lambda model_id, weights: hub.fetch(model_id, progress, weights))


def needs_network(folder: Path, tokenizer: str | None = None) -> bool:
    """Whether `locate` would use it. This uses none, and doesn't import transformers."""

    def cached(model_id: str, weights: bool) -> Path:
        if found := hub.cached_folder(model_id, weights):
            return found
        raise _NotHereError

    try:
        _locate(str(folder), folder, tokenizer, cached)
    except _NotHereError:
        return True
    except AttnscopeError:  # opening it will say so
        pass
    return False


def _locate(name: str, folder: Path, tokenizer: str | None, fetch: Fetch) -> Sources:
    model, lora = folder, None
    if layout.is_lora(layout.exists_in(folder)):
        base = read_json(folder / layout.LORA_CONFIG, _Origin).base_model_name_or_path or ""
        model, lora = _named_in(folder, base, lambda model_id: fetch(model_id, True)), folder
        if model is None or not (model / layout.CONFIG).is_file():
            text = tr(
                "{name} is a LoRA for “{base}”, and there is no such model here. Put its folder or its Hugging Face id "
                "under base_model_name_or_path in {path}."
            )
            raise AttnscopeError(text.format(name=name, base=base, path=folder / layout.LORA_CONFIG))
    if tokenizer is not None:
        return Sources(model, lora, _given(tokenizer, fetch))
    found = next(filter(layout.has_tokenizer, [folder, folder.parent, model, model.parent]), None)
    if found is None and (base := _trained_from(model)):
        found = _named_in(model, base, lambda model_id: fetch(model_id, False))
    if found is None or not layout.has_tokenizer(found):
        text = tr(
            "{name} has no tokenizer (tokenizer.json or the like), and neither has the folder above it or a base "
            "model. Name the one that it was trained with, as a folder or a Hugging Face id, with --tokenizer."
        )
        raise NeedsTokenizerError(text.format(name=name))
    return Sources(model, lora, found)


def _given(tokenizer: str, fetch: Fetch) -> Path:
    path = Path(tokenizer).expanduser()
    found = path.parent if path.is_file() else fetch(tokenizer, False) if _on_the_hub(tokenizer) else path
    if not (tokenizer and layout.has_tokenizer(found)):
        text = tr("There is no tokenizer in “{tokenizer}”. Give a folder with one, or a Hugging Face id.")
        raise NeedsTokenizerError(text.format(tokenizer=tokenizer))
    return found.absolute()


def _trained_from(folder: Path) -> str | None:
    """As the config says, or the model card that Trainer writes."""
    cards = [card for each in (folder, folder.parent) if (card := each / "README.md").is_file()]
    stated = (re.search(r"(?m)^base_model: *(\S+)", card.read_text("utf-8", "replace")) for card in cards)
    named = read_json(folder / layout.CONFIG, _Origin).trained_from
    return named or next((each[1].strip("'\"") for each in stated if each), None)


def _named_in(folder: Path, name: str, fetch: Callable[[str], Path]) -> Path | None:
    """The model that a file in `folder` names. A relative path began wherever the training was run: somewhere above."""
    if not name or name[:2].replace("\\", "/") == "//":  # a file must not send us to another machine
        return None
    places = [each / Path(name).expanduser() for each in (*folder.parents, Path.cwd())]
    here = next((each for each in places if (each / layout.CONFIG).is_file() and not each.samefile(folder)), None)
    return here or (fetch(name) if _on_the_hub(name) else None)


def _on_the_hub(name: str) -> bool:
    """The oldest models, such as gpt2, have no owner in their ids."""
    return is_hub_id(name) or bool(re.fullmatch(r"\w[\w.-]*", name, re.ASCII) and not Path(name).exists())
