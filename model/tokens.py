"""Text to token ids and back, and the labels that tokens are shown by."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

WORD_START = "▁"  # how tokenizers spell a space
SPACE = "␣"
CONTINUES = "·"
START, END, UNKNOWN, PADDING = "⟨start⟩", "⟨end⟩", "⟨unk⟩", "⟨pad⟩"


@dataclass(frozen=True)
class Sentence:
    text: str
    ids: tuple[int, ...]
    labels: tuple[str, ...]
    unknown: tuple[str, ...]  # the pieces of text that became the unknown token


class Vocabulary:
    def __init__(
        self, tokenizer: Tokenizer, *, start_id: int, end_id: int, pad_id: int, unknown_id: int | None
    ) -> None:
        # A tokenizer file may ask for either, and a sentence must never be cut silently.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.start_id, self.end_id, self.pad_id, self.unknown_id = start_id, end_id, pad_id, unknown_id
        self._marks_words = tokenizer.token_to_id(WORD_START) is not None
        self._special_labels = {pad_id: PADDING, unknown_id: UNKNOWN, start_id: START, end_id: END}

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    def encode(self, text: str) -> Sentence:
        encoding = self.tokenizer.encode(text)
        labels, unknown = [], []
        for token, (start, stop) in zip(encoding.ids, encoding.offsets):
            if token == self.unknown_id:
                unknown.append(text[start:stop].strip())
                labels.append(f"⟨unk {_visible(unknown[-1])}⟩")
            else:
                labels.append(self.label(token))
        return Sentence(text, tuple(encoding.ids), tuple(labels), tuple(unknown))

    def encode_target(self, text: str) -> Sentence:
        """The tokens that a decoder would have to predict to write `text`."""
        return self.encode(text)

    def text(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(list(ids), skip_special_tokens=True)

    def labels(self, ids: Sequence[int]) -> list[str]:
        """The labels of a sequence, in which a token's label may depend on its neighbours."""
        return [self.label(token) for token in ids]

    def tokens_for(self, text: str) -> list[int]:
        """The tokens that are shown as `text`, or failing that, those that begin with it."""
        labels = [self.label(token) for token in range(len(self))]
        wanted = _visible(text.strip() or " ")
        exact = [token for form in (wanted, CONTINUES + wanted) for token, label in enumerate(labels) if label == form]
        return exact or [token for token, label in enumerate(labels) if label.startswith(wanted)]

    def label(self, token: int) -> str:
        if token in self._special_labels:
            return self._special_labels[token]
        piece = self.tokenizer.id_to_token(token)
        if piece is None:  # T5 has more output rows than tokens
            return f"⟨unused {token}⟩"
        if piece.startswith(WORD_START):
            return _visible(piece[1:].replace(WORD_START, " ") or " ")
        continues = self._marks_words and piece[:1].isalnum() and script(piece[0]) != "Chinese"
        return CONTINUES * continues + _visible(piece)


def script(character: str) -> str:
    """The writing system of a letter, such as "Latin" or "Chinese"."""
    name = unicodedata.name(character, "unnamed").split()[0].split("-")[0]
    return "Chinese" if name == "CJK" else name.title()


def count_scripts(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for character, count in Counter(unicodedata.normalize("NFKC", "".join(texts))).items():
        if character.isalpha():
            counts[script(character)] += count
    return counts


def _visible(text: str) -> str:
    return "".join(SPACE if c == " " else c if c.isprintable() else ascii(c)[1:-1] for c in text)
