"""Reading the tokenizer of a Hugging Face folder."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers, processors

from ...checkpoint.tokens import NO_TOKEN, Vocabulary
from ...support.errors import AttnscopeError
from ...support.files import read_json, reading
from ...support.language import tr
from ...transformer.architecture import Architecture
from . import layout
from .families.family import Family
from .generation import SpecialIds
from .pieces import CutVocabulary, PieceVocabulary


class _Added(Struct):
    content: str


class Options(Struct):
    """From tokenizer_config.json."""

    add_bos_token: bool | None = None  # these four count only where there is no tokenizer.json, as in transformers
    add_eos_token: bool | None = None
    bos_token: str | _Added | None = None
    eos_token: str | _Added | None = None

    add_prefix_space: bool | None = None
    separate_vocabs: bool = False
    source_lang: str | None = None
    extra_ids: int = 100


def read_vocabularies(
    name: str, folder: Path, family: Family, config: Architecture, special: SpecialIds
) -> tuple[Vocabulary, Vocabulary]:
    """The source's and the target's."""
    files = layout.tokenizer_files(name, family, layout.exists_in(folder))
    if "source.spm" in files:
        return _marian(folder, config, special)
    if "spiece.model" in files:
        return (both := _t5_from_pieces(folder, config, special)), both
    with reading(folder / files[0]):
        if "merges.txt" in files:
            tokenizer = _from_merges(folder, wraps=config.encoder_layers > 0)
        else:
            tokenizer = Tokenizer.from_file(str(folder / files[0]))
    vocabulary = PieceVocabulary(tokenizer, special, config.vocabulary, decoder_only=not config.encoder_layers)
    return vocabulary, vocabulary


def source_language(folder: Path) -> str | None:
    """The code of the language that a translation model reads, if its tokenizer says."""
    return _options(folder).source_lang


def _options(folder: Path) -> Options:
    path = folder / "tokenizer_config.json"
    return read_json(path, Options) if path.exists() else Options()


def _from_merges(folder: Path, wraps: bool) -> Tokenizer:
    """GPT-2's tokenizer in its older form. BART's is the same, and wraps the text in <s> and </s>."""
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    options = _options(folder)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=bool(options.add_prefix_space))
    tokenizer.decoder = decoders.ByteLevel()
    start, end = (
        named.content if isinstance(named, _Added) else named or (usual if wraps else "<|endoftext|>")
        for named, usual in [(options.bos_token, "<s>"), (options.eos_token, "</s>")]
    )
    special = ["<s>", "<pad>", "</s>", "<unk>", AddedToken("<mask>", lstrip=True), "<|endoftext|>", start, end]
    tokenizer.add_special_tokens([token for token in special if tokenizer.token_to_id(str(token)) is not None])
    _add_tokens(tokenizer, folder)
    before, after = [start] if wraps or options.add_bos_token else [], [end] if wraps or options.add_eos_token else []
    ends = [(token, tokenizer.token_to_id(token)) for token in {*before, *after}]
    tokenizer.post_processor = processors.TemplateProcessing([*before, "$A", *after], special_tokens=ends)
    return tokenizer


def _add_tokens(tokenizer: Tokenizer, folder: Path) -> None:
    if (path := folder / "added_tokens.json").exists():
        for token, index in sorted(read_json(path, dict[str, int]).items(), key=lambda item: item[1]):
            if tokenizer.token_to_id(token) is None:
                tokenizer.add_tokens([token])
            if tokenizer.token_to_id(token) != index:
                raise AttnscopeError(
                    tr("In {path}, the id of “{token}” doesn't follow on from the vocabulary.").format(
                        path=path, token=token
                    )
                )


def _cutter(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    with reading(path):
        return SentencePieceProcessor(model_proto=path.read_bytes())


def _numbering(path: Path, numbers: dict[str, int]) -> Tokenizer:
    """A tokenizer that only turns SentencePiece's pieces into ids, and ids into text."""
    special = ["</s>", "<unk>", "<pad>"]
    if missing := [token for token in special if token not in numbers]:
        raise AttnscopeError(tr("{path} lacks the token {token}.").format(path=path, token=missing[0]))
    with reading(path):
        tokenizer = Tokenizer(models.WordLevel(numbers, "<unk>"))
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.add_special_tokens(special)
    return tokenizer


def _t5_from_pieces(folder: Path, config: Architecture, special: SpecialIds) -> Vocabulary:
    """T5's tokenizer in its older form. The sentinel tokens follow the pieces, counting down."""
    cutter = _cutter(path := folder / "spiece.model")
    sentinels = [f"<extra_id_{number}>" for number in reversed(range(_options(folder).extra_ids))]
    pieces = [*cutter.id_to_piece(list(range(len(cutter)))), *sentinels]
    tokenizer = _numbering(path, {piece: index for index, piece in enumerate(pieces)})
    tokenizer.add_special_tokens(sentinels)
    _add_tokens(tokenizer, folder)
    return CutVocabulary(tokenizer, special, config.vocabulary, cutter, languages=False)


def _marian(folder: Path, config: Architecture, special: SpecialIds) -> tuple[Vocabulary, Vocabulary]:
    def read(side: str, table: str, rows: int) -> Vocabulary:
        numbers = read_json(folder / table, dict[str, int])
        tokenizer = _numbering(folder / table, numbers)
        _add_tokens(tokenizer, folder)
        ids = special if side == "target" else SpecialIds(NO_TOKEN, (numbers["</s>"],), numbers["<pad>"])
        return CutVocabulary(tokenizer, ids, rows, _cutter(folder / f"{side}.spm"), languages=True)

    target_table = "target_vocab.json" if _options(folder).separate_vocabs else "vocab.json"
    source = read("source", "vocab.json", config.source_vocabulary or config.vocabulary)
    return source, read("target", target_table, config.vocabulary)
