"""Which files of a Hugging Face folder are needed, whether the folder is on this machine or on the Hub."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ...support.errors import AttnscopeError
from ...support.files import read_json
from ...support.language import tr

CONFIG, LORA_CONFIG = CONFIGS = "config.json", "adapter_config.json"  # a model's folder has one of them
GENERATION = "generation_config.json"
# Best first. An index lists the shards that hold the weights.
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
LORA_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
# A tokenizer has at least one of these. ByT5's has only the last.
TOKENIZERS = (
    "tokenizer.json", "vocab.json", "vocab.txt", "spiece.model", "tokenizer.model", "sentencepiece.bpe.model",
    "sentencepiece.model", "spm.model", "tekken.json", "prophetnet.tokenizer", "vocab-src.json",
    "tokenizer_config.json",
)  # fmt: skip
TOKENIZER_EXTRAS = (
    "merges.txt", "source.spm", "target.spm", "target_vocab.json", "vocab-tgt.json", "emoji.json", "added_tokens.json",
    "special_tokens_map.json", "chat_template.jinja", "chat_template.json",
)  # fmt: skip

Exists = Callable[[str], bool]


class _Index(Struct):
    weight_map: dict[str, str]


def exists_in(folder: Path) -> Exists:
    return lambda file: (folder / file).is_file()


def has_tokenizer(folder: Path) -> bool:
    return any(map(exists_in(folder), TOKENIZERS))


def is_lora(exists: Exists) -> bool:
    """A folder may have both configs, and then it is the weights that tell."""
    return exists(LORA_CONFIG) and not (exists(CONFIG) and any(map(exists, WEIGHTS)))


def weight_files(name: str, exists: Exists, get: Callable[[str], Path]) -> list[str]:
    """`get` gives the path of an index."""
    names = LORA_WEIGHTS if is_lora(exists) else WEIGHTS
    if (first := next(filter(exists, names), None)) is None:
        text = tr("{name} has no weights: neither {first} nor {second}, whole or in shards.")
        raise AttnscopeError(text.format(name=name, first=names[0], second=names[len(names) // 2]))
    if not first.endswith(".json"):
        return [first]
    shards = sorted(set(read_json(get(first), _Index).weight_map.values()))
    for shard in shards:
        if Path(shard).name != shard or not exists(shard):
            raise AttnscopeError(
                tr("{name} lacks {shard}, which {first} lists.").format(name=name, shard=shard, first=first)
            )
    return shards


def weight_paths(name: str, folder: Path) -> list[Path]:
    return [folder / file for file in weight_files(name, exists_in(folder), folder.joinpath)]
