"""attnscope's own checkpoint folders. docs/checkpoints.md describes the format."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import torch
from msgspec import Meta, Struct
from safetensors.torch import save
from tokenizers import Tokenizer

from ..checkpoint.checkpoint import About, Checkpoint, Index
from ..checkpoint.lexicon import Lexicon
from ..checkpoint.timeline import Snapshot, Timeline
from ..checkpoint.tokens import Vocabulary
from ..support.errors import AttnscopeError
from ..support.files import read_json, reading
from ..support.language import tr
from ..transformer.architecture import Architecture
from .weights import Weights, build, check_fits_on, read_weights, seeded_weights

FORMAT, VERSION = "attnscope", 2  # version 1 lacks some optional keys, and is read as it is
CONFIG, WEIGHTS, TOKENIZER = FILES = "config.json", "model.safetensors", "tokenizer.json"
SOURCE_TOKENIZER, LEXICON = "source_tokenizer.json", "words.json"
SPECIAL_TOKENS = ["<pad>", "<s>", "</s>", "<unk>"]  # ids 0 to 3

Seed = Annotated[int, Meta(ge=0, lt=2**32)]


class TrainingRecord(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    seed: Seed | None  # gives the weights of step 0; None if a file holds them
    step: Index  # of model.safetensors
    mistake: str | None = None  # that it was trained with, and so decodes with
    snapshots: tuple[Index, ...] = ()
    losses: tuple[tuple[int, float], ...] = ()

    def file_of(self, step: int) -> str:
        return WEIGHTS if step == self.step else f"snapshots/step-{step}.safetensors"


class Config(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: str = FORMAT
    format_version: int = VERSION
    architecture: Architecture
    about: About = About()
    training: TrainingRecord | None = None


class NativeVocabulary(Vocabulary):
    def as_learned(self, text: str) -> str:
        return self.tokenizer.normalizer.normalize_str(text) if self.tokenizer.normalizer else text


def is_checkpoint(folder: Path) -> bool:
    try:
        return read_json(folder / CONFIG, dict[str, Any]).get("format") == FORMAT
    except AttnscopeError:
        return False


def read(
    name: str, folder: Path, raw_config: dict[str, Any], step: int | str | None, device: torch.device
) -> Checkpoint:
    if (version := raw_config.get("format_version")) not in range(1, VERSION + 1):
        raise AttnscopeError(
            tr(
                "{folder} has format version {version}, and this attnscope reads up to version {known}. "
                "Update attnscope."
            ).format(folder=folder, version=repr(version), known=VERSION)
        )
    with reading(folder / CONFIG):
        config = msgspec.convert(raw_config, Config)
    history, architecture = config.training, config.architecture
    steps = sorted({0, *history.snapshots, history.step}) if history else []
    if isinstance(step, str) or (step is not None and step not in steps):
        raise AttnscopeError(
            tr("{name} has no snapshot at step {step}. It has: {list}.").format(
                name=name, step=step, list=", ".join(map(str, steps)) or tr("none")
            )
        )

    path, timeline = folder / WEIGHTS, Timeline()
    if history:
        step = history.step if step is None else step
        snapshots = tuple(Snapshot(each, name if each == history.step else f"{name}@{each}") for each in steps)
        timeline = Timeline(snapshots, steps.index(step), history.losses, starts_untrained=history.seed is not None)
        name = snapshots[timeline.current].name
        path = folder / history.file_of(step)
    check_fits_on(device, name, architecture.matrix_parameters())
    seed = history.seed if history and step == 0 else None
    weights = read_weights(path) if seed is None else seeded_weights(architecture, seed)
    defaults = {"mistake": history.mistake} if history and history.mistake else {}
    model = build(architecture, weights, device, path)
    vocabularies, lexicon = read_vocabularies(folder, architecture), read_lexicon(folder)
    return Checkpoint(name, model, *vocabularies, config.about, timeline, defaults, lexicon, stored=(folder, step or 0))


def read_lexicon(folder: Path) -> Lexicon:
    return read_json(folder / LEXICON, Lexicon) if (folder / LEXICON).exists() else Lexicon()


def read_vocabularies(folder: Path, architecture: Architecture) -> tuple[Vocabulary, Vocabulary]:
    """The source's and the target's. They may share their tokens, and still differ in how they tidy a text."""
    target, apart = read_vocabulary(folder / TOKENIZER), folder / SOURCE_TOKENIZER
    return read_vocabulary(apart) if architecture.source_vocabulary or apart.exists() else target, target


def read_vocabulary(path: Path) -> Vocabulary:
    with reading(path):
        tokenizer = Tokenizer.from_str(path.read_text(encoding="utf-8-sig"))
    if [tokenizer.id_to_token(index) for index in range(len(SPECIAL_TOKENS))] != SPECIAL_TOKENS:
        raise AttnscopeError(
            tr("{path} must begin with the tokens {list}.").format(path=path, list=" ".join(SPECIAL_TOKENS))
        )
    return vocabulary_of(tokenizer)


def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    tokenizer.encode_special_tokens = True  # a typed "</s>" is text, and not the end token
    return NativeVocabulary(tokenizer, pad_id=0, start_id=1, end_id=2, unknown_id=3)


def stored(weights: Weights, dtype: torch.dtype) -> bytes:
    return save({name: weight.to("cpu", dtype) for name, weight in weights.items()})


def serialize(config: Config, source: Vocabulary, target: Vocabulary, snapshots: dict[int, bytes]) -> dict[str, bytes]:
    """The files of a checkpoint whose latest snapshot is its model. The config, which lists the rest, comes last."""
    files = {TOKENIZER: target.tokenizer.to_str().encode()}
    if source is not target:
        files[SOURCE_TOKENIZER] = source.tokenizer.to_str().encode()
    files |= {config.training.file_of(step) if config.training else WEIGHTS: file for step, file in snapshots.items()}
    return files | {CONFIG: msgspec.json.format(msgspec.json.encode(config), indent=1) + b"\n"}
