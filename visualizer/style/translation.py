"""The interface's language, through Qt's translation system."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from ...model.support.language import Translator, set_translator
from .resources import resource

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
CONTEXT = "attnscope"
_installed: list[QTranslator] = []
_current = "en"


def current_language() -> str:
    return _current


@cache
def _translator_for(language: str) -> Translator:
    if language == "en":
        return str
    (catalogue := QTranslator()).load(f"attnscope_{language}", str(resource("translations")))
    return cache(lambda text: catalogue.translate(CONTEXT, text) or text)


def use_language(choice: str) -> None:
    """`choice` is one of LANGUAGES, or "system"."""
    global _current
    if choice == "system":
        choice = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    _current = choice
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    qt_own = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if choice != "en" and (translator := QTranslator()).load(f"qtbase_{choice}", qt_own):
        QCoreApplication.installTranslator(translator)
        _installed.append(translator)
    set_translator(_translator_for(choice))
