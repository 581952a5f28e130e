"""One of transformers' tokenizers, as the vocabulary of the source or of the output."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from ...checkpoint.languages import Languages
from ...checkpoint.tokens import (
    CONTINUES,
    END,
    NO_TOKEN,
    PADDING,
    START,
    UNKNOWN,
    WORD_START,
    Sentence,
    is_word_character,
)
from ...support.errors import AttnscopeError
from ...support.language import tr
from .generation import SpecialIds
from .pieces import START_AND_END, PieceVocabulary, bracketed, spelled

# How pieces are written: as bytes that are spelled with letters or as they are, with a mark on those that go on with a
# word ("##ing"), are gone on with ("walk@@") or end one ("ing</w>"), or as text.
Spelling = Literal["letters for bytes", "bytes", "##", "@@", "</w>", "text"]
Side = Literal["source", "target", "decoder-only"]

_IN_USE = threading.RLock()  # a tokenizer changes its own state to read a target, while the window asks it for text


class TransformersVocabulary(PieceVocabulary):
    def __init__(self, tokenizer: Any, side: Side, special: SpecialIds, rows: int, numbers: dict[str, int]) -> None:
        """`numbers` gives the id of each piece on this side, and the model has `rows` embeddings for them."""
        self.theirs, self._side, self._rows = tokenizer, side, rows
        self._pieces = {token: piece for piece, token in numbers.items()}
        added = tokenizer.added_tokens_decoder
        self._added = {token for token, each in added.items() if self._pieces.get(token) == each.content}
        self.start_id, self.pad_id, self.end_id = special.start, special.pad, special.ends[0]
        self.other_end_ids = special.ends[1:]
        # GPT-2 names its end token as the unknown one, and never needs it.
        unknown = tokenizer.unk_token if tokenizer.unk_token not in (None, tokenizer.eos_token) else "<unk>"
        self.unknown_id = numbers.get(unknown)
        self._spelling = _spelling(tokenizer, numbers)
        self._marks_words = self._spelling not in ("bytes", "text") or any(WORD_START in each for each in numbers)
        self._has_space = " " in numbers
        self._unwritten: set[int] = set()
        named = {token for token in self._added if added[token].special}
        named |= {numbers[piece] for piece in tokenizer.all_special_tokens if piece in numbers}
        self._special_labels = {token: bracketed(self._pieces[token]) for token in named}
        self._special_labels |= {self.pad_id: PADDING, self.unknown_id: UNKNOWN, self.start_id: START, self.end_id: END}
        if self.start_id == self.end_id != NO_TOKEN and side != "decoder-only":  # as BART's decoder does
            self._special_labels[self.end_id] = START_AND_END

    def take_languages(self, languages: Languages) -> None:
        self.languages = languages
        self._special_labels |= {token: f"⟨{code}⟩" for code, token in languages.tokens.items()}
        # M2M100's tokenizer may neither list them nor count them as special.
        self._pieces = {token: code for code, token in languages.tokens.items()} | self._pieces
        self._unwritten = set(languages.tokens.values())

    def __len__(self) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        # Tokens that were added after training, such as bart-large-cnn's <mask>, have no embedding.
        return 1 + max(token for token in self._pieces if token < self._rows or token not in self._added)

    @property
    def in_letters(self) -> bool:
        return not self._marks_words and self._has_space

    def text(self, ids: Sequence[int]) -> str:
        known = [token for token in ids if token in self._pieces and token not in self._unwritten]
        with _IN_USE:
            return self.theirs.decode(known, skip_special_tokens=True)

    def encode_source(self, text: str, source_language: str, target_language: str) -> Sentence:
        if not (languages := self.languages):
            return self.encode(text)
        with _IN_USE:
            self.theirs.src_lang = source_language or languages.source or self.theirs.src_lang
            sentence = self.encode(text)
        if not target_language:
            return sentence
        token = languages.tokens[target_language]
        return replace(sentence, opening=(token,) if languages.starts else (self.start_id, token))

    def encode_translation(self, source: Sentence, text: str) -> Sentence:
        """Its language's token comes first, unless the decoder starts from that."""
        if not (languages := self.languages):
            return self.encode(text)
        first = source.opening[1:]
        if not (source.opening or languages.starts):
            if not languages.target:
                raise AttnscopeError(tr("To follow a target, this model needs its language. Give --target-language."))
            first = (languages.tokens[languages.target],)
        tokens = self._split(text, add_special_tokens=False)
        return self._sentence(text, [*((each, "") for each in first), *tokens, *((e, "") for e in self.end_ids[:1])])

    def _split(self, text: str, add_special_tokens: bool = True) -> list[tuple[int, str]]:
        # Where there are language tokens, both sides are cut alike, and a target gets its own tokens elsewhere.
        given = {"text_target" if self._side == "target" and not self.languages else "text": text}
        with _IN_USE:
            try:
                encoding = self.theirs(**given, add_special_tokens=add_special_tokens, verbose=False)
            except Exception as error:  # a plain one, from a tokenizer that has no token for what it doesn't know
                raise AttnscopeError(tr("The tokenizer can't read this text: {error}").format(error=error)) from error
            ids = encoding["input_ids"]
            if encoding.encodings:
                return [(token, text[start:stop]) for token, (start, stop) in zip(ids, encoding.encodings[0].offsets)]
            # A tokenizer that is written in Python gives no offsets, but may give a piece that it has no id for.
            pieces = self.theirs.tokenize(text) if self.unknown_id in ids else []
            unknown = [each for each in pieces if self.theirs.convert_tokens_to_ids(each) == self.unknown_id]
        names = iter(unknown if len(unknown) == ids.count(self.unknown_id) else [])
        return [(token, next(names, "").replace(WORD_START, " ") if token == self.unknown_id else "") for token in ids]

    def _sentence(self, text: str, tokens: list[tuple[int, str]]) -> Sentence:
        if beyond := [self._pieces.get(token, piece) for token, piece in tokens if token >= self._rows]:
            raise AttnscopeError(
                tr("The tokenizer knows “{token}”, but the model has no embedding for it.").format(token=beyond[0])
            )
        return super()._sentence(text, tokens)

    def _might_show(self, label: str) -> Iterable[int]:
        """Labelling a quarter of a million tokens takes seconds, and every spelling leaves ASCII words as they are."""
        if not (word := re.match(rf"{CONTINUES}?([A-Za-z0-9]{{2,}})", label)):
            return range(len(self))
        return sorted(token for token, piece in self._pieces.items() if word[1] in piece and token < len(self))

    def _name(self, token: int) -> str:
        return self._special_labels.get(token) or ("" if token in self._pieces else f"⟨unused {token}⟩")

    def _bytes(self, token: int) -> bytes:
        piece, spelling = self._pieces[token], self._spelling
        if token in self._added:
            return spelled(piece, byte_level=False)
        if spelling == "bytes":
            return piece.encode("latin-1")
        if spelling == "##" and piece.startswith("##"):
            return piece[2:].encode()
        if spelling in ("##", "@@", "</w>"):
            piece = piece.removesuffix(spelling) or piece
            return (f" {piece}" if is_word_character(piece[:1]) else piece).encode()
        return spelled(piece, byte_level=spelling == "letters for bytes")

    def _bytes_in_row(self, ids: list[int]) -> list[bytes]:
        row = super()._bytes_in_row(ids)
        if self._spelling in ("@@", "</w>"):  # whether a piece begins a word is written on the one before it
            for index, before in enumerate(ids[:-1], 1):
                if self._pieces[before].endswith(self._spelling) == (self._spelling == "@@"):
                    row[index] = row[index].removeprefix(b" ")
        return row


def _spelling(tokenizer: Any, numbers: dict[str, int]) -> Spelling:
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend and type(backend.model).__name__ == "WordPiece":
        return "##"
    if backend:
        writes = backend.decoder and backend.decoder.decode(["aĠb"]) == "a b"
        if writes or (backend.pre_tokenizer and "Ġ" in str(backend.pre_tokenizer.pre_tokenize_str("a b"))):
            return "letters for bytes"
    elif (sample := tokenizer.tokenize("a é")) == ["a", " ", "Ã", "©"]:
        return "bytes"
    elif "Ġ" in "".join(sample):
        return "letters for bytes"
    for mark in ("</w>", "@@", "##"):
        marked = sum(piece.startswith(mark) if mark == "##" else piece.endswith(mark) for piece in numbers)
        if marked > len(numbers) / 50:
            return mark
    return "text"
