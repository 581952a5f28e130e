"""How well a checkpoint translates a set of pairs."""

from collections.abc import Callable, Sequence

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ..checkpoint import Checkpoint
from ..decoding import prepare, translate
from ..errors import AttnscopeError
from ..pairs import Pair
from ..settings import Settings
from ..tokens import count_scripts


def evaluate(
    checkpoint: Checkpoint, pairs: Sequence[Pair], settings: Settings, progress: Callable[[int], object]
) -> dict[str, float]:
    """BLEU and chrF as sacrebleu computes them, and the share of exact outputs, all from 0 to 100."""
    sources = []
    for number, (text, _) in enumerate(pairs, 1):
        try:
            source, settings = prepare(checkpoint, text, settings)
        except AttnscopeError as error:
            raise AttnscopeError(f"Pair {number:,}: {error}") from error
        sources.append(source)
    by_index: dict[int, str] = {}
    for batch in translate(checkpoint, sources, settings):
        by_index |= batch
        progress(len(batch))
    outputs, references = [by_index[index] for index in range(len(pairs))], [target for _, target in pairs]
    # Chinese has no spaces to find words by, so sacrebleu has a tokenizer for it.
    scripts = count_scripts(references)
    bleu = BLEU(trg_lang="zh" if 2 * scripts["Chinese"] > scripts.total() else "")
    return {
        "bleu": bleu.corpus_score(outputs, [references]).score,
        "chrf": CHRF().corpus_score(outputs, [references]).score,
        "exact": 100 * sum(output == reference for output, reference in zip(outputs, references)) / len(pairs),
        "pairs": len(pairs),
    }
