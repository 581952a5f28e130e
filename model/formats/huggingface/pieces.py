"""Readable labels for other people's tokenizers, whose pieces may be spelled in bytes and may split a character."""

import re
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

from ...checkpoint.tokens import (
    CONTINUES,
    END,
    NO_TOKEN,
    PADDING,
    START,
    UNKNOWN,
    WORD_START,
    Sentence,
    Vocabulary,
    is_word_character,
    visible,
)
from ...support.errors import AttnscopeError
from ...support.language import tr
from .generation import SpecialIds

# Byte-level tokenizers spell the printable bytes as themselves, and the others as the letters from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {chr(0x100 + i): byte for i, byte in enumerate(_OTHERS)}

START_AND_END = "⟨start/end⟩"

Share = tuple[str, str]  # a character, and which share of it a token holds, such as "[1/3]"; "" for all of it


class PieceVocabulary(Vocabulary):
    """Labels a token by its name, or else by the bytes that it stands for."""

    def label(self, token: int) -> str:
        return self._name(token) or self._shown(_parts([self._bytes(token)])[0], begins=False)

    def labels(self, ids: Sequence[int]) -> list[str]:
        """`ids` must begin where the text does, with the start token or the prompt."""
        labels: list[str] = []
        for named, group in groupby(ids, key=lambda token: bool(self._name(token))):
            if named:
                labels += map(self._name, group)
                continue
            begins = True
            for parts in _parts(self._bytes_in_row(list(group))):
                labels.append(self._shown(parts, begins))
                begins = bool(parts) and parts[-1][0] in "\n\t"
        if len(labels) > 1:  # its place shows which of the two it is
            labels = [label if label != START_AND_END else END if i else START for i, label in enumerate(labels)]
        return labels

    def _name(self, token: int) -> str:
        """The label of a token that stands for no text, or ""."""
        raise NotImplementedError

    def _bytes(self, token: int) -> bytes:
        raise NotImplementedError

    def _bytes_in_row(self, ids: list[int]) -> list[bytes]:
        return [self._bytes(token) for token in ids]

    def _shown(self, parts: list[Share], begins: bool) -> str:
        """`begins` is whether a word must begin here, as it does at the start of a line."""
        first, second = [*(character for character, _ in parts), "", ""][:2]
        # Before a word, a space goes without saying. Its absence is what gets a mark.
        spaced = first == " " and is_word_character(second)
        continues = self._marks_words and is_word_character(first) and not begins
        text = "".join(_readable(character) + share for character, share in parts[spaced:])
        return (CONTINUES if continues else "") + text.replace("⟩⟨", " ")


def spelled(piece: str, byte_level: bool) -> bytes:
    """The bytes that a tokenizer's piece stands for."""
    if byte_level and set(piece) <= BYTE_OF.keys():
        return bytes(BYTE_OF[letter] for letter in piece)
    if re.fullmatch(r"<0x[0-9A-F]{2}>", piece):
        return bytes.fromhex(piece[3:5])
    return piece.replace(WORD_START, " ").encode()


def _parts(pieces: list[bytes]) -> list[list[Share]]:
    """For each of a row of tokens, the characters that it holds or has a share in."""
    owners = [index for index, piece in enumerate(pieces) for _ in piece]  # of each byte
    parts: list[list[Share]] = [[] for _ in pieces]
    start = 0
    for character in b"".join(pieces).decode(errors="surrogateescape"):
        stop = start + len(character.encode(errors="surrogateescape"))
        sharers = sorted(set(owners[start:stop]))
        for number, owner in enumerate(sharers, 1):
            parts[owner].append((character, f"[{number}/{len(sharers)}]" if len(sharers) > 1 else ""))
        start = stop
    return parts


def _readable(character: str) -> str:
    stray = "\udc80" <= character <= "\udcff"  # a byte that is part of no character, or of none yet
    return f"⟨{ord(character) - 0xDC00:02X}⟩" if stray else visible(character)


def bracketed(content: str) -> str:
    return f"⟨{visible(content.strip('<|｜>[]_').replace(WORD_START, ' ') or content)}⟩"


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
        named = {token for token in self._added if added[token].special}
        named |= {numbers[piece] for piece in tokenizer.all_special_tokens if piece in numbers}
        self._special_labels = {token: bracketed(self._pieces[token]) for token in named}
        self._special_labels |= {self.pad_id: PADDING, self.unknown_id: UNKNOWN, self.start_id: START, self.end_id: END}
        if self.start_id == self.end_id != NO_TOKEN and side != "decoder-only":  # as BART's decoder does
            self._special_labels[self.end_id] = START_AND_END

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
        with _IN_USE:
            return self.theirs.decode([token for token in ids if token in self._pieces], skip_special_tokens=True)

    def _split(self, text: str, add_special_tokens: bool = True) -> list[tuple[int, str]]:
        given = {"text_target" if self._side == "target" else "text": text}
        with _IN_USE:
            encoding = self.theirs(**given, add_special_tokens=add_special_tokens, verbose=False)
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
    if backend and backend.decoder and backend.decoder.decode(["aĠb"]) == "a b":
        return "letters for bytes"
    sample = tokenizer.tokenize("a é")
    if sample == ["a", " ", "Ã", "©"]:
        return "bytes"
    if "Ġ" in "".join(sample):
        return "letters for bytes"
    for mark in ("</w>", "@@", "##"):
        marked = sum(piece.startswith(mark) if mark == "##" else piece.endswith(mark) for piece in numbers)
        if marked > len(numbers) / 50:
            return mark
    return "text"
