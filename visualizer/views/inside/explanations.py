"""What the walk says and shows for each operation."""

from dataclasses import dataclass, field

import numpy as np

from ....model.analysis.inside.operations import Operation
from ....model.analysis.inside.trace import Key
from ....model.checkpoint.settings import ENCODER_MISTAKES
from ....model.checkpoint.tokens import Vocabulary
from ....model.decoding.run import Fate, Floats
from ....model.support.language import mark, tr
from ....model.transformer.architecture import Architecture
from ....model.transformer.tap import Kind
from ...drawing.formula import sub
from ...state.scene import Scene
from ...state.selection import walked_kind, walked_position, walks_encoder
from ...style import wording

BOXES = {
    "token": mark("Token"),
    "embedding": mark("Embedding"),
    "position": mark("Add the position"),
    "norm": mark("Norm"),
    "self": mark("Masked self-attention"),
    "cross": mark("Cross-attention"),
    "feed-forward": mark("Feed-forward"),
    "add": mark("Add"),
    "add-norm": mark("Add and norm"),
    "logits": mark("To the vocabulary"),
    "probabilities": mark("Softmax"),
    "choice": mark("Choose a token"),
    "memory": mark("To the decoder"),
}


@dataclass(frozen=True)
class Panel:
    """Real values: a vector, or a matrix with a row for each position."""

    name: str
    values: Floats
    labels: tuple[str, ...] = ()  # of a matrix's rows, or of a vector's entries
    tone: str | None = None  # for values from 0 to 1; otherwise they are signed


@dataclass(frozen=True)
class Explanation:
    title: str
    formula: str
    shapes: str
    sentence: str
    panels: list[Panel] = field(default_factory=list)
    tokens: tuple[str, ...] = ()  # shown as chips, the last one marked
    entry: tuple[Vocabulary, int] | None = None  # where that one stands in its vocabulary


def explain(operation: Operation, config: Architecture, scene: Scene, values: dict[Key, Floats]) -> Explanation:
    explainer = _Explainer(operation, config, scene, values)
    return getattr(explainer, operation.name.replace("-", "_"))()


