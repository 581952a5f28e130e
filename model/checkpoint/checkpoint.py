"""A model that is ready to decode, with its vocabularies and what is known about it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from ..support.errors import AttnscopeError
from ..support.language import mark, tr
from ..support.remark import Remark, remark
from ..transformer.transformer import Transformer
from .chat import answer, question
from .lexicon import Lexicon
from .network import AbsentNetwork, Network, Traits, traits_of
from .normalising import normalised
from .settings import Settings
from .speed import speed_up
from .timeline import Timeline
from .tokens import START, Sentence, Vocabulary, count_scripts

MAX_CHARACTERS = 100_000  # checked before tokenizing, so that a pasted book is refused at once

Index = Annotated[int, Meta(ge=0)]


class About(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    description: str = ""
    examples: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()  # the tasks that the window offers
    scripts: tuple[str, ...] = ()  # the writing systems of the sources that it was trained on
    languages: tuple[str, ...] = ()  # codes such as "de": the source's and the output's, or the one of both
    self_head: tuple[Index, Index] | None = None  # the (layer, head) to open on
    cross_head: tuple[Index, Index] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Checkpoint:
    name: str
    model: Network
    source_vocabulary: Vocabulary
    vocabulary: Vocabulary  # of the output
    about: About = field(default_factory=About)
    timeline: Timeline = field(default_factory=Timeline)
    defaults: dict[str, Any] = field(default_factory=dict)  # the model's own generation settings, as Settings fields
    lexicon: Lexicon = field(default_factory=Lexicon)
    weights: str | None = None  # the file that an adapter was given
    stored: tuple[Path, int] | None = None  # the folder and the step that one of attnscope's own was read from

    def __post_init__(self) -> None:
        if not isinstance(self.model, Transformer):
            return
        config = self.model.config
        for vocabulary, rows in [
            (self.vocabulary, config.vocabulary),
            (self.source_vocabulary, config.source_vocabulary or config.vocabulary),
        ]:
            if max(len(vocabulary) - 1, vocabulary.start_id, *vocabulary.end_ids, vocabulary.pad_id) >= rows:
                raise AttnscopeError(
                    tr("The tokenizer of {name} has tokens beyond the model's {rows} embeddings.").format(
                        name=self.name, rows=rows
                    )
                )
        for head in filter(None, [self.about.self_head, self.about.cross_head]):
            if head[0] >= config.decoder_layers or head[1] >= config.heads:
                raise AttnscopeError(
                    tr("{name} opens on layer {layer}, head {head}, which it doesn't have.").format(
                        name=self.name, layer=head[0], head=head[1]
                    )
                )

        speed_up(self.model)

    def __repr__(self) -> str:
        return f"<Checkpoint {self.name} on {self.device}>"

    @property
    def device(self) -> str:
        return self.model.device.type

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.model)

    @property
    def has_weights(self) -> bool:
        """False for the stand-in that a saved run has while its checkpoint is absent."""
        return not isinstance(self.model, AbsentNetwork)

    @property
    def output_size(self) -> int:
        """The number of logits, which can be more than there are tokens."""
        if isinstance(self.model, Transformer):
            return self.model.config.vocabulary
        return getattr(self.model, "output_size", len(self.vocabulary))

    def options_in(self, settings: Settings) -> dict[str, Any]:
        """The options that `settings` would have to be given, to come from this model's defaults."""
        usual = asdict(self.settings())
        return {name: value for name, value in asdict(settings).items() if value != usual[name]}

    def settings(self, **options: Any) -> Settings:
        """The model's own defaults, changed by the user's options. A limit that the user sets beats a default one."""
        overruled = {f"{end}_length": 0 for end in ("min", "max") if f"{end}_steps" in options}
        merged: dict[str, Any] = self.defaults | overruled | options
        if "min_steps" not in options and "min_steps" in merged:
            merged["min_steps"] = min(merged["min_steps"], merged.get("max_steps", Settings.max_steps))
        if "max_steps" not in options and isinstance(merged.get("min_steps"), int):
            merged["max_steps"] = min(1024, max(merged["min_steps"], merged.get("max_steps", Settings.max_steps)))
        if languages := self.vocabulary.languages:
            merged |= languages.settled(merged, options)
        elif self.has_weights and (merged.get("source_language") or merged.get("target_language")):
            text = tr("{name} has no language tokens, so it takes no source or target language.")
            raise AttnscopeError(text.format(name=self.name))
        return Settings(**merged)

    def lead(self, source: Sentence) -> tuple[int, ...]:
        """What the decoder reads before it has chosen anything: the start token, or the prompt."""
        return source.ids if self.traits.decoder_only else source.opening[:1] or (self.vocabulary.start_id,)

    def lead_labels(self, source: Sentence) -> tuple[str, ...]:
        if self.traits.decoder_only:
            return source.labels
        return (self.vocabulary.label(source.opening[0]) if len(source.opening) == 1 else START,)

    def room(self, source: Sentence) -> int:
        """The most steps that the decoder has positions for."""
        return self.traits.max_positions - len(self.lead(source)) + 1

    def read(self, text: str, settings: Settings | None = None) -> Sentence:
        """Normalise and tokenize a source, or say why the model can't take it. `settings` give chat and languages."""
        vocabulary, settings = self.source_vocabulary, settings or self.settings()
        if settings.chat and self.has_weights and not vocabulary.chat_template:
            raise AttnscopeError(
                tr("{name} has no chat template. Turn chat off to give the text as it is.").format(name=self.name)
            )

        def encode(text: str) -> Sentence:
            if settings.chat and vocabulary.chat_template:
                return question(vocabulary, text)
            languages = settings.source_language, settings.target_language
            return vocabulary.encode_source(normalised(text, self.lexicon), *languages)

        sentence = self._checked(mark("sentence"), text, encode, self.traits.max_source)
        only_end = sentence.ids == (self.source_vocabulary.end_id,) and not self.traits.decoder_only
        if not text.strip() or not sentence.ids or only_end:
            raise AttnscopeError(tr("The sentence is empty. Type something for the model to read."))
        return sentence

    def reads_alike(self, source: Sentence, settings: Settings) -> bool:
        """Whether this model's tokenizer gives a stored source's ids. A template may hold the date, so none is run."""
        vocabulary, languages = self.source_vocabulary, (settings.source_language, settings.target_language)
        if settings.chat:
            return bool(vocabulary.chat_template) and vocabulary.encode_bare(source.text).ids == source.ids
        known = {"", *(vocabulary.languages.tokens if vocabulary.languages else ())}
        return known >= set(languages) and vocabulary.encode_source(source.text, *languages).ids == source.ids

    def read_target(self, text: str, source: Sentence) -> Sentence:
        """Tokenize a given output: the tokens to predict."""
        if not text.strip():
            raise AttnscopeError(tr("The target is empty. Type the output that the model should follow."))
        vocabulary = self.vocabulary
        if not self.traits.decoder_only:
            encode = vocabulary.encode_translation
        elif source.template and vocabulary.chat_template:
            encode = partial(answer, vocabulary)
        else:
            encode = vocabulary.encode_continuation
        return self._checked(mark("target"), text, partial(encode, source), self.room(source))

    def _checked(self, role: str, text: str, encode: Callable[[str], Sentence], limit: int) -> Sentence:
        if len(text) > MAX_CHARACTERS:
            raise AttnscopeError(
                tr("The {role} has {count:,} characters; {name} takes {limit:,} tokens at most.").format(
                    role=tr(role), count=len(text), name=self.name, limit=limit
                )
            )
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise AttnscopeError(
                tr("The {role} is not valid Unicode text. Check that your terminal uses UTF-8.").format(role=tr(role))
            )
        sentence = encode(text)
        if len(sentence.ids) > limit:
            raise AttnscopeError(
                tr("The {role} has {count:,} tokens; {name} takes {limit:,} at most.").format(
                    role=tr(role), count=len(sentence.ids), name=self.name, limit=limit
                )
            )
        return sentence

    def misfit(self, sentence: Sentence) -> Remark | None:
        """Why the output for this source may be nonsense, if there is reason to think so."""
        written, known = count_scripts([sentence.text]), self.about.scripts
        # One Chinese character says about as much as four letters.
        written["Chinese"] *= 4
        main, letters = written.most_common(1)[0]
        if known and letters and main not in known:
            return remark("other script", scripts=known, script=main)
        return remark("unknown pieces", pieces=sentence.unknown) if sentence.unknown else None
