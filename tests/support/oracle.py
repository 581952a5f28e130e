"""A bundled checkpoint computed again in numpy, from its files, with none of the program's code."""

import json
import math
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

CHECKPOINTS = Path(__file__).parents[2] / "checkpoints"
START, END = 1, 2


def softmax(x):
    raised = np.exp(x - x.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


class Oracle:
    def __init__(self, name, file="model.safetensors"):
        self.stored = json.loads((CHECKPOINTS / name / "config.json").read_text(encoding="utf-8"))
        self.config = self.stored["architecture"]
        self.weights = {key: each.astype(np.float64) for key, each in load_file(CHECKPOINTS / name / file).items()}

    def run(self, source, output, off=None, blank=None, given=None):
        """Every value of one pass, by (part, layer, name).

        `off` is a (part, layer, head) to switch off, or to set to `given`. `blank` is a (stack, position) to read as 0.
        """
        assert self.config["norm_first"] and self.config["positions"] == "sinusoidal"
        self.seen, self.off, self.blank, self.given = {}, off, blank, 0 if given is None else given
        memory = self._stack("encoder", source, None)
        self.seen["encoder"] = self.seen | {"memory": memory}  # the decoder writes over some of its keys
        self.seen["probabilities"] = softmax(self._stack("decoder", [START, *output[:-1]], memory) @ self._embedding.T)
        self.seen["chosen"] = self.seen["probabilities"][range(len(output)), output]
        return self.seen

    def greedy(self, source, off=None):
        output = []
        while END not in output and len(output) < 128:
            output.append(int(self.run(source, [*output, 0], off)["probabilities"][-1].argmax()))
        return output

    def lens(self, stream):
        return softmax(self._norm("decoder.norm", stream) @ self._embedding.T)

    @property
    def _embedding(self):
        return self.weights["embedding.weight"]

    def _linear(self, name, x):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, name, x):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return standard * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _stack(self, stack, ids, memory):
        width = self.config["width"]
        angles = np.arange(len(ids))[:, None] / 10_000 ** (np.arange(width) // 2 * 2 / width)
        x = self._embedding[list(ids)] * math.sqrt(width)
        x[[position for position in range(len(x)) if (stack, position) == self.blank]] = 0
        positions = np.where(np.arange(width) % 2, np.cos(angles), np.sin(angles))
        self.seen |= {("input", 0, "x"): x, ("input", 0, "positions"): positions, ("input", 0, "sum"): x + positions}
        x = x + positions
        parts = (
            {"encoder": "self_attention"} if memory is None else {"self": "self_attention", "cross": "cross_attention"}
        )
        for layer in range(self.config[f"{stack}_layers"]):
            for part, module in (parts | {"feed-forward": "feed_forward"}).items():
                at = f"{stack}.layers.{layer}.{module}"
                found = {"before": x, "x": self._norm(f"{at}.norm", x)}
                if part == "feed-forward":
                    found["u"] = self._linear(f"{at}.block.up", found["x"])
                    found["y"] = self._linear(f"{at}.block.down", np.maximum(found["u"], 0))
                else:
                    found |= self._attention(f"{at}.block", part, layer, found["x"], memory)
                x = found["sum"] = x + found["y"]
                self.seen |= {(part, layer, name): value for name, value in found.items()}
        return self._norm(f"{stack}.norm", x)

    def _attention(self, at, part, layer, x, memory):
        if part == "cross":
            projected = [self._linear(f"{at}.query", x), *np.split(self._linear(f"{at}.key_value", memory), 2, -1)]
        else:
            projected = np.split(self._linear(f"{at}.query_key_value", x), 3, -1)
        q, k, v = (each.reshape(len(each), self.config["heads"], -1).swapaxes(0, 1) for each in projected)
        scores = np.einsum("hqd,hkd->hqk", q, k)
        scaled = scores / math.sqrt(q.shape[-1])
        w = softmax(np.where(np.tri(len(x), dtype=bool), scaled, -np.inf) if part == "self" else scaled)
        h = w @ v
        if self.off and self.off[:2] == (part, layer):
            h[self.off[2]] = self.given
        y = self._linear(f"{at}.output", h.swapaxes(0, 1).reshape(len(x), -1))
        return {"q": q, "k": k, "v": v, "scores": scores, "scaled": scaled, "w": w, "h": h, "y": y}
