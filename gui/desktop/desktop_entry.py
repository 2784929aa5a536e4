"""LossLab's entry in the application menu, on Linux, Windows and macOS.

With it, a double click on a .losslab file opens that file.
"""

import ctypes
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from losslab.core.i18n.language import InputError, Message
from losslab.core.scenes.lesson import SUFFIX
from losslab.core.support.version import VERSION
from losslab.gui.desktop.start_watch import DESKTOP, system_environment

_KIND_OF_FILE = "LossLab lesson"
_MIME_TYPE = "application/x-losslab"
_MIME_DESCRIPTION = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_MIME_TYPE}">
    <comment>{_KIND_OF_FILE}</comment>
    <comment xml:lang="pt_BR">Aula do LossLab</comment>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""
_MAC_WRAPPER_ID = "org.losslab.launcher"
_MAC_TYPE = "org.losslab.lesson"
# For the Info.plist of the wrapper and of the bundle. The Dock takes only the types named here.
MAC_DOCUMENTS = {
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _MAC_TYPE,
            "UTTypeDescription": _KIND_OF_FILE,
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.lstrip(".")]},
        }
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": _KIND_OF_FILE,
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_MAC_TYPE],
        },
        {
            "CFBundleTypeName": "Table",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
        },
    ],
}
_WINDOWS_CLASSES = r"Software\Classes"
_WINDOWS_TYPE = "LossLab.Lesson"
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
    return [str(windowless if windowless.exists() else python), str(main), DESKTOP]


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
        self._mime = data / "mime" / "packages" / "losslab.xml"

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
            "MimeType": f"{_MIME_TYPE};",
            "StartupWMClass": "LossLab",
        }
        lines = [f"{key}={_desktop_value(value)}\n" for key, value in fields.items()]
        text = "[Desktop Entry]\n" + "".join(lines)
        self.entry.write_text(text, encoding="utf-8", errors="surrogateescape")
        self._mime.parent.mkdir(parents=True, exist_ok=True)
        self._mime.write_text(_MIME_DESCRIPTION, encoding="utf-8")
        self._tell_the_desktop()

    def remove(self) -> None:
        self.entry.unlink()
        self._mime.unlink(missing_ok=True)
        self._tell_the_desktop()

    def _tell_the_desktop(self) -> None:
        for program, folder in (
            ("update-mime-database", self._mime.parents[1]),
            ("update-desktop-database", self.entry.parent),
        ):
            with suppress(FileNotFoundError):  # the menu works without them
                subprocess.run(
                    [program, folder], env=system_environment(), capture_output=True, check=False
                )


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
        """Say whether the shortcut exists, or the icon that remains if it is deleted by hand."""
        return self.entry.is_file() or self._icon.is_file()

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
        self._register(add=True)

    def remove(self) -> None:
        self._register(add=False)
        self.entry.unlink(missing_ok=True)
        self._icon.unlink(missing_ok=True)

    def _register(self, add: bool) -> None:
        """Set the file type for this user alone. A key comes before those inside it."""
        if sys.platform == "win32":
            import winreg

            values = {
                SUFFIX: _WINDOWS_TYPE,
                _WINDOWS_TYPE: _KIND_OF_FILE,
                rf"{_WINDOWS_TYPE}\DefaultIcon": str(self._icon),
                rf"{_WINDOWS_TYPE}\shell": "open",
                rf"{_WINDOWS_TYPE}\shell\open": "",
                rf"{_WINDOWS_TYPE}\shell\open\command": " ".join(
                    f'"{word}"' for word in (*_command(), "%1")
                ),
            }
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _WINDOWS_CLASSES) as classes:
                for key in values if add else reversed(values):
                    if add:
                        winreg.SetValue(classes, key, winreg.REG_SZ, values[key])
                    else:
                        with suppress(OSError):  # gone already, or holding another program's keys
                            winreg.DeleteKey(classes, key)
            associations_changed = 0x08000000
            ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)


class _MacMenu:
    def __init__(self) -> None:
        self.entry = Path.home() / "Applications" / "LossLab.app"
        self._contents = self.entry / "Contents"

    def has_entry(self) -> bool:
        """Only the wrapper counts: the real app may be kept under the same name."""
        description = self._contents / "Info.plist"
        return description.is_file() and _MAC_WRAPPER_ID.encode() in description.read_bytes()

    def add(self) -> None:
        import plistlib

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
            **MAC_DOCUMENTS,
        }
        (self._contents / "Info.plist").write_bytes(plistlib.dumps(description))
        program.write_text(f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n', encoding="utf-8")
        program.chmod(0o755)
        _convert_icon(self._contents / "Resources" / "LossLab.icns")

    def remove(self) -> None:
        shutil.rmtree(self.entry)
