"""Read the arguments, then open the window or run a command that needs no display."""

import io
import os
import sys
from pathlib import Path


def main(argv: list[str] | None = None) -> int:
    # Installed as losslab.main, this is what lets `gui` import `core` as it does in a checkout.
    folder = str(Path(__file__).resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # Our matrices have six columns at most; more threads would only fight the window for a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old Windows console has no η or −

    from core.i18n.language import InputError

    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _run(words: list[str]) -> int:
    from core.cli import arguments
    from core.i18n.language import language_of_environment, set_language, tr

    set_language(arguments.language_in(words) or language_of_environment())
    options = arguments.parse(words)
    if options.command == "train":
        from core.cli.report import report

        report(options)
    elif options.command == "export":
        from gui.export.command import export

        export(options)
    elif options.command == "menu":
        from gui.shell import desktop_entry

        if options.action == "add":
            print(tr("Added {path}", path=str(desktop_entry.add_to_menu())))
        else:
            desktop_entry.remove_from_menu()
    else:
        from gui.shell.app import run

        return run(options.file, options.present, options.lang)
    return 0


if __name__ == "__main__":
    sys.exit(main())
