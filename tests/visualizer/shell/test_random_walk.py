"""A seeded random walk over the real window. After every action, what is drawn equals a fresh computation.

ATTNSCOPE_WALK=20000 pytest tests/visualizer/shell/test_random_walk.py   is the long walk, which also takes in other
people's models. ATTNSCOPE_SEED changes its course.
"""

import os
import random
from collections import deque
from pathlib import Path

import numpy as np
import torch
from PySide6.QtCore import QEvent, QSize

from attnscope.model import AttnscopeError, load
from attnscope.model.analysis.hypothesis.hypothesis import Hypothesis
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.checkpoint.settings import MISTAKES
from attnscope.model.decoding.passes import attention_at, log_probabilities_at
from attnscope.model.export.read_run import read_run
from attnscope.visualizer.control.run_controller import RunState
from attnscope.visualizer.pages.registry import PAGES
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.intents import ToggleHead, ToggleHidden
from attnscope.visualizer.views.decode.heatmap import HeatmapView
from attnscope.visualizer.views.registry import VIEWS
from attnscope.visualizer.views.table import TableView
from attnscope.visualizer.views.view import View

CHECKPOINTS = [
    "en-de",
    "zh-en",
    "dates",
    "dates",
    "dates@100",
    "dates@0",
    "textbook",
    "textbook:positions=relative,gated=true",
    "no/such/folder",
]
TEXTS = [
    *("3 March 2021", "The cat sat", "我爱你", "a", "", "  ", "🙂👍🏽", "שלום עולם", "two\nlines\x07", "x" * 70),
    *("</s> <s> ⟨end⟩", "<b>&amp;</b> =1+1", "no " * 2000, "Tom and Mary don't want to go to the zoo today."),
]
OPTIONS = {
    "strategy": ["greedy", "beam", "sample"],
    "beams": [1, 2, 5, 0],
    "temperature": [0.5, 2.0],
    "top_k": [0, 3],
    "top_p": [0.5, 1.0],
    "min_p": [0.0, 0.2],
    "repetition_penalty": [1.0, 1.5],
    "cache_window": [0, 0, 2],
    "cache_sinks": [0, 1],
    "evict": [(), (), (0, 3)],
    "seed": [0, 1],
    "chat": [False, False, True],
    "max_steps": [1, 6, 20],
    "min_steps": [0, 0, 4],
    "no_repeat_ngram": [0, 2],
    "no_cache": [False, True],
    "target": [None, None, "2021-03-03", "Die Katze"],
    "mistake": [None, None, None, *MISTAKES],
}
KEYS = "Right Right Right Left Home End Up Down PageDown PageDown PageUp Escape ] [ } g".split()  # noqa: SIM905


def other_peoples_models(folder):
    """As (checkpoint, weights): hosted ones, the engine's newer families, a Trainer's LoRAs, an adapter's epochs."""
    import peft
    from architectures import tiny_model
    from parity import write_tokenizer

    kinds = ["gemma2", "pegasus", "lfm2", "mistral", "qwen3"]
    for kind in kinds:
        (model := tiny_model(kind, num_hidden_layers=2)).save_pretrained(folder / kind)
        write_tokenizer(folder / kind, wraps=model.config.is_encoder_decoder)
    for kind in ("gemma2", "qwen3"):
        (folder / kind / "chat_template.jinja").write_text("<s>the {{ messages[0].content }}</s><s>a")
    model.name_or_path = str(folder / kind)
    lora, adapter = peft.get_peft_model(model, peft.LoraConfig()), Path(__file__).parents[3] / "examples/nn_transformer"
    module = load(adapter / "adapter.py").model.module
    (folder / "epochs").mkdir()
    for step in (1, 2, 10):
        for weight in [*module.parameters(), *(each for each in lora.parameters() if each.requires_grad)]:
            weight.data += 0.05 * torch.randn_like(weight)
        lora.save_pretrained(folder / "out" / f"checkpoint-{step}")
        torch.save(module.state_dict(), folder / "epochs" / f"epoch_{step}.pt")
    return [
        *((str(folder / name), None) for name in [*kinds, "out"]),
        (str(adapter / "adapter.py"), str(folder / "epochs")),
    ]


