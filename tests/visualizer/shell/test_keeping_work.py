"""Closing, undoing, starting again and reopening cost nothing."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog

from attnscope.model import AttnscopeError, load
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.analysis.hypothesis.tree import lay_out
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.export.read_run import read_run
from attnscope.visualizer.control.folders import kept_models
from attnscope.visualizer.state import navigation


def whole(user):
    """Every node of the run, and what is selected."""
    scene = user.settle().scene
    nodes = [([each.token for each in choice.path()], choice.by_user) for choice in lay_out(scene.run).places]
    return nodes, scene.hypothesis.labels, scene.index, scene.heads


def branch_twice(user):
    for rank in (8, 9):
        user.press("Right")
        user.take(int(user.scene.step.record.top_ids[rank]))
        user.settle()
    user.press("Up")
    assert len(user.scene.run.searches) == 3
    return whole(user)


def train(user, steps, until=1):
    live = user.window.work.training
    user.window.show_page("train")
    user.window.page.steps.setValue(steps)
    user.window.page.start.click()
    user.until(lambda: live.previews and live.previews[0].step >= until)
    return live


def steps_of_kept():
    return sorted(load(folder, "cpu").timeline.snapshots[-1].step for folder in kept_models())


def test_closing_waits_for_a_run_that_is_still_decoding_and_for_every_export(user, tmp_path):
    window, documents, exports = user.window, user.window.documents, user.window.exports
    with user.slow_steps() as gate:
        user.session.set_options(min_steps=30, max_steps=30)
        user.until(lambda: user.scene.hypothesis.growing)
        gate.hold()
        documents.save_run(tmp_path / "a.attnrun")
        exports.export(window.page.cards["cross"].view, tmp_path / "a.gif", QSize(300, 200))
        exports.export(window, tmp_path / "a.npz", QSize(300, 200))
        for _ in range(2):
            window.close()
            user.app.processEvents()
        assert window.isVisible()
        assert window.notice.message.text() == "Saving a.attnrun… The window closes when that is done."
    user.until(window.isHidden)
    assert len(read_run(tmp_path / "a.attnrun").run.path) == len(np.load(tmp_path / "a.npz")["output_ids"]) - 1 == 30
    assert (tmp_path / "a.gif").exists()


def test_a_save_that_fails_keeps_the_window_open(user, tmp_path):
    user.window.documents.save_run(tmp_path / "missing" / "a.attnrun")
    user.window.close()
    assert user.settle().window.isVisible()
    assert "Can't write" in user.window.notice.message.text()
    user.click(user.window.notice.buttons()[-1])
    assert user.window.isHidden()


def test_starting_again_and_closing_keep_the_trained_model(user, tmp_path):
    user.window.show_page("train")
    user.window.activateWindow()
    user.window.page.start.setFocus(Qt.FocusReason.TabFocusReason)
    live = train(user, 5, until=5)
    user.settle().press("Space")
    assert live.finished
    train(user, 7, until=7)
    assert steps_of_kept() == [5]
    user.window.documents.save_training(tmp_path / "mine")
    user.settle()
    train(user, 10_000)  # the one before was saved, so it needn't be kept
    user.window.close()
    user.until(user.window.isHidden)
    assert steps_of_kept() == sorted([5, live._models[0].training.step])
    assert len(user.window.preferences.kept) == 1


def test_a_model_that_cannot_be_kept_is_not_dropped(user, home):
    train(user, 3, until=3)
    (home / "trained").write_text("in the way")
    train(user, 4, until=4)
    user.settle().window.close()
    assert user.settle().window.isVisible()
    (home / "trained").unlink()
    user.window.close()
    user.until(user.window.isHidden)
    assert steps_of_kept() == [3, 4]


@pytest.mark.parametrize("strategy", ["greedy", "beam", "sample"])
def test_undo_redo_reloading_and_closing_keep_every_branch(user, strategy):
    user.open(strategy=strategy, max_steps=12)
    before = branch_twice(user)
    user.session.set_options(max_steps=9)
    assert len(user.settle().scene.run.searches) == 1
    user.session.undo()
    assert whole(user) == before
    user.session.undo()
    user.settle().session.redo()
    assert whole(user) == before
    user.session.reload()
    assert whole(user)[0] == before[0]
    user.window.close()
    user.window.show()
    user.session.ask(user.window.preferences.moment())
    assert whole(user)[0] == before[0]


def test_an_undo_that_is_refused_or_cancelled_forgets_nothing(user, tmp_path):
    folder = shutil.copytree(bundled_folder("dates"), tmp_path / "mine")
    user.open(str(folder))
    before = branch_twice(user)
    user.open("zh-en").session.checkpoints.forget()
    user.session.undo()
    user.session.cancel()
    folder.rename(tmp_path / "away")
    user.settle().session.undo()
    assert isinstance(user.settle().errors.pop(), AttnscopeError)
    (tmp_path / "away").rename(folder)
    user.session.set_options(max_steps=5)
    user.settle().session.undo()
    user.settle().session.undo()
    assert whole(user) == before


@pytest.mark.parametrize("checkpoint", ["here", "moved", "gone"])
def test_a_saved_run_opens_as_it_was_saved(user, tmp_path, checkpoint):
    folder = shutil.copytree(bundled_folder("dates"), tmp_path / "mine")
    user.open(f"{folder}@1000", mistake="no-mask", max_steps=8)
    branch_twice(user)
    for head in (Head("self", 2, None), Head("cross", None, 3), Head("encoder", 1, 2)):
        user.session.feed.move(navigation.with_head, head)
    user.session.feed.set_display(merge_words=True, top_k=3, grid="pinned", pinned=tuple(user.scene.heads.values()))
    grid = user.view("grid")
    before, display, drawn = whole(user), user.scene.display, grid.grab().toImage()
    user.window.documents.choose_run_file()
    user.answer_dialog(tmp_path / "lecture 3.1")

    user.session.feed.set_display(merge_words=False, top_k=6, pinned=())
    if checkpoint != "here":
        folder = folder.rename(tmp_path / "elsewhere")
    user.open(str(folder) if checkpoint == "moved" else "en-de").window.show_page("tree")
    if checkpoint == "gone":
        user.session.checkpoints.forget()
    user.window.documents.open_path(tmp_path / "lecture 3.1.attnrun")
    assert (whole(user), user.scene.display) == (before, display)
    assert user.scene.run.checkpoint.has_weights == (checkpoint != "gone")
    user.window.notice.dismiss()
    assert grid.isVisible() and user.settle() and grid.grab().toImage() == drawn
    user.open("en-de").session.undo()
    assert whole(user) == before


def test_a_name_that_gets_its_suffix_never_replaces_a_file_unasked(user, tmp_path):
    (path := tmp_path / "lecture 3.1.attnrun").write_text("mine")
    user.window.documents.choose_run_file()
    user.answer_dialog(tmp_path / "lecture 3.1")
    assert path.read_text() == "mine"
    next(each for each in user.window.findChildren(QDialog) if each.isVisible()).accept()
    assert user.settle() and read_run(path).run.text == user.scene.run.text
