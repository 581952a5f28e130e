"""Text to token ids and back, and the labels that tokens are shown by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from ..support.remark import Remark
from .languages import Languages

WORD_START = "▁"  # how tokenizers spell a space
SPACE = "␣"
CONTINUES = "·"
NEWLINE = "↵"
NO_TOKEN = -1  # the id of a start, end or padding token that a model lacks
START, END, UNKNOWN, PADDING = "⟨start⟩", "⟨end⟩", "⟨unk⟩", "⟨pad⟩"


@dataclass(frozen=True)
class Sentence:
    text: str
    ids: tuple[int, ...]
    labels: tuple[str, ...]
    unknown: tuple[str, ...]  # the pieces of text that became the unknown token
    template: tuple[tuple[int, int], ...] = ()  # where each stretch of a chat template's own tokens starts and stops
    opening: tuple[int, ...] = ()  # where it was read for a target language: the start token, as far as that language's

    def __post_init__(self) -> None:
        edges = [0, *(edge for stretch in self.template for edge in stretch), len(self.ids)]
        if edges != sorted(edges):
            raise ValueError("the template lies outside the sentence")


class Vocabulary:
    other_end_ids: tuple[int, ...] = ()  # a chat model may end a turn and a text with different tokens
    chat_template: Callable[[list[dict[str, str]]], str] | None = None  # from messages, each a role and content
    languages: Languages | None = None
    caveats: tuple[Remark, ...] = ()  # on how it reads plain text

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

    @property
    def end_ids(self) -> list[int]:
        return [token for token in (self.end_id, *self.other_end_ids) if token != NO_TOKEN]

    @property
    def in_letters(self) -> bool:
        """Whether a label with no mark on it may be in the middle of a word."""
        return not self._marks_words

    def as_learned(self, text: str) -> str:
        """`text` as the model would have been taught to spell it."""
        return text

    def encode(self, text: str) -> Sentence:
        return self._sentence(text, self._split(text))

    def encode_bare(self, text: str) -> Sentence:
        """With no start or end token added."""
        return self._sentence(text, self._split(text, add_special_tokens=False))

    def encode_source(self, text: str, source_language: str, target_language: str) -> Sentence:
        """The two are among `languages`, or blank."""
        return self.encode(text)

    def encode_translation(self, source: Sentence, text: str) -> Sentence:
        """The target `text`, in the language that `source` was read for."""
        return self.encode_target(text)

    def _split(self, text: str, add_special_tokens: bool = True) -> list[tuple[int, str]]:
        """Each token, and the piece of text that it stands for."""
        encoding = self.tokenizer.encode(text, add_special_tokens=add_special_tokens)
        return [(token, text[start:stop]) for token, (start, stop) in zip(encoding.ids, encoding.offsets)]

    def _sentence(self, text: str, tokens: list[tuple[int, str]]) -> Sentence:
        ids = tuple(token for token, _ in tokens)
        labels, unknown = self.labels(ids), []
        for index, (token, piece) in enumerate(tokens):
            if token == self.unknown_id and piece:
                unknown.append(piece.strip())
                labels[index] = f"⟨unk {visible(unknown[-1])}⟩"
        return Sentence(text, ids, tuple(labels), tuple(unknown))

    def encode_target(self, text: str) -> Sentence:
        """The tokens that a decoder would have to predict to write `text`."""
        return self.encode(text)

    def encode_continuation(self, prompt: Sentence, text: str) -> Sentence:
        """The same, for a decoder-only model that has read `prompt`. No start or end token is added."""
        attached = text[0].isspace() or text[0] in ",.;:!?)，。" or script(text[0]) == "Chinese"
        return self.encode_after(prompt, text if attached or prompt.text[-1].isspace() else " " + text)

    def encode_after(self, prompt: Sentence, text: str) -> Sentence:
        # After the prompt, because some tokenizers put a space of their own before whatever comes first.
        before, both = (self._split(each, add_special_tokens=False) for each in (prompt.text, prompt.text + text))
        joins = [token for token, _ in both[: len(before)]] == [token for token, _ in before]
        return self._sentence(text, both[len(before) :] if joins else self._split(text, add_special_tokens=False))

    def text(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(list(ids), skip_special_tokens=True)

    def labels(self, ids: Sequence[int]) -> list[str]:
        """The labels of a sequence, in which a token's label may depend on its neighbours."""
        return [self.label(token) for token in ids]

    def tokens_for(self, text: str) -> list[int]:
        """The tokens that are shown as `text`, or failing that, those that begin with it."""
        wanted = visible(text.strip() or " ")
        labels = [(token, self.label(token)) for token in self._might_show(wanted)]
        exact = [token for form in (wanted, CONTINUES + wanted) for token, label in labels if label == form]
        return exact or [token for token, label in labels if label.startswith(wanted)]

    def _might_show(self, label: str) -> Iterable[int]:
        """At least the tokens whose labels begin so, in order."""
        return range(len(self))

    def label(self, token: int) -> str:
        if token in self._special_labels:
            return self._special_labels[token]
        piece = self.tokenizer.id_to_token(token)
        if piece is None:  # T5 has more output rows than tokens
            return f"⟨unused {token}⟩"
        if piece.startswith(WORD_START):
            return visible(piece[1:].replace(WORD_START, " ") or " ")
        return (CONTINUES if self._marks_words and is_word_character(piece[:1]) else "") + visible(piece)


def is_word_character(character: str) -> bool:
    """A letter or digit of a script that puts spaces between its words."""
    return character.isalnum() and script(character) != "Chinese"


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


def visible(text: str) -> str:
    shown = text.replace(" ", SPACE).replace("\n", NEWLINE)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)


Pair = tuple[str, str]


def is_special(label: str) -> bool:
    """Whether a label is a marker such as ⟨end⟩, </s> or [SEP]. An adapter's labels are all there is to go by."""
    return bool(re.fullmatch(r"⟨.+⟩|<(?!0x)[^<>\s]+>|\[[A-Za-z_]+\d*\]", label))
