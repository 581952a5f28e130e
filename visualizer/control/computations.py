"""What views need beyond the recorded rows. Each gives its value, or raises NotReady while the worker is at it."""

import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...model.analysis.hypothesis.effect import Effect, effect_of
from ...model.analysis.hypothesis.heatmaps import Heatmap, heatmap
from ...model.analysis.hypothesis.maps import Head, reach
from ...model.analysis.hypothesis.spread import Outcome, sampling, spread_of
from ...model.analysis.inside.arithmetic import Arithmetic, arithmetic
from ...model.analysis.inside.filtering import Filtered, filtering
from ...model.analysis.inside.forcing import Forcing, force
from ...model.analysis.inside.inputs import Inputs, inputs_of
from ...model.analysis.inside.lens import Lens, lens
from ...model.analysis.inside.padded_batch import PaddedBatch, padded_batch
from ...model.analysis.inside.trace import Key, trace
from ...model.analysis.inside.whole_model import StrongWeight, encoder_links
from ...model.analysis.inside.work import Work, cached_matrices, measure_work
from ...model.analysis.why.evidence import Evidence, evidence_for
from ...model.analysis.why.parts import Parts, parts_of
from ...model.analysis.why.shown import evidence_map, shares_over, steps_only
from ...model.decoding.passes import encoder_maps, whole_maps
from ...model.decoding.run import Bools, Floats, Run, Step
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.transformer.tap import Kind
from ..state.readiness import NotReady, require_kind, require_revealed, whole_output
from ..state.scene import Scene
from ..state.selection import (
    attention_shown,
    cell_shown,
    evidence_head,
    second_source,
    versus_of,
    walked_position,
    walks_encoder,
)
from .answers import LASTING, Answers
from .worker import Priority

SHORT = 70  # tokens, of a source and its output together


