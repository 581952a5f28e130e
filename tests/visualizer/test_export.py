import csv
import re
import shutil
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize

from attnscope.model import decode, load
from attnscope.model.catalog import bundled_folder
from attnscope.model.saved_run import save_run
from attnscope.visualizer.views import VIEWS

ODD = "=1+1 <b>&amp; \x07 cat"


def export(user, name, path, size=(800, 500), **options):
    user.window.documents.export(user.window if name == "window" else user.view(name), path, QSize(*size), **options)
    user.settle()
    return path


def test_svg_has_real_text_and_no_bitmap(user, tmp_path):
    user.open(text=ODD, step=-1, max_steps=6)
    root = ElementTree.parse(export(user, "cross", tmp_path / "a.svg")).getroot()
    written = "".join(each.text or "" for each in root.findall(".//{*}text"))
    assert "".join(user.scene.run.source.labels) in written
    assert not root.findall(".//{*}image")
    assert ElementTree.parse(export(user, "window", tmp_path / "b.svg")).findall(".//{*}text")


def test_csv_holds_the_weights_and_no_formula(user, tmp_path):
    user.open(text="a-b", step=-1, target="a-b")
    header, *rows = csv.reader(export(user, "cross", tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    np.testing.assert_allclose(np.float32([row[2:] for row in rows]), user.scene.line.matrix(user.scene.heads["cross"]))
    assert header[3] == rows[1][1] == "'-"


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".csv"])
def test_every_view_exports(user, tmp_path, suffix):
    user.open("dates", step=4, ablate=("cross:0:0",))
    written = {name for name in VIEWS if export(user, name, tmp_path / (name + suffix)).exists()}
    assert set(VIEWS) - written == ({"masks"} if suffix == ".csv" else set())


def test_a_whole_decode_as_gif_and_pdf(user, tmp_path):
    user.press("Right")
    steps = len(user.scene.line)
    with Image.open(export(user, "window", tmp_path / "a.gif", (640, 360))) as gif:
        assert (gif.n_frames, gif.size) == (steps, (640, 360))
    pdf = export(user, "cross", tmp_path / "a.pdf", every_step=True).read_bytes()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == steps
    assert b"/FontDescriptor" in pdf
    assert b"/Subtype /Image" not in pdf
    assert user.scene.index == 1


def test_the_clipboard_and_a_folder_that_cannot_be_written(user, tmp_path):
    user.window.documents.take_away(user.view("self"), True)
    assert user.app.clipboard().image().size() == QSize(1600, 1000)
    export(user, "self", tmp_path / "missing" / "a.png")
    assert "Can't write" in user.window.notice.message.text()


def test_a_saved_run_with_without_and_against_its_checkpoint(user, tmp_path):
    folder, documents = shutil.copytree(bundled_folder("dates"), tmp_path / "mine"), user.window.documents
    user.open(str(folder), step=3, strategy="beam")
    user.session.take(int(user.scene.step.record.top_ids[20]))
    labels = user.settle().scene.line.labels
    documents.save_run(path := tmp_path / "a.attnrun")
    user.settle()

    def reopen():
        user.open("en-de")
        user.session.shelf.forget()
        documents.open_path(path)
        assert (user.settle().scene.line.labels, user.scene.step.number) == (labels, 3)
        return (
            user.scene.run.checkpoint.has_weights,
            user.window.notice.isVisible() and user.window.notice.message.text(),
        )

    assert reopen()[0]
    shutil.copy(folder / "snapshots" / "step-1000.safetensors", folder / "model.safetensors")
    assert reopen() == (
        False,
        f"The checkpoint {folder} here is not the one that made this run, so the run is shown without it.",
    )
    shutil.rmtree(folder)
    assert "not at hand" in reopen()[1]
    greyed = {name for name in VIEWS if "weights" in user.view(name).pending}
    assert greyed == {
        "encoder",
        "all-encoder",
        "inside",
        "arithmetic",
        "lens",
        "forcing",
        "masks",
        "work",
        "matrices",
        "what-if",
    }
    user.type(user.window.header.sentence, "1 May 2000")
    assert user.scene.line.labels == labels


def test_opening_a_run_never_runs_its_adapter(user, tmp_path, pytestconfig):
    folder = shutil.copytree(pytestconfig.rootpath / "examples" / "nn_transformer", tmp_path / "theirs")
    save_run(decode(load(folder / "adapter.py", "cpu"), "abc", max_steps=3), tmp_path / "a.attnrun")
    (folder / "adapter.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    user.window.documents.open_path(tmp_path / "a.attnrun")
    assert user.settle().scene.run.typed == "abc"
    user.session.set_options(strategy="beam")
    user.settle().session.reload()
    user.settle().session.undo()
    user.settle().session.redo()
    user.settle().window.show_page("compare")
    user.settle()
    assert not (tmp_path / "ran").exists()
