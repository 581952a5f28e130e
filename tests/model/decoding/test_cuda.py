"""CUDA against the CPU. Skipped where there is no GPU."""

from pathlib import Path

import numpy as np
import pytest
import torch

from attnscope.model import decode, explain, load
from attnscope.model.analysis.inside.arithmetic import arithmetic
from attnscope.model.analysis.inside.lens import lens
from attnscope.model.analysis.inside.padded_batch import padded_batch
from attnscope.model.analysis.inside.trace import trace
from attnscope.model.analysis.inside.work import cached_matrices
from attnscope.model.analysis.inspection.health import check_health
from attnscope.model.analysis.inspection.survey import survey_heads
from attnscope.model.checkpoint.settings import MISTAKES
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.export.report import as_arrays
from attnscope.model.export.run_file import fingerprint
from attnscope.model.support.progress import finish
from attnscope.model.training.saving import resume, save_training
from attnscope.model.training.tasks import TASKS
from attnscope.model.training.trainer import Training

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
TEXT = "I have read the book that you gave me."


@pytest.fixture(scope="module")
def on_gpu():
    return load("en-de")


@pytest.mark.parametrize("method", ["occlusion", "gradient", "flow"])
def test_evidence(on_gpu, en_de, method):
    ours, theirs = (explain(decode(each, TEXT), method, versus="Hund").steps[4] for each in (on_gpu, en_de))
    np.testing.assert_allclose(ours.source + ours.output, theirs.source + theirs.output, atol=1e-3)


def assert_same(first, second):
    ours, theirs = as_arrays(first), as_arrays(second)
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-4)
    np.testing.assert_allclose(*([choice.probability for choice in run.path] for run in (first, second)), atol=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        *({"strategy": name} for name in ("greedy", "beam", "sample")),
        {"no_cache": True},
        {"ablate": ["cross:2:all"], "hide": [1]},
        *({"mistake": name, "target": "Ich las es."} for name in MISTAKES),
    ],
    ids=str,
)
def test_runs(on_gpu, en_de, options):
    assert on_gpu.device == "cuda"
    assert_same(decode(on_gpu, TEXT, **options), decode(en_de, TEXT, **options))


@pytest.mark.parametrize("shape", ["positions=relative,norm=rms,gated=true", "positions=rotary,key_value_heads=2"])
def test_other_architectures(shape):
    runs = [decode(load(f"textbook:{shape}", device), "我爱你", target="I love you") for device in ("cuda", "cpu")]
    assert_same(*runs)


def test_branches_and_insides(on_gpu, en_de):
    found = []
    for checkpoint in (on_gpu, en_de):
        run = decode(checkpoint, TEXT)
        step, decoder = run.path[3].step, Decoder(run)
        search = decoder.take(step, int(step.record.top_ids[1]))
        decoder.finish()
        found.append(
            [
                search.best.total,
                trace(run, step)["output", 0, "logits"],
                arithmetic(run, step, "cross", 1, 1).contributions,
                lens(run, step, run.path[3].token).probabilities,
                cached_matrices(run, run.path, "self", 1),
                padded_batch(run, [choice.token for choice in run.path], "Go.", "").difference,
            ]
        )
    for ours, theirs in zip(*found):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)
    assert fingerprint(on_gpu) == fingerprint(en_de)


def test_inspection(on_gpu, en_de):
    assert not finish(check_health(on_gpu)).findings
    ours, theirs = (finish(survey_heads(each)).grids["cross"] for each in (on_gpu, en_de))
    for measure in ours:
        np.testing.assert_allclose(ours[measure], theirs[measure], atol=1e-3)


def test_an_adapter(pytestconfig):
    path = Path(pytestconfig.rootpath, "examples", "nn_transformer", "adapter.py")
    on_cuda, on_cpu = (load(path, device) for device in ("cuda", "cpu"))
    assert on_cuda.device == "cuda"
    assert_same(*(decode(each, "abc", max_steps=4) for each in (on_cuda, on_cpu)))


def test_one_transfer_to_the_host_a_step(on_gpu):
    decoder = Decoder.start(on_gpu, TEXT, on_gpu.settings(strategy="beam", min_steps=20))
    decoder.advance()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(10):
            decoder.advance()
    assert sum("DtoH" in event.name for event in profile.events()) == 10


def test_training_resumes_on_the_other_device(tmp_path):
    task = TASKS["dates"]
    pairs, recipe = task.pairs(2000), task.recipe.changed(steps=120)
    training = Training(pairs, recipe, torch.device("cuda"))
    for _ in range(100):
        training.advance()
    save_training(training, tmp_path / "model")
    resumed = resume(tmp_path / "model", pairs, recipe, torch.device("cpu"))
    training.advance()
    resumed.advance()
    assert resumed.losses[-1] == pytest.approx(training.losses[-1], abs=0.03)
    assert resumed.losses[-1] < resumed.losses[0] / 2