class Computations:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    def rows(self, scene: Scene, kind: Kind) -> Sequence[Floats]:
        """Every head's rows so far, each (layers, heads, keys)."""
        passed = self._passed(scene, kind)
        return scene.hypothesis.rows(kind)[: scene.position + 1] if passed is None else passed.rows

    def heatmap(self, scene: Scene, head: Head) -> Heatmap:
        passed, display = self._passed(scene, head.kind), scene.display
        matrix = scene.hypothesis.matrix(head) if passed is None else head.pick(passed.maps)
        mask = passed.encoder_mask if passed else None
        options = {name: getattr(display, name) for name in ("merge_words", "hide_special", "fold_template")}
        return heatmap(scene.hypothesis, scene.index, head, matrix, mask, concealed=scene.concealed, **options)

    def trace(self, scene: Scene) -> dict[Key, Floats]:
        if not walks_encoder(scene):
            return self._answers.fetch_for_step(scene, "trace", None, trace)
        position, first = walked_position(scene), scene.hypothesis.path[0].step
        return self._answers.fetch("encoder trace", position, partial(trace, scene.run, first, position), 4)

    def inputs(self, scene: Scene) -> Inputs:
        return self._answers.fetch("inputs", None, partial(inputs_of, scene.run))

    def encoder_links(self, scene: Scene) -> list[list[StrongWeight]]:
        require_kind(scene, "encoder")
        stored = "encoder" in scene.run.stored_maps.get(None, {})
        return self._answers.fetch("links", None, partial(encoder_links, scene.run), weightless=stored)

    def arithmetic(self, scene: Scene) -> Arithmetic:
        head = attention_shown(scene)
        compute = partial(arithmetic, kind=head.kind, layer=head.layer or 0, head=head.head or 0)
        return self._answers.fetch_for_step(scene, "arithmetic", head, compute)

    def lens(self, scene: Scene) -> Lens:
        require_revealed(scene)
        path = scene.hypothesis.path
        return self._answers.fetch_for_step(
            scene, "lens", path[-1], lambda run, step: lens(run, step, path[step.number - 1].token)
        )

    def forcing(self, scene: Scene) -> Forcing:
        return self._answers.fetch("forcing", scene.hypothesis.tip, partial(force, scene.run, whole_output(scene)))

    def padded_batch(self, scene: Scene) -> PaddedBatch:
        pair = second_source(scene), scene.display.second_pair[1]
        compute = partial(padded_batch, scene.run, whole_output(scene), *pair)
        return self._answers.fetch("batch", (scene.hypothesis.tip, pair), compute)

    def work(self, scene: Scene) -> Work:
        compute = partial(measure_work, scene.run, whole_output(scene))
        return self._answers.fetch("work", scene.hypothesis.tip, compute, slow=True)

    def cached_matrices(self, scene: Scene) -> Floats:
        """For the whole hypothesis, unless later steps change the earlier rows."""
        head = attention_shown(scene)
        return self._cached(scene, head.kind, head.layer or 0)

    def cache_cell(self, scene: Scene) -> Floats:
        """The opened cell's keys and values: (2, key-value heads, d_k)."""
        (kind, layer, position), traits = cell_shown(scene), scene.run.checkpoint.traits
        groups = traits.key_value_heads if traits.engine or kind == "self" else traits.heads[kind][1]
        return self._cached(scene, kind, layer)[:, position].reshape(2, groups, -1)

    def _cached(self, scene: Scene, kind: Kind, layer: int) -> Floats:
        path = scene.hypothesis.path if scene.run.causal else scene.hypothesis.path[: scene.index + 1]
        return self._answers.fetch(
            "matrices", (path[-1], kind, layer), partial(cached_matrices, scene.run, path, kind, layer), 4
        )

    def filtering(self, scene: Scene) -> list[Filtered]:
        return self._answers.fetch_for_step(scene, "filtering", None, filtering)

    def spread(self, scene: Scene) -> list[Outcome]:
        run = scene.run
        key = weakref.ref(run.checkpoint), run.typed, sampling(run.settings)
        return self._answers.fetch_long(LASTING, key, partial(spread_of, run), 1, Priority.GROWING)

    def effect(self, scene: Scene) -> Effect:
        whole_output(scene)
        tip = scene.hypothesis.tip
        return self._answers.fetch("effect", tip, partial(effect_of, scene.run, tip), slow=True)

    def evidence(self, scene: Scene) -> Evidence:
        """For the selected step. A short sentence's others follow unasked, so that a key press finds them ready."""
        require_revealed(scene)
        hypothesis, method, versus = scene.hypothesis, scene.display.method, versus_of(scene)
        if steps := self._answers.peek("all evidence", (hypothesis.tip, method)):
            if versus is None:
                return steps[scene.index]
            if versus in steps[scene.index].rivals:
                return steps[scene.index].against(versus)
        job = partial(evidence_for, scene.run, [scene.choice], method, versus)
        (found,) = self._answers.fetch_long("evidence", (scene.choice, method, versus), job, 8, Priority.DECODING)
        self.prepare_evidence(scene)
        return found

    def prepare_evidence(self, scene: Scene) -> None:
        if len(scene.run.source.ids) + len(scene.hypothesis) <= SHORT:
            with suppress(AttnscopeError):
                self.all_evidence(scene)

    def all_evidence(self, scene: Scene) -> list[Evidence]:
        hypothesis, method = scene.hypothesis, scene.display.method
        if hypothesis.growing:
            raise NotReady(tr("Decoding…"))
        job = partial(evidence_for, scene.run, hypothesis.path, method)
        return self._answers.fetch_long("all evidence", (hypothesis.tip, method), job, 4, Priority.GROWING)

    def evidence_maps(self, scene: Scene) -> tuple[Heatmap, float, Heatmap]:
        """The steps' shares so far, the largest of them, and the attention on the same tokens."""
        require_revealed(scene)
        head, steps = evidence_head(scene), self.all_evidence(scene)[: scene.index + 1]
        if versus_of(scene) is not None:
            steps[-1] = self.evidence(scene)
        shown = evidence_map(scene.hypothesis, scene.index, head, shares_over(scene.hypothesis, steps, head))
        plain = replace(
            scene, display=replace(scene.display, merge_words=False, hide_special=False, fold_template=False)
        )
        return shown, reach(shown.values) or 1.0, steps_only(self.heatmap(plain, head))

    def parts(self, scene: Scene) -> Parts:
        require_revealed(scene)
        run, path, versus = scene.run, scene.hypothesis.path, versus_of(scene)
        if versus is not None:
            return self._answers.fetch(
                "contrast", (scene.choice, versus), partial(parts_of, run, [scene.choice], versus)
            )[0]
        return self._answers.fetch_for_step(
            scene, "parts", path[-1], lambda run, step: parts_of(run, [path[step.number - 1]])[0]
        )

    def _passed(self, scene: Scene, kind: Kind) -> _Passed | None:
        """Where recorded rows can't give the attention."""
        run = scene.run
        require_kind(scene, kind)
        if kind != "encoder" and not run.needs_pass(scene.step):
            return None
        stored = run.stored_maps.get(None if kind == "encoder" else scene.step, {}).get(kind)
        if stored is not None and not (kind == "encoder" and run.checkpoint.has_weights):  # its mask isn't stored
            return _with_rows(stored)
        if kind == "encoder":
            first = scene.hypothesis.path[0].step
            return self._answers.fetch("encoder", None, lambda: _with_rows(*encoder_maps(run, first)))
        return self._answers.fetch_for_step(scene, "pass", None, _decoder_rows)[kind]


class _Passed(NamedTuple):
    maps: Floats  # (L, H, queries, keys)
    rows: list[Floats]
    encoder_mask: Bools | None


def _decoder_rows(run: Run, step: Step) -> dict[str, _Passed]:
    return {kind: _with_rows(maps) for kind, maps in whole_maps(run, step, ["self", "cross"]).items()}


def _with_rows(maps: Floats, encoder_mask: Bools | None = None) -> _Passed:
    return _Passed(maps, list(maps.transpose(2, 0, 1, 3)), encoder_mask)
