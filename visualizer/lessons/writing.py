"""From what is on screen to a card of a lesson."""

from typing import Any

import msgspec

from ..state.request import Moment
from ..state.scene import Display


def as_card(moment: Moment, display: Display, view: str, operation: str) -> str:
    """The moment as TOML, to paste into a lesson."""

    def value(of: Any) -> str:
        if isinstance(of, dict):
            return "{ " + ", ".join(f"{key} = {value(each)}" for key, each in of.items()) + " }"
        return msgspec.json.encode(of).decode().replace("\x7f", "\\u007f")  # JSON's strings and lists are TOML's too

    request = moment.request
    entries = {
        "checkpoint": request.checkpoint,
        "sentence": request.text,
        "step": moment.step,
        "view": view,
        "heads": {
            kind: ["mean" if each is None else each for each in (head.layer, head.head)]
            for kind, head in moment.heads.items()
        },
        "operation": operation if view == "inside" else None,
        "attention": display.attention if view in ("arithmetic", "matrices") else None,
        "source_token": display.source_token if view == "inside" and operation.startswith("encoder:") else None,
        "stage": display.stage if view == "arithmetic" else None,
        "glosses": display.glosses,
        "options": {name: each for name, each in request.options.items() if each not in (None, ())},
        "tokens": moment.tokens,
        "say": "At step {step} the decoder reads “{read}” and predicts “{predicted}”.",
    }
    return "[[card]]\n" + "".join(f"{key} = {value(each)}\n" for key, each in entries.items() if each)
