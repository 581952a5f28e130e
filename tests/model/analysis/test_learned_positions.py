import numpy as np
from small_models import SEQ2SEQ, write_chat_model, write_model

from attnscope.model import decode, load
from attnscope.model.analysis.inside.inputs import inputs_of


def test_the_positions_shown_are_the_rows_of_barts_table(tmp_path):
    model = write_model(tmp_path, "bart", vocab_size=len(write_chat_model(tmp_path)[1]), **SEQ2SEQ)
    run = decode(load(tmp_path, "cpu"), "the cat sat", max_steps=1)
    table = model.model.encoder.embed_positions.weight.detach()
    np.testing.assert_array_equal(inputs_of(run).positions, table[2 : 2 + len(run.source.ids)])
