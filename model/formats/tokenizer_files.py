"""Reading the tokenizer of a Hugging Face folder."""

from pathlib import Path

from msgspec import Struct
from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers, processors

from ..architecture import Architecture
from ..errors import AttnscopeError
from ..files import read_json, reading
from ..tokens import NO_TOKEN, Vocabulary
from . import layout
from .family import Family
from .generation import SpecialIds
from .pieces import MarianVocabulary, PieceVocabulary


class Options(Struct):
    """From tokenizer_config.json. A tokenizer.json needs none of it."""

    add_prefix_space: bool | None = None
    separate_vocabs: bool = False


def read_vocabularies(
    name: str, folder: Path, family: Family, config: Architecture, special: SpecialIds
) -> tuple[Vocabulary, Vocabulary]:
    """The source's and the target's."""
    files = layout.tokenizer_files(name, family, layout.exists_in(folder))
    if "source.spm" in files:
        return _marian(folder, config, special)
    with reading(folder / files[0]):
        if "merges.txt" in files:
            tokenizer = _from_merges(folder, wraps=config.encoder_layers > 0)
        else:
            tokenizer = Tokenizer.from_file(str(folder / files[0]))
    vocabulary = PieceVocabulary(tokenizer, special, config.vocabulary, decoder_only=not config.encoder_layers)
    return vocabulary, vocabulary


def _options(folder: Path) -> Options:
    path = folder / "tokenizer_config.json"
    return read_json(path, Options) if path.exists() else Options()


def _from_merges(folder: Path, wraps: bool) -> Tokenizer:
    """GPT-2's tokenizer in its older form. BART's is the same, and wraps the text in <s> and </s>."""
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=bool(_options(folder).add_prefix_space))
    tokenizer.decoder = decoders.ByteLevel()
    usual = ["<s>", "<pad>", "</s>", "<unk>", AddedToken("<mask>", lstrip=True), "<|endoftext|>"]
    tokenizer.add_special_tokens([token for token in usual if tokenizer.token_to_id(str(token)) is not None])
    if (path := folder / "added_tokens.json").exists():
        for token, index in sorted(read_json(path, dict[str, int]).items(), key=lambda item: item[1]):
            tokenizer.add_tokens([token])
            if tokenizer.token_to_id(token) != index:
                raise AttnscopeError(f"In {path}, the id of “{token}” doesn't follow on from vocab.json.")
    if wraps:
        ends = [(token, tokenizer.token_to_id(token)) for token in ("<s>", "</s>")]
        tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    return tokenizer


def _marian(folder: Path, config: Architecture, special: SpecialIds) -> tuple[Vocabulary, Vocabulary]:
    from sentencepiece import SentencePieceProcessor

    def read(side: str, table: str, rows: int) -> Vocabulary:
        numbers = read_json(folder / table, dict[str, int])
        if missing := {"</s>", "<unk>", "<pad>"} - numbers.keys():
            raise AttnscopeError(f"{folder / table} lacks the token {min(missing)}.")
        with reading(folder / table):
            tokenizer = Tokenizer(models.WordLevel(numbers, "<unk>"))
        tokenizer.decoder = decoders.Metaspace()
        tokenizer.add_special_tokens(["</s>", "<unk>", "<pad>"])
        with reading(path := folder / f"{side}.spm"):
            cutter = SentencePieceProcessor.from_proto(path.read_bytes())
        ids = special if side == "target" else SpecialIds(NO_TOKEN, (numbers["</s>"],), numbers["<pad>"])
        return MarianVocabulary(tokenizer, ids, rows, cutter)

    target_table = "target_vocab.json" if _options(folder).separate_vocabs else "vocab.json"
    source = read("source", "vocab.json", config.source_vocabulary or config.vocabulary)
    return source, read("target", target_table, config.vocabulary)
