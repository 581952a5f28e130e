"""Readable labels for other people's tokenizers, whose pieces may be spelled in bytes and may split a character."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from ...checkpoint.tokens import (
    CONTINUES,
    END,
    START,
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
    def __init__(self, tokenizer: Tokenizer, special: SpecialIds, rows: int, decoder_only: bool = False) -> None:
        end, *others = special.ends
        unknown = tokenizer.token_to_id("<unk>")
        super().__init__(tokenizer, start_id=special.start, end_id=end, pad_id=special.pad, unknown_id=unknown)
        self.other_end_ids, self._rows = tuple(others), rows
        self._added = tokenizer.get_added_tokens_decoder()
        self._byte_level = tokenizer.decoder is not None and tokenizer.decoder.decode(["aĠb"]) == "a b"
        self._word_pieces = isinstance(tokenizer.model, WordPiece)
        self._marks_words = self._marks_words or self._byte_level or self._word_pieces
        named = {token: _bracketed(added.content) for token, added in self._added.items() if added.special}
        self._special_labels = named | self._special_labels
        if special.start == end and not decoder_only:  # BART's decoder starts from the end token
            self._special_labels[end] = START_AND_END

    def __len__(self) -> int:
        # Tokens that were added after training, such as bart-large-cnn's <mask>, have no embedding.
        size = super().__len__()
        return self._rows if self._rows < size and self._added.keys() >= {*range(self._rows, size)} else size

    @property
    def in_letters(self) -> bool:
        return not self._marks_words and self.tokenizer.token_to_id(" ") is not None

    def _sentence(self, text: str, tokens: list[tuple[int, str]]) -> Sentence:
        if beyond := [piece for token, piece in tokens if token >= self._rows]:
            raise AttnscopeError(
                tr("The tokenizer knows “{token}”, but the model has no embedding for it.").format(
                    token=beyond[0].strip()
                )
            )
        return super()._sentence(text, tokens)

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
            for parts in _parts([self._bytes(token) for token in group]):
                labels.append(self._shown(parts, begins))
                begins = bool(parts) and parts[-1][0] in "\n\t"
        if len(labels) > 1:  # its place shows which of the two it is
            labels = [label if label != START_AND_END else END if i else START for i, label in enumerate(labels)]
        return labels

    def _name(self, token: int) -> str:
        """The label of a token that stands for no text, or ""."""
        if token in self._special_labels or self.tokenizer.id_to_token(token) is None:
            return super().label(token)
        return ""

    def _bytes(self, token: int) -> bytes:
        piece = self.tokenizer.id_to_token(token) or ""
        if self._byte_level and token not in self._added and set(piece) <= BYTE_OF.keys():
            return bytes(BYTE_OF[letter] for letter in piece)
        if self._word_pieces:
            piece = piece[2:] if piece.startswith("##") else f" {piece}" if is_word_character(piece[:1]) else piece
        if re.fullmatch(r"<0x[0-9A-F]{2}>", piece):
            return bytes.fromhex(piece[3:5])
        return piece.replace(WORD_START, " ").encode()

    def _shown(self, parts: list[Share], begins: bool) -> str:
        """`begins` is whether a word must begin here, as it does at the start of a line."""
        first, second = [*(character for character, _ in parts), "", ""][:2]
        # Before a word, a space goes without saying. Its absence is what gets a mark.
        spaced = first == " " and is_word_character(second)
        continues = self._marks_words and is_word_character(first) and not begins
        text = "".join(_readable(character) + share for character, share in parts[spaced:])
        return (CONTINUES if continues else "") + text.replace("⟩⟨", " ")


class CutVocabulary(PieceVocabulary):
    """SentencePiece cuts the text, and `tokenizer` only numbers the pieces. An end token closes each text."""

    def __init__(self, tokenizer: Tokenizer, special: SpecialIds, rows: int, cutter: Any, languages: bool) -> None:
        """With `languages`, a text may begin with a code such as >>fr<<, which chooses the output's language."""
        super().__init__(tokenizer, special, rows)
        self._cutter, self._marks_words = cutter, True
        uncut = [re.escape(added.content) for added in self._added.values()] + (["^>>.*?<<"] if languages else [])
        self._uncut = re.compile(f"({'|'.join(sorted(uncut, key=len, reverse=True))})")

    def _split(self, text: str, add_special_tokens: bool = True) -> list[tuple[int, str]]:
        pieces = []
        for index, part in enumerate(self._uncut.split(text + ("</s>" if add_special_tokens else ""))):
            pieces += [part] if index % 2 else self._cutter.encode(part, out_type=str)
        ids: list[Any] = [self.tokenizer.token_to_id(piece) for piece in pieces]
        ids = [self.unknown_id if token is None else token for token in ids]
        return [(token, piece.replace(WORD_START, " ")) for token, piece in zip(ids, pieces)]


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


def _bracketed(content: str) -> str:
    return f"⟨{visible(content.strip('<|>[]').replace(WORD_START, ' ') or content)}⟩"
