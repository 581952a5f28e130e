"""A model that is ready to decode, with its vocabularies and what is known about it."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta, Struct

from .dense import Dense
from .errors import AttnscopeError
from .tokens import Sentence, Vocabulary, count_scripts
from .transformer import Transformer

MAX_CHARACTERS = 100_000  # checked before tokenizing, so that a pasted book is refused at once

Index = Annotated[int, Meta(ge=0)]


class About(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    description: str = ""
    examples: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()  # the tasks that the window offers
    scripts: tuple[str, ...] = ()  # the writing systems of the sources that it was trained on
    self_head: tuple[Index, Index] | None = None  # the (layer, head) to open on
    cross_head: tuple[Index, Index] | None = None


@dataclass(frozen=True)
class Stage:
    step: int  # of training
    name: str  # what `load` takes to open it


@dataclass(frozen=True)
class Timeline:
    """The stages of one training, from first to last, and its loss curve."""

    stages: tuple[Stage, ...] = ()
    current: int = 0  # the stage that is loaded
    losses: tuple[tuple[int, float], ...] = ()  # (step, loss)


@dataclass(frozen=True, eq=False, repr=False)
class Checkpoint:
    name: str
    model: Transformer
    source_vocabulary: Vocabulary
    vocabulary: Vocabulary  # of the output
    about: About = field(default_factory=About)
    timeline: Timeline = field(default_factory=Timeline)

    def __post_init__(self) -> None:
        config = self.model.config
        for vocabulary, rows in [
            (self.vocabulary, config.vocabulary),
            (self.source_vocabulary, config.source_vocabulary or config.vocabulary),
        ]:
            if max(len(vocabulary) - 1, vocabulary.start_id, vocabulary.end_id, vocabulary.pad_id) >= rows:
                raise AttnscopeError(f"The tokenizer of {self.name} has tokens beyond the model's {rows} embeddings.")
        for head in filter(None, [self.about.self_head, self.about.cross_head]):
            if head[0] >= config.decoder_layers or head[1] >= config.heads:
                raise AttnscopeError(f"{self.name} opens on layer {head[0]}, head {head[1]}, which it doesn't have.")

        self.model.requires_grad_(False)
        if self.device == "cpu":
            for module in self.model.modules():
                if isinstance(module, Dense) and not module.packed:
                    module.pack()

    def __repr__(self) -> str:
        return f"<Checkpoint {self.name}: {self.model.config.summary()} on {self.device}>"

    @property
    def device(self) -> str:
        return self.model.device.type

    def read(self, text: str) -> Sentence:
        """Tokenize a source, or say why the model can't take it."""
        limit = self.model.config.max_positions
        if len(text) > MAX_CHARACTERS:
            raise AttnscopeError(
                f"The sentence has {len(text):,} characters; {self.name} takes {limit:,} tokens at most."
            )
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise AttnscopeError("The sentence is not valid Unicode text. Check that your terminal uses UTF-8.")
        sentence = self.source_vocabulary.encode(text)
        if sentence.ids in [(), (self.source_vocabulary.end_id,)]:
            raise AttnscopeError("The sentence is empty. Type something for the model to read.")
        if len(sentence.ids) > limit:
            raise AttnscopeError(f"The sentence has {len(sentence.ids):,} tokens; {self.name} takes {limit:,} at most.")
        return sentence

    def hint(self, sentence: Sentence) -> str:
        """Why the output for this source may be nonsense, or "" if there is no reason to think so."""
        written, known = count_scripts([sentence.text]), self.about.scripts
        # One Chinese character says about as much as four letters.
        written["Chinese"] *= 4
        main, letters = written.most_common(1)[0]
        if known and letters and main not in known:
            return (
                f"This model was trained on {' and '.join(known)} script, and this text is in {main} script, "
                "so the output will mean little."
            )
        if sentence.unknown:
            pieces = list(dict.fromkeys(piece[:12] for piece in sentence.unknown))
            listed = " ".join(pieces[:8]) + " …" * (len(pieces) > 8)
            return f"Not in this model's vocabulary, and read as the unknown token: {listed}"
        return ""
