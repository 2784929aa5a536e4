"""Choosing the language, for our own text and for Qt's."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from losslab.core.i18n.language import best_language, set_language


def use_language(language: str) -> None:
    """Switch LossLab and Qt to that language, or to the system's if the name is empty."""
    language = language or best_language(next(iter(QLocale.system().uiLanguages()), ""))
    set_language(language)
    application = QCoreApplication.instance()
    assert application is not None
    for earlier in application.findChildren(QTranslator):
        application.removeTranslator(earlier)
        earlier.deleteLater()
    if language != "en":
        # File dialogs, key names and the menus of text fields.
        translator = QTranslator(application)
        translator.load(
            f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        application.installTranslator(translator)
