"""The languages of a model that is told by a token which one it reads, and which it writes."""

import re
from dataclasses import dataclass
from typing import Any

from ..support.errors import AttnscopeError
from ..support.language import tr


@dataclass(frozen=True)
class Languages:
    tokens: dict[str, int]  # by the model's own codes, such as "de", "de_DE" or "deu_Latn"
    starts: bool  # the decoder starts from the target's token, as mBART's does; otherwise that is its first output
    source: str = ""  # the two that the tokenizer was saved with, if any
    target: str = ""

    def matching(self, name: str) -> list[str]:
        """The code that is spelled so, or else all those of that language: "de" finds "deu_Latn"."""
        spelled = name.strip().strip("_").replace("-", "_").lower()
        exact = [code for code in self.tokens if code.lower() == spelled]
        if exact or not re.fullmatch("[a-z]{2,3}", spelled):
            return exact
        return [code for code in self.tokens if language_of(code) == language_of(spelled)]

    def code_for(self, name: str) -> str:
        if len(found := self.matching(name)) == 1:
            return found[0]
        if found:
            text = tr("This model has more than one “{name}”. Choose from {list}.")
        else:
            text, found = tr("This model has no language “{name}”. Choose from {list}."), sorted(self.tokens)
        raise AttnscopeError(text.format(name=name[:40], list=", ".join(found)))

    def code_of(self, token: int | None) -> str:
        return next((code for code, each in self.tokens.items() if each == token), "")

    def settled(self, merged: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
        """Fields of Settings: the languages by the model's own codes, and the first token that goes with them.

        `merged` holds the model's defaults, and the user's `options` over them.
        """
        names = ("source_language", "target_language")
        found: dict[str, Any] = {name: self.code_for(str(merged[name])) for name in names if merged.get(name)}
        if not self.starts and "target_language" in options:
            found["forced_first"] = self.tokens.get(found.get("target_language", ""))
        elif not self.starts and "forced_first" in options:
            found["target_language"] = self.code_of(options["forced_first"])
        return found

    def likely_target(self, source: str) -> str:
        """The tokenizer's own, or else English, or from English German."""
        choices = [self.target, *self.matching("en"), *self.matching("de"), *self.tokens]
        return next((code for code in choices if code and code != source), source)


def language_of(code: str) -> str:
    """The shortest ISO 639 code: "de" for "deu_Latn" and "de_DE"."""
    from icu4py.locale import Locale

    return Locale(code).language if re.fullmatch(r"[a-z]{2,3}(_\w{2,4})?", code, re.ASCII) else code
