"""What a figure can be. Importing this needs no Qt."""

FORMATS = (".png", ".svg", ".pdf", ".gif", ".csv", ".npz")
MAX_FIGURE_SIDE = 8192
