"""The numbers behind labelled maps."""

from ...model.analysis.hypothesis.heatmaps import Heatmap
from ...model.export.tables import Table


def maps_table(names: list[str], maps: list[tuple[list[object], Heatmap]]) -> Table:
    """Several under one header, each told by its values for `names`. Columns that differ go by their positions."""
    labels = {shown.columns.labels for _, shown in maps}
    width = max(map(len, labels))
    rows: Table = [[*names, "reads", "predicts", *(labels.pop() if len(labels) == 1 else range(width))]]
    for values, shown in maps:
        for row in map_table(shown)[1:]:
            cells = [*values, *(row if shown.reads else [row[0], None, *row[1:]])]
            rows.append(cells + [None] * (len(rows[0]) - len(cells)))
    return rows


def map_table(shown: Heatmap) -> Table:
    count = len(shown.columns.labels)
    heads = ["reads", "predicts"] if shown.reads else ["token"]
    labels = zip(shown.reads, shown.rows.labels) if shown.reads else zip(shown.rows.labels)
    return [
        [*heads, *shown.columns.labels],
        *([*names, *row[:count].tolist()] for names, row in zip(labels, shown.values)),
    ]
