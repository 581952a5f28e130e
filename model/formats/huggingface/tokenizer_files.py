"""Opening the tokenizer of a Hugging Face folder, or saying what it lacks."""

import re
from copy import copy as shallow_copy
from pathlib import Path
from typing import Any

from ...support.errors import AttnscopeError
from ...support.files import read_json, reading
from ...support.language import tr
from ...support.remark import Remark, remark
from .layout import CONFIG, TOKENIZER_EXTRAS, TOKENIZERS
from .plain_copy import plain_copy

WHOLE, OPTIONS = "tokenizer.json", "tokenizer_config.json"
VOCABULARIES = re.compile(r".*vocab.*\.(json|txt)|.*\.(model|spm|tokenizer)|tekken\.json")


def open_tokenizer(name: str, folder: Path, config: Any, own_config: bool) -> Any:
    """`own_config` is whether the folder's config.json, if it has one, is the model's `config`."""
    from transformers import AutoTokenizer, PreTrainedTokenizerFast

    with reading(folder):
        files = {path.name for path in folder.iterdir()}
    parts = set(filter(VOCABULARIES.fullmatch, files))
    declared = OPTIONS in files or getattr(config, "tokenizer_class", None)
    if WHOLE in files and not parts and not declared:
        # The tokenizers library wrote it. AutoTokenizer would rebuild it as the model's kind, and change its ids.
        with reading(folder / WHOLE):
            return PreTrainedTokenizerFast(tokenizer_file=str(folder / WHOLE))
    options = read_json(folder / OPTIONS, dict[str, Any]) if OPTIONS in files else {}
    named = None
    if own_config or "config.json" not in files:
        named = shallow_copy(config)
        named.name_or_path = name  # transformers mends the tokenizers of some models, which it knows by name
    try:
        with plain_copy(folder, {CONFIG, *TOKENIZERS, *TOKENIZER_EXTRAS, *parts}) as copy:
            tokenizer = AutoTokenizer.from_pretrained(
                copy, config=named, local_files_only=True, trust_remote_code=False
            )
    except Exception as error:
        if "auto_map" in options:
            text = tr("The tokenizer of {name} needs code from its repository, which attnscope never runs.")
            raise AttnscopeError(text.format(name=name)) from error
        if WHOLE not in files and not parts:
            raise _lacking(name, WHOLE) from error
        reason = " ".join(str(error).split())
        if "`tiktoken`" in reason:  # which transformers tries on any file that SentencePiece can't read
            reason = tr("it is no SentencePiece model. If tiktoken wrote it, install tiktoken.")
        with reading(folder / WHOLE if WHOLE in files else folder / min(parts) if len(parts) == 1 else folder):
            raise ValueError(reason) from error
    # Without its files, AutoTokenizer quietly makes a tokenizer that knows only the special tokens.
    wanted = [file for file in tokenizer.vocab_files_names.values() if file not in (WHOLE, OPTIONS)]
    unmerged = "merges.txt" in wanted and "vocab.json" in files and "merges.txt" not in files
    if WHOLE not in files and (unmerged or len(tokenizer) - len(tokenizer.added_tokens_decoder) < 2):
        raise _lacking(name, tr(", or ").join(filter(None, [WHOLE, tr(" and ").join(wanted)])))
    return tokenizer


def overruled(tokenizer: Any, folder: Path) -> list[Remark]:
    """transformers 5 lets tokenizer.json decide on the start and end tokens, whatever tokenizer_config.json says."""
    options = read_json(folder / OPTIONS, dict[str, Any]) if (folder / OPTIONS).exists() else {}
    added = tokenizer("")["input_ids"] if (folder / WHOLE).exists() else None
    wanted = {"add_bos_token": tokenizer.bos_token_id, "add_eos_token": tokenizer.eos_token_id}
    unmet = [option for option, token in wanted.items() if added is not None and token not in (None, *added)]
    return [remark("overruled", option=option) for option in unmet if options.get(option) is True]


def _lacking(name: str, wanted: str) -> AttnscopeError:
    text = tr(
        "{name} lacks its tokenizer: {wanted}. The tokenizer's save_pretrained writes what is needed, "
        "and --tokenizer takes it from another folder or model."
    )
    return AttnscopeError(text.format(name=name, wanted=wanted))
