"""Read the arguments, then open the window or run a command that needs no display."""

import io
import os
import sys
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old Windows console has no η or −

    from losslab.core.i18n.language import InputError

    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _run(words: list[str]) -> int:
    from losslab.core.processes import child

    if words == [child.FLAG]:
        child.serve()

    from losslab.core.cli import arguments
    from losslab.core.i18n.language import language_of_environment, set_language, tr

    set_language(arguments.language_in(words) or language_of_environment())
    options = arguments.parse(words)
    if options.command == "train":
        from losslab.core.cli.report import report

        report(options)
    elif options.command == "export":
        from losslab.gui.export.command import export

        export(options)
    elif options.command == "menu":
        from losslab.gui.shell import desktop_entry

        if options.action == "add":
            print(tr("Added {path}", path=str(desktop_entry.add_to_menu())))
        else:
            desktop_entry.remove_from_menu()
    else:
        from losslab.gui.shell.app import Code, run

        code = Code(options.code, options.trust, options.shown)
        return run(options.file, options.present, options.lang, code)
    return 0


if __name__ == "__main__":
    sys.exit(main())