class _Explainer:
    """A method for each operation."""

    def __init__(self, operation: Operation, config: Architecture, scene: Scene, values: dict[Key, Floats]) -> None:
        self.config, self.scene, self.values = config, scene, values
        self.part, self.layer = operation.part, operation.layer
        self.d, self.dk = config.width, config.head_width
        self.feed_forward_bias = config.bias if config.feed_forward_bias is None else config.feed_forward_bias
        self.join_bias = config.bias if config.join_bias is None else config.join_bias
        self.crossing = self.part == "cross"
        self.encoding, self.at = walks_encoder(scene), walked_position(scene)
        self.kind: Kind = walked_kind(scene, self.part)
        self.id = scene.run.source.ids[self.at] if self.encoding else scene.step.token
        self.head = (scene.heads[self.kind].head or 0) % config.heads
        self.shared = self.head * scene.run.checkpoint.traits.key_value_heads // config.heads

    def get(self, name: str) -> Floats:
        return self.values[self.part, self.layer, name]

    def has(self, name: str) -> bool:
        return (self.part, self.layer, name) in self.values

    def of_head(self, name: str) -> Floats:
        return self.get(name)[self.shared if name in ("keys", "values") else self.head]

    def stream_before(self) -> Floats:
        streams = [key for key in self.values if key[2] == "stream"]
        return self.values[streams[streams.index((self.part, self.layer, "stream")) - 1]]

    @property
    def keys(self) -> tuple[str, ...]:
        if self.scene.hypothesis.over_source(self.kind):
            return self.scene.run.source.labels
        known = (
            self.scene.hypothesis.labels[: self.scene.position + 1]
            if self.scene.concealed
            else self.scene.hypothesis.labels
        )
        return (*known, *["?"] * self.get("keys").shape[1])[: self.get("keys").shape[1]]

    def token(self) -> Explanation:
        if self.encoding:
            labels = self.scene.run.source.labels
            sentence = tr("All {count} tokens go in together, and each takes the same steps. We follow “{token}”.")
            sentence = sentence.format(count=len(labels), token=labels[self.at])
            formula = f"“{labels[self.at]}” → id {self.id}"
            tokens, entry = labels[: self.at + 1], (self.scene.run.checkpoint.source_vocabulary, self.id)
            return Explanation(tr("The token that is read"), formula, "(1)", sentence, tokens=tokens, entry=entry)
        scene, sentence = self.scene, tr("Only “{token}” goes in. The cache stands in for the tokens before it.")
        if not scene.run.cached:
            sentence = tr("With no cache, all {count} tokens go in again. We follow the newest, “{token}”.")
        elif scene.index == 0 and scene.position:
            sentence = tr(
                "The prompt's {count} tokens go in together, and fill the cache. We follow the last, “{token}”."
            )
        elif scene.index == 0:
            sentence = tr("Nothing has been written yet, so the decoder begins by reading “{token}”.")
        sentence = sentence.format(token=scene.read, count=scene.position + 1)
        formula = f"“{scene.read}” → id {scene.step.token}"
        tokens, entry = scene.hypothesis.labels[: scene.position + 1], (scene.run.checkpoint.vocabulary, self.id)
        return Explanation(tr("The token that is read"), formula, "(1)", sentence, tokens=tokens, entry=entry)

    def embedding(self) -> Explanation:
        formula = f"x = E[{self.id}]" + (f" · √{self.d}" if self.config.scale_embedding else "")
        sentence = tr("The id picks one row of a learned table. From here on, the token is these {d} numbers.")
        rows = (self.encoding and self.config.source_vocabulary) or self.config.vocabulary
        shapes = f"({rows}, {self.d}) → (1, {self.d})"
        return Explanation(
            tr("Embedding"), formula, shapes, sentence.format(d=self.d), [Panel("x", self.get("embedding"))]
        )

    def position(self) -> Explanation:
        p = self.at
        sentence = tr("Attention can't tell order by itself, so a vector that stands for position {p} is added.")
        total = self.get("positioned")
        panels = [
            Panel("x", self.get("embedding")),
            Panel(f"P[{p}]", self.get("positions")),
            Panel(f"x + P[{p}]", total),
        ]
        return Explanation(tr("Add the position"), f"x + P[{p}]", self._sum_shapes(), sentence.format(p=p), panels)

    def norm(self) -> Explanation:
        if self.part == "input":
            before, after = self.get("positioned"), self.get("stream")
        elif self.config.norm_first:
            before, after = self.stream_before(), self.get("stream" if self.part == "output" else "input")
        else:
            before, after = self.get("sum"), self.get("stream")
        formula = self._norm_of("x")
        sentence = tr("The vector is brought to a standard size, then each entry is scaled by a learned amount.")
        shapes = f"(1, {self.d}) → (1, {self.d})"
        return Explanation(tr("Norm"), formula, shapes, sentence, [Panel("x", before), Panel("norm(x)", after)])

    def project(self) -> Explanation:
        shapes = f"(1, {self.d}) · ({self.d}, {self.dk}) = (1, {self.dk})"
        panels = [Panel("x", self.get("input"))]
        normed_next = self.has("unnormed_queries")
        if self.has("unrotated_queries") and not normed_next:
            panels.append(Panel(tr("q before its rotation"), self.of_head("unrotated_queries")))
        panels.append(Panel("q", self.of_head("unnormed_queries" if normed_next else "queries")))
        if self.crossing:
            formula = f"q = x W{sub('Q')}{{b}}    K = M W{sub('K')}{{b}}    V = M W{sub('V')}{{b}}"
            sentence = tr(
                "The query comes from the decoder. Keys and values come from M, the encoder's last layer, and were "
                "computed once."
            )
            if self.scene.run.settings.mistake in ENCODER_MISTAKES:
                sentence = tr(
                    "The query comes from the decoder. M should be the encoder's last layer, but it has been miswired."
                )
            panels += [Panel(name, self.of_head(key), self.keys) for name, key in [("K", "keys"), ("V", "values")]]
        else:
            formula = f"q = x W{sub('Q')}{{b}}    k = x W{sub('K')}{{b}}    v = x W{sub('V')}{{b}}"
            sentence = tr(
                "The token makes a query (what it looks for), a key (what it is found by) and a value (what it hands "
                "over)."
            )
            key = self.get("unnormed_keys")[self.shared] if normed_next else self.of_head("keys")[self.at]
            panels += [Panel("k", key), Panel("v", self.of_head("values")[self.at])]
            if self.has("unrotated_queries") and not normed_next:
                sentence += " " + tr("The query and key are then rotated by their position.")
        return Explanation(
            tr("Query, keys and values"),
            formula.format(b=(" + b" if self.config.bias else "")),
            shapes,
            sentence,
            panels,
        )

    def head_norm(self) -> Explanation:
        sentence = tr("Each head's query and key are brought to a standard size, so that no score can grow very large.")
        panels = [
            Panel("q", self.of_head("unnormed_queries")),
            Panel("norm(q)", self.of_head(self._last("unrotated_queries", "queries"))),
        ]
        key = self.of_head("keys")[self.at]
        if self.has("unrotated_queries"):
            sentence += " " + tr("The query and key are then rotated by their position.")
            panels += [Panel(tr("norm(q), rotated"), self.of_head("queries")), Panel(tr("norm(k), rotated"), key)]
        else:
            panels.append(Panel("norm(k)", key))
        shapes = f"(1, {self.dk}) → (1, {self.dk})"
        return Explanation(tr("Norm the query and key"), self._norm_of("q"), shapes, sentence, panels)

    def scores(self) -> Explanation:
        n = len(self.keys)
        formula = (
            "q Kᵀ"
            + (f" / √{self.dk}" if self.has("scaled") and self.scene.run.settings.mistake != "no-scale" else "")
            + (" + B" if self.has("biased") else "")
        )
        panels = [Panel("q", self.of_head("queries")), Panel("K", self.of_head("keys"), self.keys)]
        panels.append(Panel(formula, self.of_head(self._last("biased", "scaled", "scores")), self.keys))
        sentence = tr("One dot product for each key says how well it matches the query.")
        if self.has("biased"):
            sentence += " " + tr("B adds a learned number for each key's distance.")
        return Explanation(tr("Scores"), formula, f"(1, {self.dk}) · ({self.dk}, {n}) = (1, {n})", sentence, panels)

    def softmax(self) -> Explanation:
        n, sentence = len(self.keys), tr("Softmax turns the scores into weights that are positive and sum to 1.")
        if self.kind != "self":
            sentence += " " + tr("There is no causal mask: the whole source may be seen.")
        elif hidden := self._hidden_past():
            sentence += " " + hidden
        elif n == self.scene.position + 1:
            sentence += " " + tr("The newest token has no future, so the mask hides nothing from it.")
        panels = [
            Panel(tr("scores"), self.of_head(self._last("masked", "biased", "scaled", "scores")), self.keys),
            Panel("w", self.of_head("weights"), self.keys, self.kind),
        ]
        formula = "w = softmax(scores)" if self.kind != "self" else "w = softmax(scores + mask)"
        return Explanation(tr("Weights"), formula, f"(1, {n}) → (1, {n})", sentence, panels)

    def mix(self) -> Explanation:
        n = len(self.keys)
        panels = [
            Panel("w", self.of_head("weights"), self.keys, self.kind),
            Panel("V", self.of_head("values"), self.keys),
        ]
        sentence = tr("The head's output is the average of the values, each counted by its weight.")
        shapes = f"(1, {n}) · ({n}, {self.dk}) = (1, {self.dk})"
        return Explanation(
            tr("Weighted values"), "h = w V", shapes, sentence, [*panels, Panel("h", self.of_head("heads"))]
        )

    def join(self) -> Explanation:
        heads, wide = self.config.heads, self.config.heads * self.dk
        sentence = tr(
            "All {heads} heads did the same with their own weights. Their outputs are joined and mixed by one matrix."
        )
        panels = [
            Panel("h", self.get("heads"), tuple(f"H{head}" for head in range(heads))),
            Panel("y", self.get("output")),
        ]
        shapes = f"(1, {wide}) · ({wide}, {self.d}) = (1, {self.d})"
        return Explanation(
            tr("Join the heads"),
            f"y = [h₀, h₁, …] W{sub('O')}" + (" + b" if self.join_bias else ""),
            shapes,
            sentence.format(heads=heads),
            panels,
        )

    def add(self) -> Explanation:
        sentence = tr("The result is added to what was already there, so each part only has to contribute a change.")
        panels = [Panel("x", self.stream_before()), Panel("y", self.get("output")), Panel("x + y", self.get("sum"))]
        return Explanation(tr("Add"), "x + y", self._sum_shapes(), sentence, panels)

    def up(self) -> Explanation:
        wide, panels = self.config.feed_forward, [Panel("x", self.get("input")), Panel("u", self.get("up"))]
        panels += [Panel("g", self.get("gated"))] if self.has("gated") else []
        formula = (
            "u = x W₁" + (" + b" if self.feed_forward_bias else "") + ("     g = x W₃" if self.has("gated") else "")
        )
        sentence = tr("The feed-forward part works on this token alone. First it widens the vector.")
        return Explanation(tr("Widen"), formula, f"(1, {self.d}) · ({self.d}, {wide}) = (1, {wide})", sentence, panels)

    def activation(self) -> Explanation:
        name = {"relu": "ReLU", "silu": "SiLU"}.get(self.config.activation, "GELU")
        wide, gate = self.config.feed_forward, [Panel("g", self.get("gated"))] if self.has("gated") else []
        sentence = (
            tr("Negative entries become 0.") if name == "ReLU" else tr("Negative entries are squeezed towards 0.")
        )
        sentence += " " + tr("Without such a bend, the two matrices would amount to one.")
        panels = [Panel("u", self.get("up")), *gate, Panel("a", self.get("activated"))]
        return Explanation(
            tr("Activation"),
            f"a = {name}(u)" + (" ⊙ g" if gate else ""),
            f"(1, {wide}) → (1, {wide})",
            sentence,
            panels,
        )

    def down(self) -> Explanation:
        wide, panels = self.config.feed_forward, [Panel("a", self.get("activated")), Panel("y", self.get("output"))]
        shapes, formula = (
            f"(1, {wide}) · ({wide}, {self.d}) = (1, {self.d})",
            "y = a W₂" + (" + b" if self.feed_forward_bias else ""),
        )
        return Explanation(
            tr("Narrow again"), formula, shapes, tr("A second matrix brings it back to the model's width."), panels
        )

    def memory(self) -> Explanation:
        sentence = tr("This is the token's row of M. Each decoder layer makes a key and a value from it, once.")
        return Explanation(
            tr("To the decoder"), f"M[{self.at}] = x", f"(1, {self.d})", sentence, [Panel("x", self.get("stream"))]
        )

    def logits(self) -> Explanation:
        size = self.config.vocabulary
        formula = (
            "z = x"
            + (f" / √{self.d} ·" if self.config.scale_output else "")
            + (" Eᵀ" if self.config.tied_output else f" W{sub('out')}")
            + (" + b" if self.config.output_bias else "")
        )
        sentence = tr("One dot product for each of the {size} tokens gives it a score, its logit.").format(
            size=f"{size:,}"
        )
        panels = [Panel("x", self.get("stream")), Panel("z", self.get("logits")), *self._top("logits", None)]
        return Explanation(
            tr("To the vocabulary"), formula, f"(1, {self.d}) · ({self.d}, {size}) = (1, {size})", sentence, panels
        )

    def probabilities(self) -> Explanation:
        size, panels = self.config.vocabulary, [*self._top("logits", None), *self._top("probabilities", "predict")]
        sentence = tr("Softmax turns the logits into probabilities that sum to 1. This is all that the model gives.")
        return Explanation(tr("Softmax"), "p = exp(z) / Σ exp(z)", f"(1, {size}) → (1, {size})", sentence, panels)

    def choice(self) -> Explanation:
        formula = f"p → “{self.scene.predicted}”"
        shapes, panels = f"(1, {self.config.vocabulary}) → (1)", self._top("probabilities", "predict")
        return Explanation(tr("Choose a token"), formula, shapes, wording.account(self.scene), panels)

    def feed_back(self) -> Explanation:
        scene, sentence = (
            self.scene,
            tr("“{token}” is what the decoder reads in the next step. That is all that “autoregressive” means."),
        )
        if scene.choice.fate is not Fate.KEPT and not scene.concealed:
            sentence = tr("The hypothesis ends with “{token}”, which is not fed back.")
        tokens = (*scene.hypothesis.labels[: scene.position + 1], scene.predicted)
        formula = f"“{scene.predicted}” → " + tr("the next input")
        entry = None if scene.concealed else (scene.run.checkpoint.vocabulary, scene.choice.token)
        sentence = sentence.format(token=scene.predicted)
        return Explanation(tr("Feed it back"), formula, "(1)", sentence, tokens=tokens, entry=entry)

    def _norm_of(self, x: str) -> str:
        if self.config.norm == "rms":
            return f"{x} / √mean({x}²) · γ"
        return f"({x} − mean({x})) / std({x}) · γ" + (" + β" if self.config.bias else "")

    def _hidden_past(self) -> str:
        """What the mask keeps from the newest token, if anything."""
        hidden = int(np.isneginf(self.of_head("masked")[: self.at]).sum()) if self.has("masked") else 0
        if not hidden:
            return ""
        if (window := self.config.window) and hidden == self.at + 1 - window:
            return tr("This model sees only the last {window} tokens, so the mask hides the rest.").format(
                window=window
            )
        return tr("The mask hides the tokens that have left the cache.")

    def _top(self, name: str, tone: str | None) -> list[Panel]:
        if self.scene.concealed:
            return []
        ids = self.scene.step.record.top_ids[:8]
        title = tr("the largest entries of {vector}").format(vector="z" if name == "logits" else "p")
        return [Panel(title, self.get(name)[ids], tuple(self.scene.run.label(token) for token in ids.tolist()), tone)]

    def _last(self, *names: str) -> str:
        return next(name for name in names if self.has(name))

    def _sum_shapes(self) -> str:
        return f"(1, {self.d}) + (1, {self.d}) = (1, {self.d})"
