"""Whether a tokenizer is too small to be its model's own."""

from ...checkpoint.checkpoint import Checkpoint
from ...hosted.network import Hosted
from ...support.remark import Remark, remark

# Many models round their number of logits up, for speed.
ROUNDED_BY, ROUNDED_SHARE = 64, 0.1


def unlabelled(checkpoint: Checkpoint) -> list[Remark]:
    """A warning, if there is cause for one. An adapter has had its own on opening."""
    model, labels = checkpoint.model, len(checkpoint.vocabulary)
    scores = model.output_size if isinstance(model, Hosted) else checkpoint.output_size
    too_few = scores - labels > max(ROUNDED_BY, ROUNDED_SHARE * scores)
    return [remark("small tokenizer", scores=scores, labels=labels)] if too_few else []
