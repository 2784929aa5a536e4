import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from losslab.core.i18n.language import InputError
from losslab.gui.shell import desktop_entry
from losslab.gui.shell.desktop_entry import add_to_menu, remove_from_menu

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")
needs_desktop_tools = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("gio") and shutil.which("desktop-file-validate")),
    reason="needs Linux with gio and desktop-file-validate",
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    for variable in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(folder))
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


def test_adding_and_removing_can_be_repeated(home):
    entry = add_to_menu()
    assert add_to_menu() == entry
    assert entry.is_relative_to(home)
    assert entry.exists()
    remove_from_menu()
    remove_from_menu()
    assert not entry.exists()
    assert not [path for path in home.rglob("*") if path.is_file()]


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
    deadline = time.monotonic() + 20
    while not received.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert received.read_text() == f"{table}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="is about Linux")
def test_a_checkout_is_started_by_its_own_python(home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "")
    entry = add_to_menu()
    assert entry == home / ".local/share/applications/losslab.desktop"
    fields = dict(line.split("=", 1) for line in entry.read_text("utf-8").splitlines()[1:])
    main = Path(__file__).resolve().parents[2] / "main.py"
    assert fields["Exec"].endswith(f'"{sys.executable}" "{main}" %f')
    assert Path(fields["Icon"]).is_file()


@posix_only
def test_the_mac_wrapper_starts_the_program(mac, tmp_path, monkeypatch):
    received = pose_as_bundle(tmp_path / "Ana's apps", monkeypatch)
    contents = add_to_menu() / "Contents"
    description = plistlib.loads((contents / "Info.plist").read_bytes())
    subprocess.run([contents / "MacOS" / description["CFBundleExecutable"], "a b"], check=True)
    assert received.read_text() == "a b\n"
    assert (contents / "Resources" / description["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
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
