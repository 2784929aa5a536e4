"""Prepare a private Python environment, then run something in it.

Every launcher ends here. Nothing is installed yet, so only the standard library is used.
Progress goes to standard error, which keeps the output of `train --json` fit for a pipe.

    bootstrap.py start [ARGS]   run LossLab
    bootstrap.py open [ARGS]    run LossLab apart from this terminal, for a double-click
    bootstrap.py ready          exit with 0 if `open` has nothing to set up
    bootstrap.py test [ARGS]    run pytest
    bootstrap.py dev            install the linters and the build tools too
    bootstrap.py bundle         build the app that needs no Python
"""

import ctypes
import hashlib
import io
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent.parent
REFUSED = 2  # the exit status of main.py for bad input, which it has explained
PIP = ("-I", "-m", "pip")  # without -I, a pip.py in the current folder would be run in its place
# Windows allows a path 259 characters, and PySide6's files take 137 of them below the environment.
LONGEST_FOLDER = 110


class SetupError(Exception):
    """The set-up cannot go on. The message says what to do about it."""


class SystemPackage(NamedTuple):
    """Each family of Linux has its own name for the package that holds a library or program."""

    file: str
    apt: str
    dnf: str
    pacman: str

    def is_present(self) -> bool:
        if ".so" not in self.file:
            return shutil.which(self.file) is not None
        try:
            ctypes.CDLL(self.file)
        except OSError:
            return False
        return True


