"""The language tokens of a many-language translation model, such as M2M100, NLLB or mBART."""

import re
from typing import Any

from ...checkpoint.languages import Languages

STARTING_FROM_IT = ("MBartTokenizer", "PLBartTokenizer")  # the others write their language after the start token


def read_languages(tokenizer: Any, rows: int) -> Languages | None:
    if not hasattr(tokenizer, "set_src_lang_special_tokens"):
        return None
    listed = getattr(tokenizer, "lang_code_to_id", None) or {
        token: tokenizer.convert_tokens_to_ids(token)
        for token in map(str, [*tokenizer.all_special_tokens, *tokenizer.added_tokens_decoder.values()])
        if re.fullmatch(r"[a-z]{2,3}_[A-Z][a-z]{3}|__[a-z]{3}(_[A-Z][a-z]{3})?__", token)
    }
    tokens = {_plain(code): token for code, token in listed.items() if token < rows and token != tokenizer.unk_token_id}
    source, target = (_plain(getattr(tokenizer, side, None) or "") for side in ("src_lang", "tgt_lang"))
    starts = type(tokenizer).__name__ in STARTING_FROM_IT
    return Languages(tokens, starts, source * (source in tokens), target * (target in tokens)) if tokens else None


def _plain(code: str) -> str:
    return code.strip("_")
