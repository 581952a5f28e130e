"""The command line and the window."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..model.run import Run

__all__ = ["show"]


def show(run: "Run") -> None:
    """Open the window on a run, and return when it is closed."""
    from .application import require_qt

    require_qt(display=True)
    from .launch import open_window

    open_window(run=run)
