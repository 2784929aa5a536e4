"""Read the arguments, then open the window or run a command that needs no display."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

# Installed or frozen, this folder is the package `losslab`. A checkout's folder can have any name.
if "losslab" not in sys.modules and not getattr(sys, "frozen", False):
    _package = ModuleSpec("losslab", None, is_package=True)
    _package.submodule_search_locations = [str(Path(__file__).resolve().parent)]
    sys.modules["losslab"] = module_from_spec(_package)


def main(argv: list[str] | None = None) -> int:
    # Our matrices have six columns at most; more threads would only fight the window for a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A process that starts us names the folders of its own libraries: see child.finding.
    sys.path += filter(None, os.environ.pop("LOSSLAB_PATH", "").split(os.pathsep))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file its old code page, which has no η or −.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")

    from losslab.gui.desktop import start_watch

    words = sys.argv[1:] if argv is None else argv
    if words[:1] == [start_watch.WATCHER]:
        start_watch.watch(Path(words[1]))
        return 0
    from_menu = words[:1] == [start_watch.DESKTOP]
    with start_watch.watched(from_menu or _is_double_clicked_bundle(words)) as started:
        status = _status_of(words[1:] if from_menu else words, started)
        if status == 0:
            started()
        return status


def _is_double_clicked_bundle(words: list[str]) -> bool:
    """Say whether a desktop started the bundle: with no terminal, and only files as arguments."""
    in_terminal = sys.stderr is not None and sys.stderr.isatty()
    return getattr(sys, "frozen", False) and not in_terminal and all(map(os.path.exists, words))


def _status_of(words: list[str], started: Callable[[], None]) -> int:
    from losslab.core.i18n.language import InputError

    try:
        try:
            return _run(words, started)
        finally:
            print(end="", flush=True)  # or a closed pipe would be found only while Python exits
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        closed_pipe = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if error.errno not in (errno.EPIPE, closed_pipe) or error.filename:
            raise
        # The reader, such as `head`, has seen enough. What is still buffered goes nowhere.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        return 141


def _run(words: list[str], started: Callable[[], None]) -> int:
    from losslab.core.plumbing import child

    if words == [child.FLAG]:
        child.serve()

    from losslab.core.cli import arguments
    from losslab.core.i18n.language import language_of_environment, set_language, tr

    set_language(arguments.language_in(words) or language_of_environment())
    options = arguments.parse(words)
    if options.command == "train":
        from losslab.core.cli.report import report

        report(options)
    elif options.command == "export" and arguments.is_folder(options.file):
        from losslab.core.cli.answers import export_answers

        export_answers(options)
    elif options.command == "export":
        from losslab.gui.export.command import export

        export(options)
    elif options.command == "menu":
        from losslab.gui.desktop import desktop_entry

        if options.action == "add":
            print(tr("Added {path}", path=str(desktop_entry.add_to_menu())))
        else:
            desktop_entry.remove_from_menu()
    else:
        # What is imported stays for good, and from then on the window collects its own garbage.
        gc.disable()
        from losslab.gui.window.app import Code, run

        gc.freeze()
        code = Code(options.code, options.trust, options.shown)
        return run(options.file, options.present, options.lang, code, started)
    return 0


if __name__ == "__main__":
    sys.exit(main())
