"""Finding the token that the user typed."""

from ..support.errors import AttnscopeError
from ..support.language import tr
from .checkpoint import Checkpoint
from .tokens import CONTINUES, SPACE


def token_for(checkpoint: Checkpoint, text: str) -> int:
    vocabulary = checkpoint.vocabulary
    tokens = vocabulary.tokens_for(text)
    if (
        text
        and tokens
        and vocabulary.label(tokens[0]).removeprefix(CONTINUES) == (text.strip().removeprefix(CONTINUES) or SPACE)
    ):
        return tokens[0]
    message = tr("“{text}” is not one token of this model.").format(text=text[:60])
    if text and tokens:
        message += " " + tr("These begin with it: {list}").format(list=" ".join(map(vocabulary.label, tokens[:8])))
    elif text and (checkpoint.traits.engine or checkpoint.traits.hosted):
        message += " " + tr("It is spelled: {list}").format(list=" ".join(vocabulary.encode(text[:60]).labels))
    raise AttnscopeError(message)
