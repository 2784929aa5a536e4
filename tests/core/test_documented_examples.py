import re
from pathlib import Path

from losslab.core.files import lesson_file

from .support import run_of

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_run(capsys):
    exec("\n".join(examples("programming.md", "python")), {})
    assert "['yes']" in capsys.readouterr().out


def test_the_example_file_opens_and_trains():
    (text,) = examples("file-format.md", "json")
    (scene,) = lesson_file.parse(text.encode(), "example").scenes
    assert run_of(scene.experiment).mistakes[[0, -1]].tolist() == [2, 0]
