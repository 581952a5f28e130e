"""What the window offers to type for a Hugging Face model."""

from contextlib import suppress
from typing import Any

from ...support.errors import AttnscopeError
from .text_side import TextSide

SENTENCES = (
    "I have read the book that you gave me.",
    "The cat sat.",
    "The house is wonderful.",
    "She did not want to leave before the rain had stopped.",
)
PROMPTS = (
    "The capital of France is",
    "When Mary and John went to the store, John gave a drink to",
    "Monday, Tuesday, Wednesday,",
    "Once upon a time, there was a",
)
QUESTIONS = (
    "What is the capital of France?",
    "Write a haiku about rain.",
    "Translate into German:\nThe cat sat on the mat.",
)
ARTICLES = (
    "The town library will reopen on Monday after two years of repairs. A storm tore off part of its roof and ruined "
    "thousands of books. Residents raised half of the money for the work, and the council paid for the rest. The "
    "building now has a reading room for children and a garden. It will stay open until nine on weekdays.",
    "A baker who has opened her shop at five every morning for forty years is retiring this week. She learned the "
    "trade from her father and still uses his oven. Her two apprentices will take over the business. They say that "
    "they will keep the recipes as they are, but may open an hour later.",
)
IN_LANGUAGE = {  # by source language; these four have three-letter codes that begin the same way
    "de": ("Ich habe das Buch gelesen, das du mir gegeben hast.", "Das Haus ist wunderbar."),
    "fr": ("J'ai lu le livre que tu m'as donné.", "La maison est magnifique."),
    "ru": ("Я прочитал книгу, которую ты мне дал.", "Этот дом прекрасен."),
    "zh": ("我读了你给我的那本书。", "这是一句中文。"),
}
SUMMARISERS = ("bart", "pegasus", "bigbird_pegasus", "mvp")


def examples_for(config: Any, text: TextSide, most_tokens: int) -> tuple[str, ...]:
    """Those that suit its kind, if it has room for them."""
    vocabulary, suited = text.source_vocabulary, IN_LANGUAGE.get((text.source_language or "")[:2], SENTENCES)
    if not config.is_encoder_decoder:
        suited = (*QUESTIONS, *PROMPTS) if vocabulary.chat_template else PROMPTS
    elif config.model_type in SUMMARISERS:
        suited = ARTICLES

    def fits(example: str) -> bool:
        with suppress(AttnscopeError):
            return len(vocabulary.encode(example).ids) < most_tokens
        return False

    return tuple(filter(fits, suited))


def prefixes_of(config: Any) -> tuple[str, ...]:
    """T5's tasks. The window starts on the first."""
    tasks = (getattr(config, "task_specific_params", None) or {}).values()
    prefixes = [task["prefix"] for task in tasks if isinstance(task, dict) and isinstance(task.get("prefix"), str)]
    return tuple(sorted(filter(str.strip, prefixes), key=lambda prefix: "German" not in prefix))
