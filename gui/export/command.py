"""The `export` command, which needs no display."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from losslab.core.cli.data_source import load
from losslab.core.experiments.catalogue import set_up
from losslab.core.experiments.experiment import check_range
from losslab.core.experiments.run import Cursor, finish
from losslab.core.files import lesson_file
from losslab.core.files.atomic import write_bytes
from losslab.core.i18n.language import InputError, Message
from losslab.core.scenes.carried_code import load_carried, sources_in
from losslab.core.scenes.lesson import BUILT_IN_LESSONS, SUFFIX, Document
from losslab.core.scenes.scene import scene_of
from losslab.gui.export import pipeline
from losslab.gui.widgets.theme import load_fonts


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


def _document(options: Namespace) -> Document:
    if options.file in BUILT_IN_LESSONS:
        return lesson_file.built_in_lesson(options.file)
    if options.file.lower().endswith(SUFFIX):
        return _trusted(lesson_file.read(Path(options.file)), options)
    data, notices = load(options.file, options)
    for notice in notices:
        print(notice, file=sys.stderr)
    experiment = set_up(data)
    return Document((replace(scene_of(experiment), cursor=Cursor(experiment.epochs)),))


def _request(options: Namespace) -> pipeline.Request:
    kind = Path(options.output).suffix.lower().lstrip(".")
    if kind not in pipeline.KINDS:
        raise InputError(
            Message(
                "The output’s name must end in one of {endings}.",
                endings=[f".{k}" for k in pipeline.KINDS],
            )
        )
    if options.points and kind != "csv":
        raise InputError(Message("--points goes with a .csv output."))
    if os.path.realpath(options.output) == os.path.realpath(options.file):
        raise InputError(Message("The output would overwrite the input; choose another name."))
    document = _document(options)
    if document.resume and not document.scenes:
        document = Document((document.resume.scene,))
    scenes = pipeline.handout(document.scenes)
    if not document.is_lesson:
        scenes = [(scenes[0][0], None)]
    if options.scene is not None:
        check_range(Message("The scene number"), options.scene, 1, len(scenes))
        scenes = [scenes[options.scene - 1]]
    size = options.size or pipeline.default_size(kind, options.panel)
    return pipeline.Request(
        pipeline.POINTS if options.points else kind,
        scenes if kind == "pdf" else scenes[:1],
        options.panel,
        size,
        options.theme == "dark",
    )


def export(options: Namespace) -> None:
    request = _request(options)
    if request.kind in pipeline.PICTURES and QApplication.instance() is None:
        # Elsewhere the usual platform needs no display server, and knows the system's fonts.
        QApplication(["losslab", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
        load_fonts()
    painted = finish(pipeline.paint(request, finish(pipeline.compute(request))))
    write_bytes(Path(options.output), finish(pipeline.encode(request, painted)))
