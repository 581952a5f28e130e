"""An adapter's list of tokens, with the labels and text of any other vocabulary."""

import operator
import re
from collections.abc import Sequence
from typing import Any, Literal

from ..checkpoint.tokens import (
    CONTINUES,
    END,
    NO_TOKEN,
    PADDING,
    START,
    UNKNOWN,
    WORD_START,
    Sentence,
    is_special,
    visible,
)
from ..formats.huggingface.pieces import BYTE_OF, START_AND_END, PieceVocabulary
from ..support.errors import AttnscopeError
from ..support.language import tr
from .adapter import Adapter
from .user_code import UserCode

_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
_USUAL_NAMES = {
    PADDING: ("<pad>", "[pad]", "<blank>"),
    UNKNOWN: ("<unk>", "[unk]"),
    START: ("<s>", "<bos>", "<sos>", "<start>", "[bos]", "[sos]", "[start]", "[cls]"),
    END: ("</s>", "<eos>", "<end>", "[eos]", "[end]", "[sep]"),
}


class AdapterVocabulary(PieceVocabulary):
    """There is no tokenizer here, only the pieces and the adapter's own functions."""

    def __init__(self, adapter: Adapter, code: UserCode, side: Literal["source", "target"]) -> None:
        self._adapter, self._code, self._side = adapter, code, side
        self._pieces = pieces = (adapter.source_vocab if side == "source" else None) or adapter.target_vocab
        self.size = len(pieces)  # calibration changes the target's to the number of tokens that the model scores

        def on_this_side(token: int | None) -> int:
            if token is None or side == "target":
                return NO_TOKEN if token is None else token
            return pieces.index(piece) if (piece := adapter.target_vocab[token]) in pieces else NO_TOKEN

        self.start_id, self.end_id = on_this_side(adapter.start_id), on_this_side(adapter.end_id)
        self.pad_id, self.unknown_id = self._named(PADDING), self._named(UNKNOWN)
        names = {self.pad_id: PADDING, self.unknown_id: UNKNOWN, self.start_id: START, self.end_id: END}
        # A newline or a full stop can serve as a start or end token, and is still text in a prompt.
        self._special_labels = {
            token: name
            for token, name in names.items()
            if token != NO_TOKEN and (not adapter.decoder_only or len(pieces[token]) > 1)
        }
        if self.start_id == self.end_id and side == "target" and not adapter.decoder_only:
            self._special_labels[self.end_id] = START_AND_END
        # How the pieces spell a space. A list of whole words may have a lone space in it too, as spaCy's do.
        word_pieces = sum(bool(re.match(r"##\w", piece)) for piece in pieces) > len(pieces) / 50  # BERT's has a Ġ too
        self._byte_level = "Ġ" in pieces and " " not in pieces and not word_pieces
        spaced = not word_pieces and any(re.match(rf"[ {WORD_START}]\w", piece) for piece in pieces)
        self._marks_words = self._byte_level or spaced
        letters = sum(len(piece) == 1 for piece in pieces) > len(pieces) / 2 and {" ", WORD_START} & set(pieces)
        self._whole_words = not (self._marks_words or letters)

    def __len__(self) -> int:
        return self.size

    @property
    def in_letters(self) -> bool:
        return not (self._marks_words or self._whole_words)

    def _named(self, label: str) -> int:
        return next((at for at, piece in enumerate(self._pieces) if piece.lower() in _USUAL_NAMES[label]), NO_TOKEN)

    def piece(self, token: int) -> str:
        """As the adapter spells it."""
        return visible(self._pieces[token])

    def markers(self) -> tuple[int, int]:
        """The tokens that would start and end a source, whether or not `encode` uses them."""
        start, end = self._named(START), self._named(END)
        return self.start_id if start == NO_TOKEN else start, self.end_id if end == NO_TOKEN else end

    def ordinary(self) -> list[int]:
        """At least two tokens that a sentence could hold. The lowest ids come last: they are often special."""
        tokens = [*range(4, min(len(self), 200)), *range(min(len(self), 4))[::-1]]
        plain = [at for at in tokens if at not in self._special_labels and not is_special(self._pieces[at])]
        return plain if len(plain) > 1 else tokens

    def encode(self, text: str) -> Sentence:
        return self._sentence_of(text, self._ids("encode", text))

    def encode_target(self, text: str) -> Sentence:
        if self._adapter.encode_target is None:
            raise AttnscopeError(tr("To follow a given target, the adapter needs encode_target: target text -> ids."))
        ids = self._ids("encode_target", text)
        if len(ids) > 1 and ids[0] == self.start_id and self.start_id in self._special_labels:
            del ids[0]  # the decoder reads it, but never predicts it
        if not self._adapter.decoder_only and self.end_ids and ids[-1:] != self.end_ids:
            ids += self.end_ids
        if not ids:
            raise AttnscopeError(tr("The adapter's encode_target gave no tokens for this target."))
        return self._sentence_of(text, ids)

    def encode_continuation(self, prompt: Sentence, text: str) -> Sentence:
        return self.encode_target(text)

    def text(self, ids: Sequence[int]) -> str:
        ids = [token for token in ids if token not in (self.start_id, self.end_id) or token not in self._special_labels]
        if self._adapter.detokenize is not None and self._side == "target":
            with self._code.doing(tr("The adapter's detokenize")):
                text = self._adapter.detokenize(ids)
            if not isinstance(text, str):
                raise AttnscopeError(
                    tr("The adapter's detokenize must give a string, not {type}.").format(type=type(text).__name__)
                )
            return text
        known = [token for token in ids if token < len(self._pieces) and token != self.pad_id]
        if self._whole_words:  # or parts of words, marked as WordPiece ("##ing") or subword-nmt ("walk@@") does
            return re.sub(r" ##(?=\w)|@@ ", "", " ".join(self._pieces[token] for token in known))
        text = b"".join(map(self._bytes, known)).decode(errors="replace")
        return text.removeprefix(" ") if self._marks_words and not self._adapter.decoder_only else text

    def _name(self, token: int) -> str:
        if token in self._special_labels:
            return self._special_labels[token]
        if token >= len(self._pieces):
            return f"⟨unused {token}⟩"
        piece = self._pieces[token]
        if self._whole_words:
            return visible(re.sub(r"^##(?=\w)", CONTINUES, piece))
        return visible(piece) if is_special(piece) else ""

    def _bytes(self, token: int) -> bytes:
        piece = self._pieces[token]
        if self._byte_level and set(piece) <= BYTE_OF.keys():
            return bytes(BYTE_OF[letter] for letter in piece)
        return bytes.fromhex(piece[3:5]) if _BYTE.fullmatch(piece) else piece.replace(WORD_START, " ").encode()

    def _ids(self, function: str, text: str) -> list[int]:
        with self._code.doing(tr("The adapter's {function}").format(function=function)):
            given: Any = getattr(self._adapter, function)(text)
        try:
            ids = [operator.index(token) for token in (given.reshape(-1) if hasattr(given, "reshape") else given)]
        except TypeError:
            raise AttnscopeError(
                tr("The adapter's {function} must give a list of ids, not {given!r:.60}.").format(
                    function=function, given=given
                )
            ) from None
        if outside := [token for token in ids if not 0 <= token < len(self)]:
            raise AttnscopeError(
                tr("The adapter's {function} gave the id {id}, but the {side} has {count:,} tokens.").format(
                    function=function, id=outside[0], side=tr(self._side), count=len(self)
                )
            )
        return ids

    def _sentence_of(self, text: str, ids: list[int]) -> Sentence:
        """An adapter doesn't say which text became which token, so unknown pieces can't be named."""
        return Sentence(text, tuple(ids), tuple(self.labels(ids)), ())
