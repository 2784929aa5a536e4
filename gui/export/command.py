"""The `export` command, which needs no display."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from losslab.core.cli.data_source import load
from losslab.core.files import lesson_file
from losslab.core.i18n.language import InputError, Message
from losslab.core.plumbing.atomic import write_bytes
from losslab.core.plumbing.limits import check_range
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes.carried_code import about_excess, load_carried, sources_in
from losslab.core.scenes.lesson import BUILT_IN_LESSONS, SUFFIX, Document
from losslab.core.scenes.panels import WHOLE_VIEW
from losslab.core.scenes.scene import scene_of
from losslab.gui.export import pipeline
from losslab.gui.export.request import (
    KINDS,
    PAINTED,
    POINTS,
    STUDENTS_COPY,
    UPDATES,
    Request,
    check_output,
    default_size,
    handout,
    walkthrough,
)
from losslab.gui.export.texts import chunks_of, saving
from losslab.gui.widgets.theme import load_fonts

_WHOLE_LESSON = ("html", "pdf", STUDENTS_COPY)


def _trusted(document: Document, options: Namespace) -> Document:
    if sources_in(document.every_scene) and not options.trust:
        message = Message(
            "{name} carries Python code, which has not been run. "
            "Read it, and add --trust to run it.",
            name=Path(options.file).name,
        )
        raise InputError(message)
    for error in finish(load_carried(document.every_scene)):
        raise error
    return document


def _document(options: Namespace, kind: str) -> Document:
    if options.file in BUILT_IN_LESSONS:
        return lesson_file.built_in_lesson(options.file)
    if options.file.lower().endswith(SUFFIX):
        document = lesson_file.read(Path(options.file))
        if kind != STUDENTS_COPY or options.trust:
            return _trusted(document, options)
        if excess := about_excess(sources_in(document.every_scene)):
            print(excess, Message("Add --trust to run it."), file=sys.stderr)
        return document
    data, notices = load(options.file, options)
    for notice in notices:
        print(notice, file=sys.stderr)
    experiment = set_up(data)
    return Document((replace(scene_of(experiment), cursor=Cursor(experiment.epochs)),))


def _kind(options: Namespace) -> str:
    kind = Path(options.output).suffix.lower().lstrip(".")
    if kind not in KINDS:
        endings = [f".{each}" for each in KINDS]
        raise InputError(
            Message("The output’s name must end in one of {endings}.", endings=endings)
        )
    for flag, ending in ((POINTS, "csv"), (UPDATES, "csv"), ("paper", "pdf")):
        if getattr(options, flag) and kind != ending:
            message = Message("--{flag} goes with a .{ending} output.", flag=flag, ending=ending)
            raise InputError(message)
    if not (options.answers or options.updates or kind in (*_WHOLE_LESSON, "png", "svg")):
        raise InputError(
            Message(
                "--no-answers goes with a .html, .losslab, .pdf, .png or .svg, or with --updates."
            )
        )
    if kind == STUDENTS_COPY and options.answers:
        raise InputError(Message("A .losslab output is a copy for students: add --no-answers."))
    if kind == "html" and (options.size or options.panel != WHOLE_VIEW):
        raise InputError(
            Message("A web page fits its reader’s screen: leave out --size and --panel.")
        )
    if options.paper and (options.size or options.theme == "dark"):
        raise InputError(Message("--paper prints on white, and takes the place of --size."))
    return POINTS if options.points else UPDATES if options.updates else kind


def _request(options: Namespace) -> Request:
    kind = _kind(options)
    document = _document(options, kind)
    check_output(Path(options.output), Path(options.file), document.every_scene)
    if document.resume and not document.scenes:
        document = Document((document.resume.scene,))
    scenes = document.scenes
    parts = (
        walkthrough(scenes) if kind in ("html", STUDENTS_COPY) else handout(scenes, options.answers)
    )
    if not document.is_lesson:
        parts = [parts[0]._replace(slide=None)]
    if options.scene is not None:
        check_range(Message("The scene number"), options.scene, 1, len(parts))
        parts = [parts[options.scene - 1]]
    dark = options.theme == "dark"
    # A question sheet is for printing, unless it is asked for as slides.
    sheet = kind == "pdf" and not (options.answers or options.size or dark)
    return Request(
        kind,
        parts if kind in _WHOLE_LESSON else parts[:1],
        options.panel,
        options.size or default_size(kind, options.panel),
        dark,
        options.paper or ("a4" if sheet else None),
        options.answers,
        document.titles,
    )


def _picture(request: Request) -> bytes:
    if QApplication.instance() is None:
        # Elsewhere the usual platform needs no display server, and knows the system's fonts.
        QApplication(["losslab", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
        load_fonts()
    painted = finish(pipeline.paint(request, finish(pipeline.compute(request, {}))))
    return finish(pipeline.encode(request, painted))


def export(options: Namespace) -> None:
    request = _request(options)
    if request.kind in PAINTED:
        write_bytes(Path(options.output), _picture(request))
    else:
        finish(saving(Path(options.output), chunks_of(request, {})))
