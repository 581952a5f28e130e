"""What a figure can be. Importing this needs no Qt."""

FORMATS = (".png", ".svg", ".pdf", ".gif", ".csv", ".npz", ".html")
LESSON_FORMATS = (".html", ".pdf")
MAX_FIGURE_SIDE = 8192
