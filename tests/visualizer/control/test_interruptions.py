"""A run ends as done or failed however it is interrupted, and the window says what is wrong."""

import threading

import pytest
import torch
from PySide6.QtCore import QEvent, QRect
from PySide6.QtWidgets import QAbstractButton

from attnscope.model import AttnscopeError, decode
from attnscope.model.decoding.run import Fate
from attnscope.model.export.read_run import read_run
from attnscope.model.formats.huggingface import hub
from attnscope.model.training.trainer import Training
from attnscope.visualizer.control import graphics_card, open_checkpoints
from attnscope.visualizer.control.run_controller import RunState
from attnscope.visualizer.lessons.lesson import Lesson, LessonCard
from attnscope.visualizer.shell import devices
from attnscope.visualizer.state.request import Moment, Request
from attnscope.visualizer.style import fonts


def test_a_checkpoint_is_read_once(user, monkeypatch):
    names, load = [], open_checkpoints.load
    monkeypatch.setattr(open_checkpoints, "load", lambda name, *more: (names.append(name), load(name, *more))[1])
    user.open("dates")
    assert names == ["dates"]


def change_language(user):
    user.window.set_language("zh_CN")
    user.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize("strategy", ["greedy", "beam"])
def test_cancelling_in_mid_step_lets_the_run_on_screen_finish(user, en_de, tmp_path, strategy):
    options = {"strategy": strategy, "min_steps": 20, "max_steps": 20}
    with user.slow_steps() as gate:
        user.session.set_options(**options)
        user.until(lambda: user.scene.hypothesis.growing)
        gate.hold()
        user.session.set_options(strategy="sample")
        user.until(lambda: user.window.notice.kind == "waiting")
        user.window.notice.buttons()[0].click()
        user.app.processEvents()
    assert user.settle().window.transport.count.words == "Step 1 of 20 (limit)"
    assert user.scene.hypothesis.text == decode(en_de, "The cat sat.", **options).text
    user.window.documents.save_run(tmp_path / "a.attnrun")
    assert user.settle() and len(read_run(tmp_path / "a.attnrun").run.path) == 20


@pytest.mark.parametrize("strategy", ["greedy", "beam", "sample"])
def test_a_run_that_fails_says_so_and_can_be_saved(user, tmp_path, strategy):
    user.open("dates", step=-1, strategy=strategy, min_steps=128, no_repeat_ngram=1)
    steps = len(user.scene.hypothesis)
    assert user.window.transport.count.words == f"Step {steps} of {steps} (failed)"
    assert f"No token is allowed at step {steps + 1}" in user.window.notice.message.text()
    user.window.documents.save_run(tmp_path / "a.attnrun")
    assert user.settle() and read_run(tmp_path / "a.attnrun").tip.fate is Fate.FAILED
    user.session.set_options(min_steps=0)  # as the message advises
    assert user.settle().scene.hypothesis.tip.fate is Fate.FINISHED


def test_a_panic_in_a_library_does_not_end_the_worker(user):
    def panic():
        raise BaseException("panic")

    heard = []
    user.session.worker.submit("panic", panic, heard.append, heard.append)
    assert "panic" in str(user.settle() and heard[0])
    assert user.open("dates").scene.hypothesis.text == "2021-03-03"


def test_a_lesson_card_that_is_refused_says_so(user):
    user.window.player.play(Lesson(title="a", cards=(LessonCard(say="b", checkpoint="dates@7"),)))
    assert "could not be set up" in user.settle().window.lesson_bar.words.text()


