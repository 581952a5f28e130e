"""How well a checkpoint translates a set of pairs."""

from collections.abc import Callable, Sequence

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ..checkpoint import Checkpoint
from ..decoding import translate
from ..pairs import Pair
from ..settings import Settings
from ..tokens import count_scripts


def evaluate(
    checkpoint: Checkpoint, pairs: Sequence[Pair], settings: Settings, progress: Callable[[int], object]
) -> dict[str, float]:
    """BLEU and chrF as sacrebleu computes them, and the share of exact outputs, all from 0 to 100."""
    by_index: dict[int, str] = {}
    for batch in translate(checkpoint, [source for source, _ in pairs], settings):
        by_index |= {index: checkpoint.vocabulary.text([each.token for each in path]) for index, path in batch.items()}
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