class Walker:
    def __init__(self, user, generator, folder):
        self.user, self.session, self.window, self.random, self.folder = (
            user,
            user.session,
            user.window,
            generator,
            folder,
        )
        self.checkpoints = [(name, None) for name in CHECKPOINTS]

    def key(self):
        key = self.random.choice(KEYS)
        self.user.press(key)
        return key

    def scrub(self):
        self.window.transport.scrubber.setValue(self.random.randrange(20))

    def text(self):
        self.user.type(self.window.header.sentence, text := self.random.choice(TEXTS))
        return text[:20]

    def option(self):
        name = self.random.choice(list(OPTIONS))
        self.session.set_options(**{name: (value := self.random.choice(OPTIONS[name]))})
        return name, value

    def checkpoint(self):
        self.session.set_checkpoint(*(chosen := self.random.choice(self.checkpoints)))
        return chosen

    def snapshot(self):
        if snapshots := self.user.scene.run.checkpoint.timeline.snapshots:
            self.session.set_snapshot(self.random.choice(snapshots).name)

    def score(self):
        (pairs := self.folder / "pairs.tsv").write_text("3 May 2021\t2021-05-03\nthe cat\tsat\n")
        self.window.work.scorer.use_file(pairs, self.window.work.scorer.score)

    def in_mid_decode(self):
        done = [self.random.choice([self.option, self.checkpoint, self.undo, self.branch])() for _ in range(3)]
        self.user.app.processEvents()
        return done, self.random.choice(
            [self.option, lambda: self.session.feed.move(navigation.to_end), self.session.reload, self.cancel]
        )()

    def cancel(self):
        self.session.cancel()

    def branch(self):
        self.user.take(int(self.random.choice(self.user.scene.step.record.top_ids[:30])))

    def what_if(self):
        self.random.choice(
            [
                lambda: self.session.feed.asked.emit(
                    ToggleHead(Head(self.random.choice(["self", "cross", "encoder"]), 1, self.random.choice([0, None])))
                ),
                lambda: self.session.feed.asked.emit(ToggleHidden(self.random.randrange(3))),
                self.window.what_if.undo.click,
            ]
        )()

    def head(self):
        kind = self.random.choice(list(self.user.scene.heads))
        last = self.user.scene.run.checkpoint.traits.heads[kind][0] - 1
        self.session.feed.move(
            navigation.with_head, Head(kind, self.random.choice([0, last, None]), self.random.choice([1, 3, None]))
        )

    def display(self):
        name = self.random.choice(["merge_words", "hide_special", "stretch", "fold_template"])
        self.session.feed.set_display(**{name: self.random.random() < 0.3}, top_k=self.random.choice([3, 6, 100]))
        self.session.feed.set_display(
            attention=self.random.choice(["self", "cross"]),
            operation=self.random.randrange(90),
            method=self.random.choice(["occlusion", "gradient", "flow"]),
        )

    def view(self):
        name = self.random.choice([*VIEWS, *[page for page in PAGES if page != "heads"], "decode", "decode"])
        self.window.show_view(name)
        return name

    def click(self):
        views = [
            view
            for view in self.user.surface.findChildren(View)
            if view.isVisible() and view.title() not in ("Lessons", "课程")
        ]
        view = self.random.choice(views) if views else None
        if isinstance(view, TableView) and view.grid.isVisible() and view.grid.cells.rowCount():
            self.user.click_header(view, 0) if self.random.random() < 0.3 else self.user.click_row(view, view.first_row)
        elif view and (spots := [spot for spot in view.spots if spot.click or spot.closer]):
            self.user.click(view, self.random.choice(spots).rect)

    def zoom(self):
        for view in self.window.views_in_sight():
            if view.zoom:
                view.zoom(self.random.choice([0.5, 2, 3]))

    def undo(self):
        self.random.choice([self.session.undo, self.session.undo, self.session.redo])()

    def dress(self):
        self.random.choice(
            [
                lambda: self.window.set_theme(self.random.choice(["light", "dark"])),
                lambda: self.window.set_language(self.random.choice(["en", "zh_CN"])),
                lambda: self.window.resize(self.random.randrange(1000, 2000), self.random.randrange(640, 1100)),
            ]
        )()

    def present(self):
        if self.window.presentation:
            self.user.press(self.random.choice("1234567890+-"))
        elif self.random.random() < 0.3:
            self.window.present()

    def export(self):
        if views := self.window.views_in_sight():
            path = self.folder / ("figure" + self.random.choice([".png", ".svg", ".pdf", ".csv", ".npz"]))
            self.window.exports.export(self.random.choice(views), path, QSize(500, 400))
            if self.random.random() < 0.3:
                self.window.work.outbox.cancel()
            return path.suffix
        return None

    def save_and_open(self):
        self.window.documents.save_run(path := self.folder / "run.attnrun")
        self.user.settle()
        self.window.documents.open_run(path)

    def cancel_in_mid_step(self):
        """A long run is on screen, and a thread is inside one of its steps when the next request is cancelled."""
        with self.user.slow_steps() as gate:
            self.session.set_options(min_steps=12, max_steps=20, target=None, seed=self.random.randrange(2, 10**6))
            self.user.until(lambda: not self.session.runs.awaiting)
            self.random.choice([self.branch, lambda: None])()
            gate.hold()
            self.random.choice([self.option, self.undo, self.checkpoint])()
            self.cancel()

    def close_in_mid_save(self):
        saved, figure = self.folder / "closing.attnrun", self.folder / "closing.pdf"
        for path in (saved, figure):
            path.unlink(missing_ok=True)
        self.branch()
        labels = self.user.scene.hypothesis.labels
        self.window.documents.save_run(saved)
        self.window.exports.export(self.window, figure, QSize(500, 400))
        self.window.close()
        self.user.until(self.window.isHidden)
        opened = read_run(saved)
        assert (Hypothesis(opened.run, opened.tip).labels, figure.exists()) == (labels, True)
        self.window.show()

    def change_language_in_mid_work(self):
        def train():
            self.window.work.training.change(steps=3)
            self.window.work.training.start()

        work = self.random.choice(
            [self.option, self.branch, self.export, train, lambda: self.window.show_page("heads")]
        )
        work()
        self.user.app.processEvents()
        self.window.show_page(self.random.choice(["decode", "train", "compare"]))
        self.window.set_language(self.random.choice(["en", "zh_CN"]))
        self.user.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.user.app.processEvents()
        if self.user.scene.run.checkpoint.name != "dates":  # a larger model's survey takes long
            self.window.work.inspection.cancel()

    def inspect(self):
        self.window.show_page("heads")
        self.user.app.processEvents()
        self.window.page.inspection.cancel()
        self.window.show_page("decode")


