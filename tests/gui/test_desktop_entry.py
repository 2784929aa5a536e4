import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from losslab.core.i18n.language import InputError
from losslab.gui.desktop import desktop_entry
from losslab.gui.desktop.desktop_entry import add_to_menu, remove_from_menu

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")
needs_desktop_tools = pytest.mark.skipif(
    sys.platform != "linux"
    or not all(map(shutil.which, ("gio", "desktop-file-validate", "update-mime-database"))),
    reason="needs Linux with gio, desktop-file-utils and shared-mime-info",
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    for variable in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.setattr(desktop_entry, "_WINDOWS_CLASSES", r"Software\LossLab tests")
    return folder


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(desktop_entry, "_menu", desktop_entry._MacMenu)


def pose_as_bundle(folder: Path, monkeypatch) -> Path:
    """Stand in for the frozen program. Returns the file in which it writes its arguments."""
    folder.mkdir()
    program = folder / "LossLab"
    program.write_text(
        '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.part" && mv "$0.part" "$0.arguments"\n'
    )
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    return folder / "LossLab.arguments"


def awaited(file: Path) -> str:
    deadline = time.monotonic() + 20
    while not file.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return file.read_text()


def test_adding_and_removing_can_be_repeated(home):
    entry = add_to_menu()
    assert add_to_menu() == entry
    assert entry.is_relative_to(home)
    assert entry.exists()
    remove_from_menu()
    remove_from_menu()
    assert not entry.exists()
    left = [path for path in home.rglob("*") if path.is_file()]  # the desktop's own indexes
    assert not [path for path in left if b"losslab" in path.read_bytes().lower()]
    assert not [path for path in left if "losslab" in str(path.relative_to(home)).lower()]


def test_a_menu_that_cannot_be_written_is_reported(home):
    home.write_text("a file where the folder belongs")
    with pytest.raises(InputError, match="could not be added to the menu"):
        add_to_menu()
    assert home.read_text() == "a file where the folder belongs"


@needs_desktop_tools
@pytest.mark.parametrize("folder", ["my aulas de revisão", "a\"b'c$HOME`d`\\e", "100% a=b %f"])
def test_the_linux_entry_is_valid_and_opens_a_file(folder, tmp_path, monkeypatch):
    received = pose_as_bundle(tmp_path / folder, monkeypatch)
    entry = add_to_menu()
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    table = tmp_path / "my data.csv"
    subprocess.run(["gio", "launch", entry, table], check=True)
    assert awaited(received) == f"{table}\n"


@needs_desktop_tools
def test_linux_opens_a_lesson_with_losslab(tmp_path, monkeypatch):
    received = pose_as_bundle(tmp_path / "app", monkeypatch)
    add_to_menu()
    lesson = tmp_path / "aula 1.losslab"
    lesson.write_text('{"format": "losslab"}')
    subprocess.run(["gio", "open", lesson], check=True)
    assert awaited(received) == f"{lesson}\n"


@pytest.mark.skipif(sys.platform != "win32", reason="is about Windows")
def test_windows_opens_a_lesson_with_losslab():
    import winreg

    def value(key):
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\LossLab tests\{key}")

    add_to_menu()
    kind = value(".losslab")
    assert value(rf"{kind}\shell\open\command").endswith(r'\main.py" "--from-desktop" "%1"')
    assert Path(value(rf"{kind}\DefaultIcon")).is_file()
    remove_from_menu()
    for key in (".losslab", kind):
        with pytest.raises(FileNotFoundError):
            value(key)


@pytest.mark.skipif(sys.platform != "linux", reason="is about Linux")
def test_a_checkout_is_started_by_its_own_python(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "")
    entry = add_to_menu()
    assert entry == home / ".local/share/applications/losslab.desktop"
    fields = dict(line.split("=", 1) for line in entry.read_text("utf-8").splitlines()[1:])
    main = Path(__file__).resolve().parents[2] / "main.py"
    assert fields["Exec"].endswith(f'"{sys.executable}" "{main}" "--from-desktop" %f')
    assert Path(fields["Icon"]).is_file()


@posix_only
def test_the_mac_wrapper_starts_the_program(mac, tmp_path, monkeypatch):
    received = pose_as_bundle(tmp_path / "Ana's apps", monkeypatch)
    contents = add_to_menu() / "Contents"
    description = plistlib.loads((contents / "Info.plist").read_bytes())
    subprocess.run([contents / "MacOS" / description["CFBundleExecutable"], "a b"], check=True)
    assert received.read_text() == "a b\n"
    assert (contents / "Resources" / description["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    (declared,) = description["UTExportedTypeDeclarations"]
    assert declared["UTTypeTagSpecification"] == {"public.filename-extension": ["losslab"]}
    opened = description["CFBundleDocumentTypes"][0]["LSItemContentTypes"]
    assert opened == [declared["UTTypeIdentifier"]]
    remove_from_menu()
    assert not contents.parent.exists()


def test_the_real_mac_app_is_never_replaced_or_removed(mac, home):
    description = home / "Applications/LossLab.app/Contents/Info.plist"
    description.parent.mkdir(parents=True)
    real = plistlib.dumps({"CFBundleIdentifier": "org.losslab.app"})
    description.write_bytes(real)
    with pytest.raises(InputError, match="already an app"):
        add_to_menu()
    remove_from_menu()
    assert description.read_bytes() == real
