"""Every head's map at once."""

from collections.abc import Sequence

import numpy as np

from ...decoding.run import Floats
from .maps import shrink


class Thumbnails:
    """Every head's map at a few pixels each. Rows are shrunk once, so a step costs the same early and late."""

    def __init__(self) -> None:
        self._size: tuple[int, ...] = ()
        self._blocks: dict[tuple[int, int], tuple[Sequence[Floats], Floats]] = {}

    def of(self, rows: Sequence[Floats], room: tuple[int, int], pixels: tuple[int, int]) -> Floats:
        """Rows (L, H, keys), in a map with `room` for (rows, keys) -> (L, H, height, width), within `pixels`."""
        height, width = min(room[0], pixels[0]), min(room[1], pixels[1])
        if self._size != (*room, height, width) or len(self._blocks) > 8 * height:
            self._size, self._blocks = (*room, height, width), {}
        tiles = np.zeros((*rows[0].shape[:2], height, width), np.float32)
        for y in range(height):
            if block := rows[y * room[0] // height : (y + 1) * room[0] // height]:
                # A step has one past, so the last row names the block. Holding the rows keeps their ids unique.
                key = (y, id(block[-1]))
                if key not in self._blocks:
                    self._blocks[key] = block, _peaks(block, room[1], width)
                tiles[:, :, y] = self._blocks[key][1]
        return tiles


def _peaks(rows: Sequence[Floats], keys: int, width: int) -> Floats:
    peaks = np.zeros((*rows[0].shape[:2], 1, keys), np.float32)
    for row in rows:
        filled = peaks[:, :, 0, : row.shape[-1]]
        np.maximum(filled, row[..., :keys], out=filled)
    return shrink(peaks, 1, width)[:, :, 0]
