import csv
import io
import math

import numpy as np

from attnscope.model.export.tables import csv_bytes


def test_text_stays_text_and_numbers_stay_numbers():
    cells = ["=1+1", " @x", "-ing", "+", 'a,"b"\nc', "猫", -0.5, np.float32(-2), np.int64(-3), math.nan, None]
    data = csv_bytes([cells])
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert row == ["'=1+1", "' @x", "'-ing", "'+", 'a,"b"\nc', "猫", "-0.5", "-2.0", "-3", "", ""]
