"""A chat template is a program from a data file. transformers runs it in a sandbox, and this gives it only so long."""

import sys
import time
from typing import Any

from ...support.errors import AttnscopeError
from ...support.language import tr

MOST_SECONDS = 5
MOST_CHARACTERS = 1_000_000


def rendered(name: str, tokenizer: Any, messages: list[dict[str, str]]) -> str:
    """After a user's message comes the opening of the answer."""
    deadline, tracer = time.thread_time() + MOST_SECONDS, sys.gettrace()

    def watch(frame: Any, *_: object) -> Any:
        if time.thread_time() > deadline:
            raise TimeoutError(tr("it didn't finish in {seconds} seconds").format(seconds=MOST_SECONDS))
        return watch

    # Only the template's own lines are watched, so that compiling it stays quick.
    sys.settrace(lambda frame, *_: watch if frame.f_code.co_filename == "<template>" else None)
    try:
        asks = messages[-1]["role"] == "user"
        text = tokenizer.apply_chat_template(messages, add_generation_prompt=asks, tokenize=False)
        if not 0 < len(text) <= MOST_CHARACTERS:
            raise ValueError(tr("it gave {count:,} characters").format(count=len(text)))
        text.encode()  # a template can write half of a surrogate pair, which no tokenizer takes
    except Exception as error:
        reason = " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
        message = tr("The chat template of {name} failed: {reason}. Turn chat off to give the text as it is.")
        raise AttnscopeError(message.format(name=name, reason=reason)) from error
    finally:
        sys.settrace(tracer)
    return text
