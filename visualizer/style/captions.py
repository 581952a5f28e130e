"""One sentence on what a view shows at this step, for a room to read."""

from collections.abc import Callable

from ...model.analysis.hypothesis.cache_sizes import cache_sizes
from ...model.analysis.hypothesis.hypothesis import round_of
from ...model.analysis.hypothesis.kept import kept_by_layer
from ...model.decoding.run import Fate
from ...model.support.language import mark, tr
from ..state.scene import Scene
from ..state.selection import steps_shown, walks_encoder
from . import wording
from .help import HELP
from .reasons import LIMITS

STAGES = {
    "vectors": mark(
        "Each token makes a query, for what it seeks, and a key, for what it offers. Each is a row of numbers."
    ),
    "scores": mark("Each query is multiplied with each key. The better they match, the larger the score."),
    "scaled": mark("All scores are divided by the same number, so that no single one overwhelms the rest."),
    "biased": mark("A learned number is added to each score, by the distance between the two tokens."),
    "masked": mark("What a token may not see gets the score −∞."),
    "weights": mark("Softmax turns each row of scores into weights that are positive and add up to 1."),
    "values": mark("Each token also offers a value. The head's result is their sum, each counted by its weight."),
}


def caption(view: str, scene: Scene) -> str:
    if view in _CAPTIONS:
        return _CAPTIONS[view](scene)
    return tr(
        HELP[{"train": "loss", "train maps": "training cross", "compare": "maps", "heads": "map"}.get(view, view)]
    )


def whole(scene: Scene) -> str:
    if scene.run.checkpoint.traits.decoder_only or "cross" not in scene.heads:
        text = tr("The decoder reads “{read}”, looks back at all that came before, and writes “{token}”.")
    else:
        text = tr(
            "The decoder reads “{read}”, looks back at its own words and across at the source, and writes “{token}”."
        )
    return text.format(read=scene.read, token=scene.predicted)


def _cache(scene: Scene) -> str:
    sizes = cache_sizes(scene.hypothesis, scene.index)
    text = tr("Step {step} adds the keys and values of “{read}”, {added}. The decoder's own past now takes {size}.")
    if not scene.run.cached:
        text = tr("No cache is in use, so step {step} works through the whole past again. One would hold {size} of it.")
    return text.format(
        step=scene.step.number, read=scene.read, added=wording.size(sizes.a_position), size=wording.size(sizes.own[-1])
    )


def cache_step(scene: Scene) -> str:
    """What the step computed and what it read."""
    if scene.index == 0 and scene.position:
        text = tr("The prompt's {all} tokens go through together, and fill the cache in one pass.")
    elif scene.index == 0:
        text = tr("Step 1 computes the keys and values of “{read}”, one pair for each head of each layer.")
    elif scene.run.cached:
        text = tr(
            "Step {step} computes the keys and values of “{read}” alone, and reads {old} from the cache. "
            "Without one it would compute all {all} again."
        )
    else:
        text = tr("No cache is in use, so step {step} computes the keys and values of all {all} positions again.")
    return text.format(step=scene.step.number, read=scene.read, old=scene.kept - 1, all=scene.position + 1)


def _limit(scene: Scene) -> str:
    kept = kept_by_layer(scene.run, scene.position)
    if not kept.any(0).all():
        return tr(HELP["cache-limit"])
    if not kept.all():
        return tr("Some layers have a sliding window, and have dropped the outlined tokens. The others keep them all.")
    return tr("The cache still has every token, so this step can look at them all. Each new one takes more memory.")


def _tree(scene: Scene) -> str:
    made = round_of(scene.run, scene.choice)
    if scene.run.settings.strategy != "beam" or scene.concealed:
        return wording.account(scene)
    if steps_shown(scene) is None:
        return tr("The search is over, and the green path has the best score: “{text}”").format(
            text=scene.run.text.strip()[:120]
        )
    kept, pruned = (sum(each.fate is fate for each in made) for fate in (Fate.KEPT, Fate.PRUNED))
    text = tr(
        "Step {step}: {kept} beginnings are kept, and {pruned} pruned. A path turns grey once nothing grows from it."
    )
    return text.format(step=scene.step.number, kept=kept, pruned=pruned)


def _walk(scene: Scene) -> str:
    if walks_encoder(scene):
        return tr("One source token on its way through the encoder. All the others take the same steps beside it.")
    return tr("Step {step}: “{read}” on its way through the decoder, one operation at a time.").format(
        step=scene.step.number, read=scene.read
    )


_CAPTIONS: dict[str, Callable[[Scene], str]] = {
    **dict.fromkeys(["next", "cross", "both", "steps"], wording.account),
    "self": lambda scene: wording.account(scene, scene.heads["self"]),
    "model": whole,
    "why": lambda scene: tr(LIMITS[scene.display.method]),
    "why-parts": lambda scene: tr(LIMITS["parts"]),
    "cache": _cache,
    "cache-contents": cache_step,
    "cache-limit": _limit,
    "tree": _tree,
    "inside": _walk,
    "arithmetic": lambda scene: tr(STAGES[scene.display.stage or "scores"]),
}