def test_changing_the_language_keeps_every_pages_work_and_controls(user, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{n} a\t{n} b\n" for n in range(40)))
    win, live = user.open("dates").window, user.window.work.training
    win.show_page("compare")
    user.type(win.page.controls.sentence, "1 May 2000")
    win.show_page("train")
    win.page.use_file(tmp_path / "pairs.tsv")
    user.settle()
    live.change(mistake="no-mask", steps=12)
    win.page.start.click()
    win.show_page("heads")
    win.page.show_topic("health")
    win.show_view("lens")
    assert win.work.inspection.running and live.running
    change_language(user)
    assert user.settle().window.page.topic == "lens"
    win.show_page("train")
    assert (win.page.task.text(), win.page.steps.value(), live.finished) == ("pairs.tsv ▾", 12, True)
    assert "掩码" in win.page.mistake.text()
    win.show_page("heads")
    assert (win.page.topic, win.work.inspection.result("health").findings) == ("health", ())
    win.show_page("compare")
    assert win.page.controls.sentence.text() == "1 May 2000"
    assert win.work.comparer.compared(user.settle().scene).hypotheses[1].text == "2000-05-01"


def test_the_two_sides_of_a_comparison_download_without_cancelling_each_other(user, monkeypatch):
    gate = threading.Event()

    def fetch(name, report):
        gate.wait(60)
        raise AttnscopeError(f"no {name}")

    monkeypatch.setattr(hub, "fetch", fetch)
    user.session.set_checkpoint("some/first")
    user.window.work.comparer.choose("some/second", None)
    gate.set()
    user.until(lambda: len(user.errors) == 2)
    assert user.session.runs.request == user.session.runs.shown


def test_a_training_goes_on_after_the_gpu_has_failed(user, monkeypatch):
    advance, moved, live = Training.advance, [], user.window.work.training

    def fail_once(training):
        if training.step == 2 and user.session.checkpoints.device != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory")
        advance(training)

    monkeypatch.setattr(Training, "advance", fail_once)
    monkeypatch.setattr(Training, "move_to", lambda _, device: moved.append(device))
    monkeypatch.setattr(
        "attnscope.visualizer.control.live_training.choose_device", lambda name: torch.device("cpu", len(name))
    )
    user.session.checkpoints.device = "auto"
    live.change(steps=4)
    live.start()
    user.click(user.settle().window.notice.buttons()[0])
    assert live.finished
    assert (moved[0].index, moved[-1].index) == (len("auto"), len("cpu"))
    user.errors.clear()


def test_the_device_can_be_chosen_and_an_idle_card_is_told_of(user, monkeypatch):
    before = user.scene.run.checkpoint
    devices.set_device(user.window, "cpu")
    assert user.settle().scene.run.checkpoint is not before
    assert user.window.preferences.device == "cpu"
    monkeypatch.setattr(devices, "why_not", lambda name: "no CUDA")
    monkeypatch.setattr(graphics_card, "idle_card", lambda: "This machine has a card.")
    for tell in (lambda: devices.set_device(user.window, "cuda"), lambda: devices.tell_of_idle_card(user.window)):
        user.window.notice.dismiss()
        tell()
        assert user.settle().window.notice.isVisible()
        assert user.window.notice.message.text() == "This machine has a card."
    assert user.session.checkpoints.device == "cpu"


def test_on_mps_cancelling_starts_no_second_thread(user, monkeypatch):
    monkeypatch.setattr(user.session.worker, "abandon", pytest.fail)
    user.session.set_text("Hello")
    user.session.checkpoints.device = "mps"
    user.session.cancel()
    assert user.session.runs.request == user.session.runs.shown


@pytest.mark.parametrize("room", [(800, 500), (1280, 672), (960, 516)])
def test_a_magnified_screen_holds_every_control(user, monkeypatch, room):
    monkeypatch.setattr(type(user.window.screen()), "availableGeometry", lambda _: QRect(0, 0, *room))
    user.window._fit_screen()
    user.window.resize(room[0], room[1] - 32)
    for page in ("decode", "inside", "compare", "train", "lessons"):
        user.window.show_page(page)
        assert user.settle().window.size().toTuple() == (room[0], room[1] - 32)
        for control in user.window.findChildren(QAbstractButton):
            assert not control.isVisible() or control.visibleRegion().boundingRect() == control.rect(), control.text()


def test_a_script_that_no_font_has_gets_a_hint(user):
    assert not fonts.font_hint("Grüße 你好 ⟨end⟩ \x07")
    if not fonts.font_hint(text := "\U00016fe1 \U0001e290"):
        pytest.skip("this machine has fonts even for Nüshu and Toto")
    user.type(user.window.header.sentence, text)
    assert "No font on this machine" in user.window.notice.message.text()


def test_a_request_goes_from_loading_through_decoding_to_done_or_failed(user):
    runs = user.session.runs
    assert runs.state is RunState.DONE
    with user.slow_steps() as gate:
        user.session.ask(Moment(Request("dates", options={"min_steps": 30, "max_steps": 30})))
        assert (runs.state, runs.shown.checkpoint) == (RunState.LOADING, "en-de")
        user.until(lambda: not runs.awaiting)
        gate.hold()
        assert (runs.state, runs.shown.checkpoint) == (RunState.DECODING, "dates")
    assert user.settle().session.runs.state is RunState.DONE
    user.session.set_text(" ")
    assert user.settle().session.runs.state is RunState.FAILED
    assert (runs.refused.request.text, runs.request) == (" ", runs.shown)
