"""Readable labels for other people's tokenizers, whose pieces may be spelled in bytes and may split a character."""

import re
from collections.abc import Sequence
from itertools import groupby

from ...checkpoint.tokens import CONTINUES, END, START, WORD_START, Vocabulary, is_word_character, visible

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
