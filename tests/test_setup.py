"""The launchers, run on a small project whose dependencies are local wheels."""

import json
import os
import platform
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from scripts import bootstrap

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="is about Windows")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="is about Linux")

MAIN = """
import json, os, sys
import first
print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd()}))
sys.exit(2 if "bad" in sys.argv else 0)
"""
SLOW_WINDOW = """
import os, pathlib, sys, time
time.sleep(4)
if "crash" in sys.argv:
    print("its last words", flush=True)
    os._exit(7)
pathlib.Path(os.environ["LOSSLAB_STARTED"]).touch()
while not os.path.exists("quit"):
    time.sleep(0.05)
"""
ABSENT = bootstrap.SystemPackage("liblosslab-absent.so.1", "for-apt", "for-dnf", "for-pacman")


class Project:
    def __init__(self, folder: Path) -> None:
        self.outside = folder
        self.root = folder / "my lectures"
        self.wheels = folder / "wheels"
        self.wheels.mkdir()
        shutil.copytree(bootstrap.ROOT / "scripts", self.root / "scripts")
        for launcher in bootstrap.ROOT.glob("LossLab-*"):
            shutil.copy(launcher, self.root)
        (self.root / "main.py").write_text(MAIN)
        self.require("first")
        self.publish("first")

    def require(self, *names: str) -> None:
        text = f'[project]\nname = "losslab"\ndependencies = {json.dumps(names)}\n'
        (self.root / "pyproject.toml").write_text(text)

    def publish(self, name: str) -> None:
        info = f"{name}-1.dist-info"
        with zipfile.ZipFile(self.wheels / f"{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", "")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{info}/RECORD", "")

    def launch(self, launcher: str, *arguments: str, **variables: str) -> subprocess.Popen[str]:
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.wheels.as_uri()}
        variables["LOCALAPPDATA"] = str(self.outside)
        return subprocess.Popen(
            [self.root / launcher, *arguments],
            cwd=self.outside,
            env={**os.environ, **offline, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def train(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        launcher = "scripts/start.cmd" if sys.platform == "win32" else "scripts/start"
        process = self.launch(launcher, "train", *arguments, **variables)
        output, errors = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def programs(folder: Path, **scripts: str) -> str:
    """A PATH with these shell scripts and the few tools that the launchers use."""
    folder /= "bin"
    folder.mkdir()
    for tool in ("sh", "dirname", "readlink"):
        (folder / tool).symlink_to(shutil.which(tool))
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return str(folder)


def test_the_set_up_is_done_once_and_follows_the_dependencies(project):
    for name in ("pip", "venv", "ensurepip", "tomllib", "sitecustomize"):
        (project.outside / f"{name}.py").write_text("open('ran', 'w')")
    first = project.train("my data.csv")
    assert "installing the dependencies" in first.stderr
    seen = json.loads(first.stdout)
    assert seen["arguments"] == ["train", "my data.csv"]
    assert project.outside.samefile(seen["folder"])

    second = project.train("bad")
    assert (second.returncode, second.stderr) == (2, "")

    project.require("first", "second")
    offline = project.train()
    assert (offline.returncode, offline.stdout) == (1, "")
    assert "Check the network" in offline.stderr

    project.require("first")
    assert project.train().stderr == "", "a failed addition spoiled what was working"

    project.require("first", "second")
    project.publish("second")
    assert "Successfully installed second-1" in project.train().stderr
    assert not (project.outside / "ran").exists(), "a module in the current folder was run"


@posix_only
def test_a_killed_set_up_is_redone_once_by_two_simultaneous_starts(project):
    import psutil

    killed = project.launch("scripts/start", "train")
    assert any("installing the dependencies" in line for line in killed.stderr)
    parent = psutil.Process(killed.pid)
    while not (children := parent.children()):
        time.sleep(0.01)
    for process in (parent, *children):
        process.kill()
    killed.communicate()
    (packages,) = project.root.glob(".venv/lib/python*/site-packages")
    (packages / "first").mkdir()
    (packages / "first" / "__init__.py").write_text("half a package")

    starts = [project.launch("scripts/start", "train") for _ in range(2)]
    progress = "".join(start.communicate()[1] for start in starts)
    assert [start.returncode for start in starts] == [0, 0], progress
    assert progress.count("creating a private") == 1


@posix_only
def test_an_old_python_is_named(project):
    old = '[ "$1" = --version ] && echo Python 3.9.2'
    result = project.train(PATH=programs(project.outside, python3=old))
    assert result.returncode == 1
    assert "3.11 or newer, and found Python 3.9.2" in result.stderr


@linux_only
def test_a_first_double_click_opens_a_terminal(project):
    path = programs(project.outside, python3=f'exec "{sys.executable}" "$@"', xterm='echo "$@"')
    output, _ = project.launch("LossLab-Linux.sh", "a.csv", PATH=path).communicate()
    assert output == f"-e sh {project.root / 'LossLab-Linux.sh'} a.csv\n"


def test_a_double_click_waits_for_the_window_and_explains_a_late_crash(project):
    (project.root / "main.py").write_text(SLOW_WINDOW)
    launcher = "LossLab-Windows.cmd" if sys.platform == "win32" else "LossLab-macOS.command"
    failed = project.launch(launcher, "--version", "crash")
    shown = "".join(failed.communicate())
    assert failed.returncode == 1
    for words in ("its last words", "exit status 7", "delete the folder", "Press "):
        assert words in shown

    opened = project.launch(launcher, "--version")
    try:
        assert (opened.communicate(), opened.returncode) == (("", ""), 0)
    finally:
        (project.outside / "quit").touch()


@windows_only
def test_a_python_that_is_a_batch_file_or_only_in_the_environment_will_do(project):
    system = str(Path(os.environ["SYSTEMROOT"], "System32"))
    (project.outside / "shims").mkdir()
    (project.outside / "shims" / "python.bat").write_text('@"%REAL_PYTHON%" %*\n')
    shimmed = {"PATH": f"{project.outside / 'shims'};{system}", "REAL_PYTHON": sys.executable}
    assert json.loads(project.train("1 - m^2", **shimmed).stdout)["arguments"][1] == "1 - m^2"
    assert project.train("bad", **shimmed).returncode == 2
    assert project.train("bad", PATH=system).returncode == 2

    (record,) = project.outside.rglob("losslab-installed.json")
    record.with_name("losslab-unfinished").touch()
    redone = project.train("bad", PATH=system)
    assert redone.returncode == 2 and "creating a private" in redone.stderr, redone.stderr


@pytest.mark.parametrize(
    ("system", "machine", "too_old", "new_enough", "named"),
    [
        ("Darwin", "arm64", "12.7.6", "13.0", "macOS 12.7.6, and Qt needs 13 "),
        ("Darwin", "x86_64", "10.15.7", "10.16", "macOS 10.15.7"),
        ("Windows", "AMD64", "6.3.9600", "10.0.17763", "Windows 6.3.9600"),
        ("Linux", "x86_64", "2.4", "2.34", "glibc 2.4, and Qt needs 2.34"),
        ("Linux", "aarch64", "2.36", "2.39", "glibc 2.36, and Qt needs 2.39"),
    ],
)
def test_a_system_too_old_for_qt_is_named_before_anything_is_installed(
    system, machine, too_old, new_enough, named, tmp_path, monkeypatch
):
    def pose(version):
        monkeypatch.setattr(platform, "mac_ver", lambda: (version, (), machine))
        monkeypatch.setattr(platform, "version", lambda: version)
        monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", version))

    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    pose(new_enough)
    bootstrap.check_system()
    pose(too_old)
    with pytest.raises(bootstrap.SetupError, match=named):
        bootstrap.run("start", ["train"])
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_the_environments_python_is_started_by_a_path_with_no_dots(project):
    python = project.root / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$0"\n')
    python.chmod(0o755)
    started = subprocess.check_output(["./start"], cwd=project.root / "scripts", text=True)
    assert started == f"{python.resolve()}\n"


@pytest.mark.parametrize(
    ("system", "release", "newest"),
    [
        ("darwin", "23.0.0", "6.11.3"),
        ("darwin", "23.3.0", "6.11.3"),
        ("darwin", "23.4.0", "6.12.1"),
        ("win32", "10", "6.12.1"),
        ("linux", "6.1.0-18-amd64", "6.12.1"),
    ],
)
def test_each_system_gets_a_qt_that_starts_on_it(system, release, newest):
    versions = ["6.11.3", "6.12.1", "6.13.0"]
    environment = {"sys_platform": system, "platform_release": release}
    for each in map(Requirement, bootstrap.declared_requirements()[""]):
        applies = each.marker is None or each.marker.evaluate(environment)
        if applies and each.name == "PySide6-Essentials":
            versions = list(each.specifier.filter(versions))
    assert versions[-1] == newest


@pytest.mark.parametrize(
    ("system", "checkout", "moved"),
    [
        ("Windows", "/ana/losslab", False),
        ("Windows", "/ana/OneDrive - Universidade/aulas/losslab", True),
        ("Windows", "/ana/" + "aulas/" * 20, True),
        ("Linux", "/ana/" + "aulas/" * 20, False),
    ],
)
def test_windows_keeps_an_environment_out_of_onedrive_and_of_long_paths(
    system, checkout, moved, tmp_path, monkeypatch
):
    def folder_for(root):
        monkeypatch.setattr(bootstrap, "ROOT", root)
        return bootstrap.environment_folder(".venv")

    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    monkeypatch.setenv("OneDriveCommercial", "/ana/OneDrive - Universidade")
    root = Path(checkout)
    assert folder_for(root).parent == (tmp_path / "LossLab" if moved else root)
    assert folder_for(root) == folder_for(root) != folder_for(root / "copy")


@pytest.mark.parametrize("system", ["Windows", "Linux"])
def test_a_failure_in_a_folder_too_long_for_windows_says_so(system, tmp_path, monkeypatch):
    environment = bootstrap.Environment(tmp_path / ("a" * bootstrap.LONGEST_FOLDER))
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(environment, "_create", lambda: None)
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 1)
    with pytest.raises(bootstrap.SetupError) as failure:
        environment.prepare()
    assert ("too long for Windows" in str(failure.value)) == (system == "Windows")


def test_a_python_without_ensurepip_is_explained(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(bootstrap.SetupError, match=r"apt-get install -y python3\.\d+-venv"):
        bootstrap.Environment(tmp_path / ".venv").prepare()


def test_an_extra_that_includes_another_never_asks_pip_for_losslab():
    declared = bootstrap.declared_requirements()
    assert declared[""] < declared["test"] < declared["dev"]
    assert not [name for name in declared["dev"] if name.startswith("losslab")]


@pytest.mark.parametrize(
    ("arguments", "variables", "libraries"),
    [
        (["train", "iris"], {}, ()),
        (["--lang", "pt_BR", "train", "iris"], {}, ()),
        (["--help"], {}, ()),
        (["export", "lesson"], {}, bootstrap.DRAWING_LIBRARIES),
        ([], {"WAYLAND_DISPLAY": "wayland-0"}, bootstrap.DRAWING_LIBRARIES),
        ([], {}, bootstrap.WINDOW_LIBRARIES),
        (["train.csv"], {}, bootstrap.WINDOW_LIBRARIES),
    ],
)
def test_a_command_asks_only_for_the_libraries_it_uses(
    arguments, variables, libraries, monkeypatch
):
    for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert bootstrap.libraries_for(arguments) == libraries


@linux_only
@pytest.mark.parametrize(
    ("manager", "command"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y for-apt"),
        ("dnf", "sudo dnf install -y for-dnf"),
        ("pacman", "sudo pacman -S --needed --noconfirm for-pacman"),
        ("other", "with your package manager, then try again."),
    ],
)
def test_a_user_without_rights_gets_the_exact_command(manager, command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", programs(tmp_path, **{manager: "exit 1"}))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(bootstrap.SetupError, match=ABSENT.file) as raised:
        bootstrap.ensure_system_packages([ABSENT])
    assert str(raised.value).endswith(command)


@linux_only
def test_root_installs_only_what_is_missing(tmp_path, monkeypatch, capfd):
    install = f'echo "$@" > "{tmp_path}/asked"; /bin/ln -s sh "{tmp_path}/bin/tool"'
    monkeypatch.setenv("PATH", programs(tmp_path, dnf=install))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    present = bootstrap.SystemPackage("sh", "dash", "bash", "bash")
    bootstrap.ensure_system_packages([ABSENT._replace(file="tool"), present])
    assert (tmp_path / "asked").read_text() == "install -y for-dnf\n"
    assert "dnf install -y for-dnf" in capfd.readouterr().err


def test_test_paths_are_read_from_the_callers_folder(tmp_path, monkeypatch):
    (tmp_path / "core").mkdir()
    (tmp_path / "test_a.py").touch()
    monkeypatch.chdir(tmp_path)
    anchored = bootstrap.anchor_test_paths(["-k", "core", "test_a.py::test_b"])
    assert anchored == ["-k", "core", f"{tmp_path / 'test_a.py'}::test_b"]
