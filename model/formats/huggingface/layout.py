"""Which files of a Hugging Face folder are needed, whether the folder is on this machine or on the Hub."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ...support.errors import AttnscopeError
from ...support.files import read_json
from ...support.language import tr
from .families.family import Family

# Best first. An index lists the shards that hold the weights.
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
GENERATION = "generation_config.json"
CONFIGS = ("config.json", "adapter_config.json")  # a model's folder has one of them; the second is a LoRA's

Exists = Callable[[str], bool]


class _Index(Struct):
    weight_map: dict[str, str]


def exists_in(folder: Path) -> Exists:
    return lambda file: (folder / file).is_file()


def tokenizer_files(name: str, family: Family, exists: Exists) -> tuple[str, ...]:
    for files in family.TOKENIZERS:
        if all(map(exists, files)):
            return files
    wanted = tr(", or ").join(tr(" and ").join(files) for files in family.TOKENIZERS)
    raise AttnscopeError(
        tr("{name} lacks its tokenizer: {wanted}. The tokenizer's save_pretrained writes what is needed.").format(
            name=name, wanted=wanted
        )
    )


def weight_files(name: str, exists: Exists, get: Callable[[str], Path]) -> list[str]:
    """`get` gives the path of an index."""
    if (first := next(filter(exists, WEIGHTS), None)) is None:
        raise AttnscopeError(
            tr("{name} has no weights: neither model.safetensors nor pytorch_model.bin, whole or in shards.").format(
                name=name
            )
        )
    if not first.endswith(".json"):
        return [first]
    shards = sorted(set(read_json(get(first), _Index).weight_map.values()))
    for shard in shards:
        if Path(shard).name != shard or not exists(shard):
            raise AttnscopeError(
                tr("{name} lacks {shard}, which {first} lists.").format(name=name, shard=shard, first=first)
            )
    return shards
