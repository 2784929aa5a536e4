"""LossLab's entry in the user's application menu, on Linux, Windows and macOS."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from losslab.core.i18n.language import InputError, Message
from losslab.core.version import VERSION

_MAC_WRAPPER_ID = "org.losslab.launcher"
# The values travel in the environment, so that no path is ever parsed as PowerShell.
_MAKE_SHORTCUT = (
    "$ErrorActionPreference = 'Stop';"
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LOSSLAB_LINK);"
    "$link.TargetPath = $env:LOSSLAB_TARGET;"
    "$link.Arguments = [string]$env:LOSSLAB_ARGUMENTS;"
    "$link.IconLocation = $env:LOSSLAB_ICON;"
    "$link.WorkingDirectory = $env:USERPROFILE;"
    "$link.Save()"
)


def add_to_menu() -> Path:
    """Make the menu start this copy of LossLab, and return the entry's path."""
    menu = _menu()
    try:
        menu.entry.parent.mkdir(parents=True, exist_ok=True)
        menu.add()
    except OSError as error:
        raise InputError(
            Message(
                "LossLab could not be added to the menu at {path}: {reason}",
                path=str(menu.entry),
                reason=error.strerror or str(error),
            )
        ) from error
    return menu.entry


def remove_from_menu() -> None:
    menu = _menu()
    try:
        if menu.has_entry():
            menu.remove()
    except OSError as error:
        raise InputError(
            Message(
                "LossLab could not be removed from the menu at {path}: {reason}",
                path=str(menu.entry),
                reason=error.strerror or str(error),
            )
        ) from error


def _menu() -> "_LinuxMenu | _WindowsMenu | _MacMenu":
    if sys.platform == "win32":
        return _WindowsMenu()
    if sys.platform == "darwin":
        return _MacMenu()
    return _LinuxMenu()


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # Resolving the interpreter's link would lead out of its virtual environment.
    python = Path(sys.executable)
    windowless = python.with_name("pythonw.exe")
    # main.py lies beside `gui` both in a checkout and in site-packages.
    main = Path(__file__).resolve().parents[2] / "main.py"
    return [str(windowless if windowless.exists() else python), str(main)]


def _icon() -> Path:
    return Path(str(files("losslab.gui.assets") / "icon.png"))


def _convert_icon(destination: Path) -> None:
    from PIL import Image

    destination.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(_icon()) as image:
        image.save(destination)


def _folder_from_environment(variable: str, in_home: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / in_home


class _LinuxMenu:
    def __init__(self) -> None:
        data = _folder_from_environment("XDG_DATA_HOME", ".local/share")
        self.entry = data / "applications" / "losslab.desktop"

    def has_entry(self) -> bool:
        return self.entry.is_file()

    def add(self) -> None:
        command = _command()
        if re.search("[%=]", command[0]):
            # The specification bars "=" from the program's path, and GLib misreads "%" there.
            command = ["/bin/sh", "-c", 'exec "$@"', "sh", *command]
        fields = {
            "Type": "Application",
            "Name": "LossLab",
            "Comment": "Watch linear classifiers learn",
            "Comment[pt_BR]": "Veja classificadores lineares aprenderem",
            "Exec": " ".join(map(_exec_argument, command)) + " %f",
            "Icon": str(_icon()),
            "Terminal": "false",
            "Categories": "Education;Math;",
            "StartupWMClass": "LossLab",
        }
        lines = [f"{key}={_desktop_value(value)}\n" for key, value in fields.items()]
        text = "[Desktop Entry]\n" + "".join(lines)
        self.entry.write_text(text, encoding="utf-8", errors="surrogateescape")

    def remove(self) -> None:
        self.entry.unlink()


def _exec_argument(argument: str) -> str:
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def _desktop_value(text: str) -> str:
    return text.translate(str.maketrans({"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"}))


class _WindowsMenu:
    def __init__(self) -> None:
        roaming = _folder_from_environment("APPDATA", "AppData/Roaming")
        self.entry = roaming / "Microsoft/Windows/Start Menu/Programs/LossLab.lnk"
        self._icon = roaming / "LossLab" / "menu.ico"

    def has_entry(self) -> bool:
        return self.entry.is_file()

    def add(self) -> None:
        _convert_icon(self._icon)
        target, *arguments = _command()
        result = subprocess.run(
            ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_SHORTCUT],
            env={
                **os.environ,
                "LOSSLAB_LINK": str(self.entry),
                "LOSSLAB_TARGET": target,
                "LOSSLAB_ARGUMENTS": subprocess.list2cmdline(arguments),
                "LOSSLAB_ICON": str(self._icon),
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
        if result.returncode != 0:
            raise OSError(result.stderr.strip().partition("\n")[0])

    def remove(self) -> None:
        self.entry.unlink()
        self._icon.unlink(missing_ok=True)


class _MacMenu:
    def __init__(self) -> None:
        self.entry = Path.home() / "Applications" / "LossLab.app"
        self._contents = self.entry / "Contents"

    def has_entry(self) -> bool:
        """True only for the wrapper: the real app may be kept under the same name."""
        description = self._contents / "Info.plist"
        return description.is_file() and _MAC_WRAPPER_ID.encode() in description.read_bytes()

    def add(self) -> None:
        if self.entry.exists() and not self.has_entry():
            raise InputError(Message("There is already an app at {path}.", path=str(self.entry)))
        program = self._contents / "MacOS" / "LossLab"
        program.parent.mkdir(parents=True, exist_ok=True)
        description = {
            "CFBundleName": "LossLab",
            "CFBundleIdentifier": _MAC_WRAPPER_ID,
            "CFBundleExecutable": program.name,
            "CFBundleIconFile": "LossLab.icns",
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": VERSION,
            # A script names no architecture, and Apple silicon would start it under Rosetta.
            "LSArchitecturePriority": ["arm64", "x86_64"],
        }
        (self._contents / "Info.plist").write_bytes(plistlib.dumps(description))
        program.write_text(f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n', encoding="utf-8")
        program.chmod(0o755)
        _convert_icon(self._contents / "Resources" / "LossLab.icns")

    def remove(self) -> None:
        shutil.rmtree(self.entry)
