import pytest

from attnscope.model import decode, load
from attnscope.model.analysis.inside.operations import OperationRecorder, operations
from attnscope.model.decoding.passes import replay

ATTENTION, FEED_FORWARD = "project scores softmax mix join", "up activation down"
ENDING = "logits probabilities choice feed-back"


@pytest.mark.parametrize(
    ("shape", "decoder", "encoder"),
    [
        (
            "",
            f"position {ATTENTION} add norm {ATTENTION} add norm {FEED_FORWARD} add norm {ENDING}",
            f"position {ATTENTION} add norm {FEED_FORWARD} add norm memory",
        ),
        (
            ",norm_first=true,positions=relative,embedding_norm=true",
            f"norm norm {ATTENTION} add norm {ATTENTION} add norm {FEED_FORWARD} add norm {ENDING}",
            f"norm norm {ATTENTION} add norm {FEED_FORWARD} add norm memory",
        ),
        (
            ",positions=rotary,query_key_norm=true,key_value_heads=2",
            f"project head-norm scores softmax mix join add norm {ATTENTION} add norm {FEED_FORWARD} add norm {ENDING}",
            f"project head-norm scores softmax mix join add norm {FEED_FORWARD} add norm memory",
        ),
    ],
)
def test_the_operations_are_those_of_the_real_pass(shape, decoder, encoder):
    run = decode(load(f"textbook:layers=1{shape}", "cpu"), "我爱你", min_steps=3, max_steps=3)
    replay(run, run.path[-1].step, recorder := OperationRecorder())
    for stack, names in [("decoder", decoder), ("encoder", encoder)]:
        found = operations(run.checkpoint.model.config, stack)
        assert " ".join(each.name for each in found) == f"token embedding {names}"
        assert list(found) == recorder.found[stack]
        assert ("add-norm" in {each.box for each in found}) == ("norm_first" not in shape)
