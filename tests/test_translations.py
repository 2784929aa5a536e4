"""Nothing is left in English for a Portuguese reader."""

import ast
import json
import re
from functools import cache
from string import Formatter

import polib
import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from losslab.core.i18n import language
from losslab.gui.window.table_dialog import TableDialog
from scripts.translations import MARKERS, ROOT, source_files, templates

from .gui.conftest import application, launch  # noqa: F401
from .gui.projector import texts, tour, touring
from .gui.support import show_everything

OTHERS = [code for code in language.LANGUAGES if code != "en"]
# Words that no language changes.
UNIVERSAL = {"losslab", "tanh", "exp", "log", "max", "sigmoid"}
KEYS = {"ctrl", "shift", "esc", "del", "home", "end", "pgdn", "pgup", "enter"}
SPECIES = {"setosa", "versicolor", "virginica"}


@cache
def catalogue(code):
    return polib.pofile(str(ROOT / "core" / "i18n" / f"{code}.po"))


def placeholders(template):
    return {parts[1:] for parts in Formatter().parse(template) if parts[1] is not None}


def marked_calls():
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in MARKERS:
                yield path.relative_to(ROOT).as_posix(), node


@pytest.mark.parametrize("code", OTHERS)
def test_every_message_is_translated(code):
    done = {entry.msgid for entry in catalogue(code).translated_entries() if entry.msgstr.strip()}
    assert len(templates()) > 300
    assert set(templates()) - done == set()


@pytest.mark.parametrize("code", OTHERS)
def test_no_translation_is_obsolete_or_repeated(code):
    known = [entry.msgid for entry in catalogue(code)]
    assert set(known) - set(templates()) == set()
    assert len(known) == len(set(known))


@pytest.mark.parametrize("code", OTHERS)
def test_translations_keep_their_placeholders(code):
    entries = catalogue(code).translated_entries()
    assert [e.msgid for e in entries if placeholders(e.msgid) != placeholders(e.msgstr)] == []


@pytest.mark.parametrize("code", OTHERS)
def test_no_sentence_is_copied_in_place_of_a_translation(code):
    copied = [entry.msgid for entry in catalogue(code) if entry.msgid == entry.msgstr]
    assert [text for text in copied if len(words_in(re.sub(r"{\w+}", "", text))) > 2] == []


def test_every_template_is_a_literal_that_the_catalogue_can_find():
    hidden = [
        (file, ast.unparse(call))
        for file, call in marked_calls()
        if not (isinstance(call.func, ast.Name) and isinstance(call.args[0], ast.Constant))
    ]
    assert hidden == [("core/i18n/language.py", "Message(template, **values)")]  # `tr` itself


def test_every_placeholder_is_given_a_value():
    for file, call in marked_calls():
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(call.args[0], ast.Constant) and None not in given:
            wanted = {name for name, _, _ in placeholders(call.args[0].value)}
            if file in ("core/formula/parser.py", "core/formula/tokens.py"):
                wanted -= {"text", "place"} - given  # the token that is rejected fills these in
            assert wanted == given, (file, call.lineno)


def lesson_captions():
    lessons = [
        json.loads(path.read_bytes()) for path in (ROOT / "core" / "files").glob("*.losslab")
    ]
    return [scene["captions"] for lesson in lessons for scene in lesson["scenes"]]


@pytest.mark.parametrize("code", OTHERS)
def test_the_lesson_has_every_caption_in_every_language(code):
    assert len(lesson_captions()) == 44
    for captions in lesson_captions():
        for part in ("title", "question", "answer"):
            english, other = captions["en"][part], captions[code][part]
            assert english.strip() and other.strip()
            assert other != english or english in ("XOR", "L2")


def words_in(text):
    return set(re.findall(r"[a-zà-ÿ]{3,}", text.replace("&", "").lower()))


def names_in(holder):
    ours = [w for w in holder.findChildren(QWidget) if not w.objectName().startswith("qt_")]
    return [holder.windowTitle(), *(t for w in ours for t in (w.accessibleName(), w.toolTip()))]


def texts_of(holder):
    lists = holder.findChildren(QComboBox)
    return texts(holder) + [each.itemText(row) for each in lists for row in range(each.count())]


def english_in(said):
    """Words that no Portuguese message or caption has, whether or not they were ever marked."""
    written = [re.sub(r"{\w+}", "", entry.msgstr) for entry in catalogue("pt_BR")]
    written += [text for captions in lesson_captions() for text in captions["pt_BR"].values()]
    allowed = words_in(" ".join(written)) | UNIVERSAL | KEYS | SPECIES
    untranslated = {e.msgid for e in catalogue("pt_BR")} - {e.msgstr for e in catalogue("pt_BR")}
    plain = {re.sub(r"</?p>", "", text) for text in said}
    return {text for text in plain if words_in(text) - allowed or text in untranslated}


def test_english_is_told_from_portuguese():
    said = ["Settled", "Convergiu", "Never marked", "Erros: 3 de 12"]
    assert english_in(said) == {"Settled", "Never marked"}


@pytest.mark.slow
@touring
def test_the_lesson_shows_no_english(launch):  # noqa: F811
    sights = tour(launch, (1280, 720), "pt_BR")
    said = [words.text for scene in sights.keys() - {16} for words in sights[scene].words]  # Python
    assert "Flores de verdade · 13/16" in said
    assert english_in(said) == set()


@pytest.mark.slow
def test_no_control_or_dialog_keeps_its_english_after_a_change_of_language(launch):  # noqa: F811
    app = launch()
    app.submenu("languages")["Português (Brasil)"].trigger()
    app.settle()
    said = [action.text() for action in app.window.menus.findChildren(QAction)]
    for holder in show_everything(app):
        # Licences and the column names of a table are quoted as their authors wrote them.
        quotes = isinstance(holder, TableDialog) or (
            holder.isWindow() and holder.findChild(QPlainTextEdit)
        )
        said += names_in(holder) if quotes else [*names_in(holder), *texts_of(holder)]
    assert english_in(said) == set()
