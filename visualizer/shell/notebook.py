"""A run as a notebook shows it."""

from contextlib import closing
from html import escape

from ...model.decoding.run import Run
from .application import application, require_qt

HEIGHT = 760  # pixels; the reader can drag it larger


def embedded_page(run: Run) -> str:
    """In a frame of its own, so that several can share a notebook, and none can reach the notebook."""
    require_qt(display=False)
    from ..control.session import Session
    from ..export.unseen import carry_out, wait_for_heads
    from ..export.web.run_page import run_page
    from ..style.theme import LIGHT

    application(display=False)
    with closing(Session()) as session:
        session.open_run(run)
        wait_for_heads(session)
        page = carry_out(run_page(session.feed, LIGHT))
    style = f"width:100%;height:{HEIGHT}px;border:1px solid {LIGHT.border};border-radius:8px;resize:vertical"
    return f'<iframe title="attnscope" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