# What Qt's wheels link against and do not carry, from `readelf -d` on their libraries.
DRAWING_LIBRARIES = (
    SystemPackage("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    SystemPackage("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    SystemPackage("libX11.so.6", "libx11-6", "libX11", "libx11"),
    SystemPackage("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    SystemPackage("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig"),
    SystemPackage("libfreetype.so.6", "libfreetype6", "freetype", "freetype2"),
    SystemPackage("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    SystemPackage("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    SystemPackage("libzstd.so.1", "libzstd1", "libzstd", "zstd"),
)
X11_LIBRARIES = (
    SystemPackage("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    SystemPackage("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    SystemPackage("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    SystemPackage("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    SystemPackage("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    SystemPackage("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    SystemPackage(
        "libxcb-render-util.so.0",
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    SystemPackage("libxcb-render.so.0", "libxcb-render0", "libxcb", "libxcb"),
    SystemPackage("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    SystemPackage("libxcb-shm.so.0", "libxcb-shm0", "libxcb", "libxcb"),
    SystemPackage("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    SystemPackage("libxcb-util.so.1", "libxcb-util1", "xcb-util", "xcb-util"),
    SystemPackage("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    SystemPackage("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb", "libxcb"),
    SystemPackage(
        "libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"
    ),
)
WINDOW_LIBRARIES = DRAWING_LIBRARIES + X11_LIBRARIES
TEST_PROGRAMS = (
    SystemPackage("Xvfb", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    SystemPackage("xrandr", "x11-xserver-utils", "xrandr", "xorg-xrandr"),
    SystemPackage("xdotool", "xdotool", "xdotool", "xdotool"),
)
BROWSER = SystemPackage("chromium", "chromium", "chromium", "chromium")
WEBKIT = SystemPackage("WebKitWebDriver", "webkit2gtk-driver", "", "")  # installed on Debian only
BUNDLE_PROGRAMS = (SystemPackage("objdump", "binutils", "binutils", "binutils"),)


def say(text: str) -> None:
    print(f"LossLab: {text}", file=sys.stderr, flush=True)


def succeeds(command: Sequence[str | Path]) -> bool:
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def check_system() -> None:
    """Refuse a system too old for Qt's wheels, which pip would report as a missing package."""
    system = platform.system()
    if sys.maxsize < 2**32:
        raise SetupError("this Python is 32-bit. Install a 64-bit one, then try again.")
    if system == "Darwin":
        name, found, oldest = "macOS", platform.mac_ver()[0], "13"
    elif system == "Windows":
        name, found, oldest = "Windows", platform.version(), "10.0.17763"
    else:
        name, found = "glibc", platform.libc_ver()[1]
        oldest = "2.39" if platform.machine() == "aarch64" else "2.34"
    # To a Python built for old Macs, every macOS since 11 calls itself 10.16.
    if found not in ("", "10.16") and _numbers(found) < _numbers(oldest):
        raise SetupError(
            f"this computer has {name} {found}, and Qt needs {oldest} or newer. "
            "Update the system, or use another computer."
        )


def _numbers(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", version)]


def libraries_for(arguments: Sequence[str]) -> Sequence[SystemPackage]:
    """Return the system libraries that `main.py` needs for these arguments."""
    words = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if before != "--lang" and not word.startswith("-")
    ]
    command = words[0] if words else ""
    if command in ("train", "menu") or {"-h", "--help", "--version"} & set(arguments):
        return ()
    usual_platform = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    chosen = os.environ.get("QT_QPA_PLATFORM") or usual_platform
    return WINDOW_LIBRARIES if command != "export" and "xcb" in chosen else DRAWING_LIBRARIES


def browser_packages() -> tuple[SystemPackage, ...]:
    """Return the browsers for the web page's tests. Ubuntu has Chromium only as a snap."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return ()
    family = {release["ID"], *release.get("ID_LIKE", "").split()}
    packaged = family & {"debian", "fedora", "arch"} and not family & {"ubuntu", "rhel"}
    if not packaged:
        return ()
    return (BROWSER, WEBKIT) if "debian" in family else (BROWSER,)


def missing_from_system(packages: Sequence[SystemPackage]) -> list[SystemPackage]:
    on_linux = sys.platform == "linux"
    return [package for package in packages if on_linux and not package.is_present()]


def install_commands(packages: Sequence[SystemPackage]) -> list[list[str]]:
    if shutil.which("apt-get"):
        names = sorted({package.apt for package in packages})
        return [["apt-get", "update"], ["apt-get", "install", "-y", *names]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted({package.dnf for package in packages})]]
    if shutil.which("pacman"):
        names = sorted({package.pacman for package in packages})
        return [["pacman", "-S", "--needed", "--noconfirm", *names]]
    return []


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def ensure_system_packages(packages: Sequence[SystemPackage]) -> None:
    missing = missing_from_system(packages)
    if not missing:
        return
    sudo = [] if is_root() else ["sudo"]
    commands = [sudo + command for command in install_commands(missing)]
    if is_root() or (sys.stdin.isatty() and shutil.which("sudo")):
        for command in commands:
            say(f"installing system packages: {shlex.join(command)}")
            # One dead source fails `apt-get update`, and the install may work all the same.
            succeeds(command)
        missing = missing_from_system(missing)
    if missing:
        files = ", ".join(package.file for package in missing)
        advice = "Install them with your package manager, then try again."
        if commands:
            advice = "Run this, then try again:\n\n    " + " && ".join(map(shlex.join, commands))
        raise SetupError(f"this system lacks {files}. {advice}")


def declared_requirements() -> dict[str, set[str]]:
    """Return what pyproject.toml asks for, by extra. The app alone is the extra with no name."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = {"": [], **project.get("optional-dependencies", {})}

    def expand(extra: str) -> Iterator[str]:
        for requirement in extras[extra]:
            # Left to pip, `losslab[test]` would fetch a stranger's package of that name.
            if own := re.fullmatch(rf"{project['name']}\[(.+)\]", requirement):
                for included in own[1].split(","):
                    yield from expand(included.strip())
            else:
                yield requirement

    return {extra: {*project["dependencies"], *expand(extra)} for extra in extras}


def on_windows() -> bool:
    return platform.system() == "Windows"


def environment_folder(name: str) -> Path:
    """Return a folder in the checkout, unless Windows would sync it or find its paths too long."""
    inside, local = ROOT / name, os.environ.get("LOCALAPPDATA")
    if not on_windows() or not local:
        return inside
    variables = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")
    synced = any(ROOT.is_relative_to(each) for each in map(os.environ.get, variables) if each)
    if not synced and len(str(inside)) <= LONGEST_FOLDER:
        return inside
    checkout = hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]
    outside = Path(local, "LossLab", f"{name.lstrip('.')}-{checkout}")
    # Windows redirects what the Store's Python writes there, so only a made folder has a real path.
    outside.mkdir(parents=True, exist_ok=True)
    return outside.resolve()


class Environment:
    """A virtual environment that remembers which requirements it satisfies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        self._record = folder / "losslab-installed.json"
        self._unfinished = folder / "losslab-unfinished"
        self._guard = folder / "losslab-guard"

    def is_ready(self, extra: str = "") -> bool:
        return declared_requirements()[extra] <= self._installed()

    def prepare(self, extra: str = "") -> None:
        if self.is_ready(extra):
            return
        self.folder.mkdir(exist_ok=True)
        with self._exclusive():
            if self.is_ready(extra):
                return
            declared = declared_requirements()
            still_declared = self._installed() & set().union(*declared.values())
            if self._unfinished.exists() or not self._probe(*PIP, "--version"):
                self._create()
                still_declared = set()
            self._install(declared[extra] | still_declared)

    def _probe(self, *arguments: str) -> str:
        """Return what the environment's Python prints, or nothing if it fails."""
        try:
            result = subprocess.run([self.python, *arguments], capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return ""
        return result.stdout.decode(errors="replace").strip()

    def _python_version(self) -> str:
        # A system upgrade can swap the Python underneath, which then sees none of the packages.
        return self._probe("-IS", "-c", "import sys; print(sys.implementation.cache_tag)")

    def _installed(self) -> set[str]:
        try:
            record = json.loads(self._record.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return set()
        if self._unfinished.exists() or record["python"] != self._python_version():
            return set()
        return set(record["requirements"])

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        """Make an impatient second double-click wait. The system lets go if the holder dies."""
        with self._guard.open("w") as guard:
            if not _try_to_lock(guard.fileno()):
                say("waiting for another set-up to finish")
                while not _try_to_lock(guard.fileno()):
                    time.sleep(0.5)
            yield

    def _create(self) -> None:
        if not (find_spec("venv") and find_spec("ensurepip")):
            package = f"python3.{sys.version_info.minor}-venv"
            raise SetupError(
                "this Python lacks its venv or ensurepip module. On Debian and Ubuntu, run this, "
                f"then try again:\n\n    sudo apt-get install -y {package}"
            )
        import venv

        say(f"creating a private Python environment in {self.folder}")
        self._unfinished.touch()
        # Windows lets a running program be moved but not deleted, and this may be the one.
        retired = self.folder / "losslab-old-python"
        if sys.platform == "win32" and self.python.exists():
            self.python.replace(retired)
        for leftover in set(self.folder.iterdir()) - {self._guard, self._unfinished, retired}:
            if leftover.is_dir() and not leftover.is_symlink():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
        try:
            venv.create(self.folder, with_pip=True, symlinks=sys.platform != "win32")
        except (subprocess.CalledProcessError, ValueError) as error:
            raise SetupError(f"could not create {self.folder}: {error}") from error

    def _install(self, requirements: set[str]) -> None:
        say("installing the dependencies. This takes a few minutes, once.")
        # A killed pip can leave half a package that it later takes for a whole one.
        self._unfinished.touch()
        pip = [str(self.python), *PIP, "install", "--disable-pip-version-check"]
        status = subprocess.call(
            [*pip, "--prefer-binary", *sorted(requirements)], stdout=sys.stderr
        )
        if status == 0:
            record = {"python": self._python_version(), "requirements": sorted(requirements)}
            self._record.write_text(json.dumps(record, indent=2), encoding="utf-8")
        if status >= 0:
            # When pip gives up by itself, say for want of a network, what worked still works.
            self._unfinished.unlink()
        if status != 0:
            raise SetupError(
                f"the dependencies could not be installed; pip says why above. {self._advice()}"
            )
        say("the set-up is complete.")

    def _advice(self) -> str:
        usual = (
            "Check the network connection and the free disk space, then try again. "
            "If pip lists versions but none fits, this Python may be too new for them."
        )
        if not on_windows() or len(str(self.folder)) <= LONGEST_FOLDER:
            return usual
        return (
            f"If it misses a file, the path of {self.folder} is too long for Windows: "
            f"move LossLab to a short one outside OneDrive, such as C:\\LossLab. {usual}"
        )


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def become(*command: str | Path) -> NoReturn:
    if sys.platform == "win32":
        # There exec returns to the shell at once and loses the exit status.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def open_detached(environment: Environment, arguments: Sequence[str]) -> None:
    """Start the window so that it outlives this terminal, and wait until it says that it is up."""
    python, flags = environment.python, 0
    if sys.platform == "win32":
        python, flags = python.with_name("pythonw.exe"), subprocess.DETACHED_PROCESS
    log = environment.folder / "losslab-last-start.log"
    with tempfile.TemporaryDirectory() as folder, log.open("wb") as output:
        sign = Path(folder, "started")
        window = subprocess.Popen(
            [python, ROOT / "main.py", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | {"LOSSLAB_STARTED": str(sign)},
            start_new_session=True,
            creationflags=flags,
        )
        while window.poll() is None and not sign.exists():
            time.sleep(0.05)
        if sign.exists() or window.returncode == 0:
            return
    print(log.read_text(encoding="utf-8", errors="replace"), file=sys.stderr)
    if window.returncode == REFUSED:
        raise SetupError("the window did not open, for the reason above.")
    raise SetupError(
        f"the window did not open (exit status {window.returncode}).\n"
        f"Try once more. If it fails again, delete the folder {environment.folder}\n"
        "and start again, which installs the libraries afresh. Your lessons are not in it.\n"
        f"The details are in {log}"
    )


def anchor_test_paths(arguments: Sequence[str]) -> list[str]:
    """Make paths typed in the caller's folder absolute, since pytest runs in the project's."""
    anchored = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        path, separator, test = argument.partition("::")
        is_path = before not in ("-k", "-m") and os.path.exists(path)  # noqa: PTH110 (never raises)
        anchored.append(f"{Path(path).absolute()}{separator}{test}" if is_path else argument)
    return anchored


def run(task: str, arguments: Sequence[str]) -> None:
    check_system()
    environment = Environment(environment_folder(".venv"))
    match task:
        case "ready":
            ready = environment.is_ready() and not missing_from_system(libraries_for(arguments))
            sys.exit(0 if ready else 1)
        case "start" | "open":
            ensure_system_packages(libraries_for(arguments))
            environment.prepare()
            if task == "start":
                become(environment.python, ROOT / "main.py", *arguments)
            open_detached(environment, arguments)
        case "test":
            ensure_system_packages(WINDOW_LIBRARIES + TEST_PROGRAMS + browser_packages())
            environment.prepare("test")
            arguments = anchor_test_paths(arguments)
            os.chdir(ROOT)
            become(environment.python, "-m", "pytest", "-n2", "--dist=loadgroup", *arguments)
        case "dev":
            environment.prepare("dev")
        case "bundle":
            # PyInstaller takes whatever is importable, so it gets an environment of its own.
            environment = Environment(environment_folder(".venv-bundle"))
            ensure_system_packages(WINDOW_LIBRARIES + BUNDLE_PROGRAMS)
            environment.prepare("bundle")
            become(environment.python, ROOT / "scripts" / "build_bundle.py", *arguments)
        case _:
            sys.exit(__doc__)


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # as main.py does
    try:
        run(task, arguments)
    except SetupError as error:
        sys.exit(f"LossLab: {error}")
    except OSError as error:
        sys.exit(
            f"LossLab: {error}\nClose any LossLab window, and check that the disk has room and "
            f"that you may write in {ROOT}. Then try again."
        )
    except KeyboardInterrupt:
        say("interrupted. The next start finishes the set-up.")
        sys.exit(130)


if __name__ == "__main__":
    main()
