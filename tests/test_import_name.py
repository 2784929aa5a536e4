"""The package has one name in a process, and leaves the user's own modules alone."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(program, folder):
    return subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)


@pytest.mark.slow
def test_a_users_own_core_and_gui_are_neither_used_nor_replaced(tmp_path):
    for name in ("core", "gui"):
        (tmp_path / f"{name}.py").write_text("mine = True")
    program = f"""
import core, gui, runpy, sys
before = list(sys.path)
main = runpy.run_path({str(ROOT / "main.py")!r})["main"]
print(main(["export", "twelve", "-o", "x.csv"]), sys.modules["core"].mine, sys.path == before)
"""
    assert run(program, tmp_path) == "0 True True\n"


@pytest.mark.slow
def test_a_checkout_still_offers_the_library_as_core():
    program = "from core import SGD, NeuralNetwork; print(NeuralNetwork(SGD()).training_algorithm)"
    assert run(program, ROOT).startswith("SGD(learning_rate='auto'")
