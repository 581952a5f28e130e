"""Starting Qt, with a clear message where it can't start."""

import ctypes
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...model.support.errors import AttnscopeError
from ..style.resources import resource

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

# Debian's names for the libraries whose package isn't simply the file name with its version.
PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
NO_DISPLAY = (
    "There is no display to open a window on. Run this in a desktop session or through ssh -X, "
    "or use `attnscope decode` or `attnscope figure`, which need none."
)


def require_qt(display: bool) -> None:
    """Import Qt, and check beforehand for what would make it abort."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = sys.platform == "linux" and (platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY")))
    if display and on_x11 and not os.environ.get("DISPLAY"):
        raise AttnscopeError(NO_DISPLAY)
    # Before Qt: PySide reads the source of every later import, and on Windows torch is reported to fail after it.
    import torch  # noqa: F401

    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication

        if display and on_x11 and (not (app := QApplication.instance()) or app.property("unseen")):
            ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
    except (ImportError, OSError) as error:
        raise AttnscopeError(missing_library(str(error))) from error


def missing_library(error: str) -> str:
    if not (match := re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", error)):
        return f"Qt can't start: {error}"
    name, version = match[1].lower(), match[2]
    file = f"{match[1]}.so.{version}"
    package = PACKAGES.get(file, name + ("-" if name[-1].isdigit() else "") + version)
    return (
        f"Qt needs the system library {file}. On Debian or Ubuntu: sudo apt install {package}. "
        f"On Fedora: sudo dnf install '{file}()(64bit)'."
    )


def application(display: bool = True) -> QApplication:
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    app: Any = QApplication.instance()
    if display and app and app.property("unseen"):  # a notebook has shown a run, and now a window is wanted
        app.shutdown()
        app = None
    if app is None:
        if sys.platform == "win32":
            # Off screen, Qt doesn't ask Windows for its fonts.
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts"))
            ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("attnscope")  # or the icon is Python's
        previous = qInstallMessageHandler(_exit_instead_of_aborting)
        app = QApplication(["attnscope", *([] if display else ["-platform", "offscreen"])])
        app.setProperty("unseen", not display and os.environ.get("QT_QPA_PLATFORM") != "offscreen")
        qInstallMessageHandler(previous)
    _prepare(app)
    return app


def _exit_instead_of_aborting(kind: Any, _context: Any, _message: str) -> None:
    if kind.name == "QtFatalMsg":
        print(f"attnscope: Qt can't connect to the display. {NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)


@cache
def _prepare(app: QApplication) -> None:
    from PySide6.QtCore import QLoggingCategory
    from PySide6.QtGui import QFontDatabase, QIcon

    from ..style.theme import font

    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(resource("style/icon.svg"))))
    QLoggingCategory.setFilterRules("qt.text.font.db=false")  # a line for each font that lacks a script: see fonts.py
    for path in resource("fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(path))
    app.setFont(font(14))
