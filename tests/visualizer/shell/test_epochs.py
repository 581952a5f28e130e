"""A folder of epochs in the window, from opening it to choosing one."""

import numpy as np
import pytest
from epochs import write_epochs
from legibility import faults_in
from picture import Picture

from attnscope.model.support.errors import NeedsTokenizerError
from attnscope.visualizer.control import open_checkpoints
from attnscope.visualizer.pages.snapshot_controls import CurvePicker
from attnscope.visualizer.state.preferences import read_preferences, write_preferences


@pytest.fixture
def tmp_path(tmp_path):
    (folder := tmp_path / "mine").mkdir()  # a name that fits the header
    return folder


@pytest.fixture
def losses(user, tmp_path):
    losses = write_epochs(tmp_path)
    user.window.documents.open_path(tmp_path / "runs")
    use = user.settle().window.notice.buttons()[0]
    assert use.text().endswith("adapter.py") and not (tmp_path / "loaded.txt").exists()
    user.click(use)
    return losses


def test_the_curve_marks_the_best_and_a_click_opens_it(user, losses, tmp_path):
    page = user.window.page
    card, controls = page.cards["timeline"], page.snapshots
    assert (controls.first.words, controls.last.words) == ("epoch 1", "best.pt")
    user.pick(card.findChild(CurvePicker), "My file of pairs…")
    user.answer_dialog(tmp_path / "dev.tsv")
    user.window.notice.dismiss()
    assert not faults_in(user.settle().window)
    page.enlarge("timeline")
    picture = Picture(user.settle().window.page.cards["timeline"].view)
    between = np.array([1.4, 1.6, 3, 5, 7, 9])  # the dots cover the curve at the epochs themselves
    place = picture.assert_curve("loss on dev.tsv", between, np.interp(between, [1, 2, 10], list(losses.values())[:3]))
    (mark,) = [each for each in picture.texts if each.text == "best"]
    assert abs(mark.x - place(2, losses["epoch_2.pt"])[0]) < 20 and "best.pt" in user.texts(card.view)
    assert card.view.table(user.scene)[2][2:] == [pytest.approx(losses["epoch_2.pt"], abs=1e-5), "epoch_2.pt", "best"]

    user.click(controls.to_best)
    assert user.scene.run.checkpoint.weights.endswith("epoch_2.pt") and controls.to_best.isHidden()
    assert card.view.subtitle(user.scene).startswith("best: epoch 2")
    user.session.reload()
    assert "no curve" in user.settle().window.page.cards["timeline"].view.pending


def test_either_side_of_compare_and_the_sentences_that_changed(user, losses, tmp_path):
    user.window.show_page("compare")
    page = user.settle().window.page
    user.pick(page.controls.snapshot, "epoch 1")
    user.click(page.topics.buttons["changes"])
    user.click(page.file)
    user.answer_dialog(tmp_path / "dev.tsv")
    view = page.cards["changes"].view
    better = user.texts(view).count("better")
    assert better and "worse" not in user.texts(view)
    user.window.notice.dismiss()
    assert not faults_in(user.settle().window)

    result = view.changes(user.scene)
    user.click_row(view, 0)
    assert user.scene.run.typed == result.changed[0].source and view.changes(user.scene) is result
    user.pick(page.snapshot.picker, "epoch 1")
    user.pick(page.controls.snapshot, "epoch 10")
    assert user.texts(view).count("worse") == better


def test_an_adapter_stays_in_the_recent_list_and_runs_on_a_click(user, losses, tmp_path):
    write_preferences(user.window.preferences, tmp_path / "preferences.json")
    kept = read_preferences(tmp_path / "preferences.json")
    assert kept.moment().request.checkpoint == "en-de" and kept.opened_with == user.window.preferences.opened_with
    user.open("dates")
    (tmp_path / "loaded.txt").unlink()
    (menu := user.window.header.checkpoint.menu()).aboutToShow.emit()
    (entry,) = [each for each in menu.actions() if each.text().startswith("Run ")]
    assert not (tmp_path / "loaded.txt").exists()
    entry.trigger()
    assert len(user.settle().scene.run.checkpoint.timeline.snapshots) == 4


def test_a_starter_is_written_where_the_user_says_and_replaces_nothing(user, tmp_path):
    write_epochs(tmp_path)
    user.window.documents.open_path(tmp_path / "runs" / "best.pt")
    user.click(user.settle().window.notice.buttons()[-1])
    user.answer_dialog(tmp_path / "mine.py")
    assert "encoder layers 2" in (tmp_path / "mine.py").read_text()
    assert [each.text() for each in user.window.notice.buttons()] == ["Open it"]


def test_an_adapter_opens_though_it_cannot_read_the_last_sentence(user, tmp_path):
    write_epochs(tmp_path)
    user.open(text="This sentence has more letters than that model has positions.", max_steps=2)
    user.session.set_checkpoint(str(tmp_path / "adapter.py"), str(tmp_path / "runs" / "best.pt"))
    assert user.settle().scene.run.checkpoint.weights.endswith("best.pt") and not user.errors
    user.pick(user.window.header.checkpoint, "All the weights in runs, as a timeline")
    assert len(user.scene.run.checkpoint.timeline.snapshots) == 4


def test_a_missing_tokenizer_can_be_picked(user, tmp_path, monkeypatch):
    def load(name, device, weights, tokenizer, real=open_checkpoints.load):
        if tokenizer != str(tmp_path):
            raise NeedsTokenizerError("none")
        return real("dates", device)

    monkeypatch.setattr(open_checkpoints, "load", load)
    user.session.set_checkpoint("mine")
    user.click(user.settle().window.notice.buttons()[0])
    user.answer_dialog(tmp_path)
    assert user.session.runs.shown.model == ("mine", None, str(tmp_path))

    user.window.show_page("compare")
    user.window.work.comparer.choose("theirs", None)
    user.click(user.settle().window.notice.buttons()[0])
    user.answer_dialog(tmp_path)
    assert not user.window.page.cards["outputs"].view.pending
