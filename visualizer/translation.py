"""The interface's language, through Qt's translation system."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from ..model.language import set_translator
from .application import resource

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
CONTEXT = "attnscope"
_installed: list[QTranslator] = []
_current = "en"


def current_language() -> str:
    return _current


def use_language(choice: str) -> None:
    """`choice` is one of LANGUAGES, or "system"."""
    global _current
    if choice == "system":
        choice = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    _current = choice
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    qt_own = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in [("qtbase", qt_own), ("attnscope", str(resource("translations")))] * (choice != "en"):
        if (translator := QTranslator()).load(f"{name}_{choice}", folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)
    set_translator(None if choice == "en" else cache(lambda text: QCoreApplication.translate(CONTEXT, text)))
