"""The command line and the window."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..model.decoding.run import Run

__all__ = ["show"]


def show(run: Run) -> None:
    """Open the window on a run, and return when it is closed."""
    from .shell.application import require_qt

    require_qt(display=True)
    from .shell.launch import open_window

    open_window(run=run)
