"""The decoding loop: the stepper predicts, the strategy chooses, and the choice is fed back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.settings import Settings
from ..checkpoint.tokens import Sentence
from ..support.errors import AttnscopeError
from ..support.language import tr
from . import what_if
from .passes import log_probabilities_at
from .rules import Rules
from .run import Choice, Fate, Run, Search, Step
from .run_size import check_run_fits
from .stepper import Stepper, make_stepper, uses_cache
from .strategies import Strategy, make_strategy


def decode(checkpoint: Checkpoint, text: str, **options: Any) -> Run:
    """Decode `text` to the end. The keywords are the command line's options, such as `strategy` and `top_k`."""
    return Decoder.start(checkpoint, text, checkpoint.settings(**options)).finish()


class Decoder:
    """Grows a run one round at a time, so that the caller can stop, or do something else, in between."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._stepper: Stepper = make_stepper(run.checkpoint, [run.source], run.settings)
        self._rules = Rules(run.checkpoint, run.source, run.settings)
        self._unfinished: list[Strategy] = []

    @classmethod
    def start(cls, checkpoint: Checkpoint, text: str, settings: Settings) -> Decoder:
        source, settings = prepare(checkpoint, text, settings)
        decoder = cls(Run(checkpoint, text, source, settings, uses_cache(checkpoint, settings)))
        if settings.target is None:
            decoder._begin(None)
        else:
            target = checkpoint.read_target(settings.target, source).ids
            check_run_fits(checkpoint, len(source.ids), settings, len(target))
            decoder._follow(target)
        return decoder

    def advance(self) -> bool:
        """Decode one more round of the newest unfinished search. False once there is none left."""
        if self._unfinished:
            strategy = self._unfinished[-1]
            prediction = self._stepper.step([strategy.live])[0]
            self._note_first_pass()
            strategy.advance(*prediction)
            if not strategy.live:
                self._unfinished.pop()
        return bool(self._unfinished)

    def fail(self) -> None:
        """After an error: end the run with the steps that it has."""
        while self._unfinished:
            self._unfinished.pop().fail()

    def finish(self) -> Run:
        while self.advance():
            pass
        return self.run

    def take(self, step: Step, token: int) -> Search:
        """Branch: take `token` at `step`, whatever the strategy chose, and let the strategy go on from there."""
        listed = dict(zip(step.record.top_ids.tolist(), step.record.top_log_probabilities.tolist()))
        log_probability = listed[token] if token in listed else float(log_probabilities_at(self.run, step)[token])
        choice = Choice(step, token, log_probability, self._rules.fate(step, token), by_user=True)
        search = self._begin(choice)
        step.choices.append(choice)
        return search

    def _begin(self, origin: Choice | None) -> Search:
        strategy = make_strategy(self._rules, origin)
        if origin is None or origin.fate is Fate.KEPT:
            self._unfinished.append(strategy)
        else:
            strategy.search.done = True
        self.run.searches.append(strategy.search)
        return strategy.search

    def _follow(self, tokens: Sequence[int]) -> None:
        """A given target is no search: one pass computes all its steps."""
        records, log_probabilities = self._stepper.whole_pass(tokens, self.run.causal)
        self._note_first_pass()
        search = Search(None, done=True)
        for number, (token, record) in enumerate(zip(tokens, records), 1):
            parent = search.best
            step = Step(parent, parent.token if parent else self.run.lead[-1], number, record)
            fate = Fate.FINISHED if number == len(tokens) else Fate.KEPT
            search.best = Choice(step, token, float(log_probabilities[number - 1, token]), fate, forced=True)
            step.choices.append(search.best)
            search.rounds.append([search.best])
            if parent:
                parent.child = step
        self.run.searches.append(search)

    def _note_first_pass(self) -> None:
        self.run.prefill, self.run.cross_cache_bytes = self._stepper.prefill, self._stepper.cross_cache_bytes


def prepare(checkpoint: Checkpoint, text: str, settings: Settings) -> tuple[Sentence, Settings]:
    """The source as the model reads it, and settings that stay within the model's positions."""
    source = checkpoint.read(settings.with_prefix(text) if text.strip() else "", settings)
    what_if.check(checkpoint.model, settings, len(source.ids))
    if unknown := [token for token in settings.named_tokens if not 0 <= token < checkpoint.output_size]:
        raise AttnscopeError(
            tr("{name} has no token {unknown} to force or ban.").format(name=checkpoint.name, unknown=min(unknown))
        )
    settings = _count_prompt(settings, len(checkpoint.lead(source)))
    room = checkpoint.room(source)
    if settings.min_steps > room:
        raise AttnscopeError(
            tr("{name} has room for {room:,} steps here, which is less than min-steps.").format(
                name=checkpoint.name, room=room
            )
        )
    settings = replace(settings, max_steps=min(settings.max_steps, room))
    if settings.target is None:
        check_run_fits(checkpoint, len(source.ids), settings)
    return source, settings


def _count_prompt(settings: Settings, prompt: int) -> Settings:
    """Turn the lengths that include the prompt into steps."""
    if 0 < settings.max_length <= prompt:
        raise AttnscopeError(
            tr(
                "The prompt has {prompt:,} tokens, and this model's own settings stop at {max_length:,} in all. "
                "Set max-steps to go further."
            ).format(prompt=prompt, max_length=settings.max_length)
        )
    most = min(settings.max_steps, settings.max_length - prompt) if settings.max_length else settings.max_steps
    least = min(most, max(settings.min_steps, settings.min_length - prompt))
    return replace(settings, min_steps=least, max_steps=most, min_length=0, max_length=0)
