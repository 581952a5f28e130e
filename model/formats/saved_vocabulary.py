"""Finding a model's tokens: in its checkpoint, or in a small file nearby."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from .saved_state import DEPTH, Keys

MOST_FILES, MOST_BYTES = 20, 2**24
_NAMES = re.compile(r"vocab|token|[is]to[is]|2i|2w|2c", re.IGNORECASE)
_SPECIAL = {
    "start": r"\W+(s|bos|sos|start|cls|go|begin)\W+|BOS|SOS",
    "end": r"</s>|\W+(eos|end|sep|stop|endoftext)\W+|EOS",
    "unknown": r"\W+(unk|unknown|oov)\W+|UNK",
    "padding": r"\W+(pad|blank)\W+|PAD",
}


@dataclass(frozen=True)
class SavedVocabulary:
    labels: list[str]
    form: Literal["list", "by token", "by id", "lines", "tokenizer"]
    keys: Keys = ()
    file: Path | None = None  # None for the checkpoint itself

    @property
    def name(self) -> str:
        return " ".join(map(str, [self.file.stem if self.file else "", *self.keys]))


def vocabularies_near(saved: Any, folders: list[Path]) -> list[SavedVocabulary]:
    found = list(_within(saved, (), None))
    for folder in dict.fromkeys(folders):
        files = [each for suffix in ("json", "txt") for each in sorted(folder.glob(f"*.{suffix}"))]
        for file in islice((each for each in files if _NAMES.search(each.stem)), MOST_FILES):
            with suppress(OSError, ValueError, RecursionError, LookupError, TypeError):  # then it is something else
                if file.is_file() and file.stat().st_size <= MOST_BYTES:
                    found += _in_file(file)
    return found


def special_token(vocabulary: SavedVocabulary | None, kind: str) -> int | None:
    labels = vocabulary.labels if vocabulary else []
    pattern = re.compile(_SPECIAL[kind])
    for token, label in enumerate(labels):
        lower = label.lower()
        if (pattern.fullmatch(label) or pattern.fullmatch(lower)) and (kind == "end" or lower != "</s>"):
            return token
    return None


def _in_file(file: Path) -> list[SavedVocabulary]:
    text = file.read_text(encoding="utf-8-sig")
    if file.suffix == ".txt":
        return [SavedVocabulary(text.rstrip("\n").split("\n"), "lines", (), file)]
    content = json.loads(text)
    if not (isinstance(content, dict) and {"model", "added_tokens"} <= content.keys()):
        return list(_within(content, (), file))
    own = content["model"]["vocab"]
    ids = own if isinstance(own, dict) else {piece: index for index, (piece, _) in enumerate(own)}
    ids |= {each["content"]: each["id"] for each in content["added_tokens"]}
    return [SavedVocabulary(sorted(ids, key=ids.__getitem__), "tokenizer", (), file)]


def _within(value: Any, keys: Keys, file: Path | None) -> Iterator[SavedVocabulary]:
    if isinstance(value, list | tuple) and value and all(isinstance(each, str) for each in value):
        yield SavedVocabulary(list(value), "list", keys, file)
    elif isinstance(value, dict) and value:
        places = set(range(len(value)))
        if all(type(each) is int for each in value.values()) and set(value.values()) == places:
            if all(isinstance(each, str) for each in value):
                yield SavedVocabulary(sorted(value, key=value.__getitem__), "by token", keys, file)
        elif all(isinstance(each, str) for each in value.values()) and set(map(str, value)) == set(map(str, places)):
            yield SavedVocabulary([value[each] for each in sorted(value, key=int)], "by id", keys, file)
        elif len(keys) < DEPTH:
            for key, each in value.items():
                if isinstance(key, str):
                    yield from _within(each, (*keys, key), file)