WEIGHTS = {
    "key": 30, "view": 12, "option": 8, "click": 8, "text": 4, "branch": 4, "head": 4, "display": 4, "what_if": 3,
    "scrub": 3, "undo": 3, "present": 3, "checkpoint": 2, "in_mid_decode": 2, "zoom": 2, "dress": 1.5, "export": 1.5,
    "save_and_open": 0.7, "inspect": 0.3, "cancel_in_mid_step": 1.5, "close_in_mid_save": 1.2,
    "change_language_in_mid_work": 1.5, "snapshot": 1.5, "score": 0.5,
}  # fmt: skip


def check(user):
    scene, session = user.scene, user.session
    run = scene.run
    assert session.runs.request == session.runs.shown
    assert run.typed == session.runs.shown.text
    assert run.settings.strategy == session.runs.shown.options.get("strategy", "greedy")
    assert session.runs.state in (RunState.DONE, RunState.FAILED)
    assert run.done and not scene.hypothesis.growing
    assert "…" not in user.window.transport.count.words
    fresh = log_probabilities_at(run, scene.step)
    record = scene.step.record
    np.testing.assert_allclose(np.exp(record.top_log_probabilities), np.exp(fresh[record.top_ids]), atol=1e-3)

    views = [view for view in user.surface.findChildren(View) if view.isVisible() and view.feed is session.feed]
    plain = not (scene.display.merge_words or scene.display.hide_special or scene.display.fold_template)
    maps = [view for view in views if isinstance(view, HeatmapView) and view.placed]
    attention = attention_at(run, scene.step) if maps and plain else {}
    for view in maps if plain else ():
        shown = view.placed.map
        expected = scene.heads[view.kind].pick(attention[view.kind])
        expected = expected if view.kind == "encoder" else expected[: scene.position + 1]
        assert shown.head == scene.heads[view.kind]
        keys = min(expected.shape[1], shown.values.shape[1])
        np.testing.assert_allclose(shown.values[:, :keys], expected[:, :keys], atol=1e-3)
        assert not expected[:, keys:].any()
        assert not shown.values[shown.masked].any()
    for view in maps:
        if view.kind == "self" and run.causal and not scene.display.hide_special:
            assert not np.triu(view.placed.map.values, 1).any()
    for view in views:  # a view that missed its repaint would draw something else now
        stale, pending = list(view.texts), view.pending
        view.repaint()
        assert view.texts == stale, view.title()
        assert pending not in ("Computing…", "计算中…")


def test_random_walk(user, tmp_path):
    generator = random.Random(int(os.environ.get("ATTNSCOPE_SEED", 0)))
    walker, recent = Walker(user, generator, tmp_path), deque(maxlen=8)
    if "ATTNSCOPE_WALK" in os.environ:
        walker.checkpoints += other_peoples_models(tmp_path)
    user.open("dates", max_steps=20)
    for count in range(int(os.environ.get("ATTNSCOPE_WALK", 300))):
        (name,) = generator.choices(list(WEIGHTS), list(WEIGHTS.values()))
        recent.append([count, name])
        try:
            recent[-1].append(getattr(walker, name)())
            user.settle()
            user.window.notice.dismiss()
            user.until(lambda: user.session.feed.motion == 1)
            user.settle()
            check(user)
            for error in user.errors:
                if not isinstance(error, AttnscopeError):
                    raise error
            user.errors.clear()
        except BaseException as error:
            error.add_note(f"after {list(recent)}\nwith {user.session.runs.shown}")
            raise
