"""A folder of students' files becomes one table."""

import csv
import json
from dataclasses import replace

import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.files import lesson_file
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.defaults import set_up
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Attempt, Caption, scene_of
from losslab.core.scenes.students import describe_changes, for_students
from losslab.core.scenes.your_line import YourLine
from main import main

AS_SET = scene_of(set_up(built_in("unit-square")))


def hand_in(path, name, answer, question="Which is faster?", **settings):
    """Write a student's file of three scenes, with the second answered."""
    scene = for_students(replace(AS_SET, captions={"en": Caption("Rates", question, "This one")}))
    changed = edits.with_settings(AS_SET, **settings) if settings else None
    scenes = scene, replace(scene, attempt=Attempt(answer, changed)), scene
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lesson_file.content_of(Document(scenes, student=name), path.name))
    return path


def table_of(folder):
    assert main(["export", str(folder), "-o", str(folder / "answers.csv")]) == 0
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_student_and_scene_has_a_row_and_other_files_are_named(tmp_path, capsys):
    hand_in(tmp_path / "a.losslab", "Zé", "Other", question="Another lesson?")
    hand_in(tmp_path / "ana" / "sheet.losslab", "Ana", 'Two lines,\n"quoted"', rate=0.02)
    hand_in(tmp_path / "joão.LOSSLAB", "=João", "=1+1")
    (tmp_path / "._joão.losslab").write_bytes(b"\0\5")
    (tmp_path / "torn.losslab").write_text('{"format": "losslab", ')
    (tmp_path / "mine.losslab").write_bytes(lesson_file.content_of(Document((AS_SET,)), ""))
    rows = table_of(tmp_path)
    assert [row["scene"] for row in rows] == list("123123")
    assert rows[1] == {
        "name": "Ana",
        "file": "ana/sheet.losslab",
        "scene": "2",
        "question": "Which is faster?",
        "answer": 'Two lines,\n"quoted"',
        "changes": "η = 0.02",
    }
    assert [rows[4][key] for key in ("name", "answer", "changes")] == ["'=João", "'=1+1", ""]
    mine, torn, other = capsys.readouterr().err.splitlines()
    assert mine == "mine.losslab is not a student’s copy."
    assert torn.startswith("torn.losslab is damaged")
    assert other == "a.losslab is from another lesson."


def test_a_students_code_is_named_and_never_run(tmp_path):
    path = hand_in(tmp_path / "a.losslab", "Ana", "", rate=0.02)
    content = json.loads(path.read_bytes())
    content["code"] = [{"text": f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Mine: pass"}]
    content["scenes"][1]["attempt"]["scene"]["runs"][0] |= {"cost": "Mine", "cost_code": 0}
    path.write_text(json.dumps(content))
    assert table_of(tmp_path)[1]["changes"] == "Mine (edited) · η = 0.02"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("verdict", "answers"), [(False, ("", "Mine")), (None, ("Mine", ""))])
def test_an_answer_that_a_student_of_version_3_typed_in_the_lecturers_field(
    tmp_path, verdict, answers
):
    content = json.loads(hand_in(tmp_path / "a.losslab", "", "").read_bytes()) | {"version": 3}
    content["scenes"][0]["captions"]["en"]["answer"] = "Mine"
    content["scenes"][0]["verdict"] = verdict  # Only the students' copy turns it off unasked.
    scene = lesson_file.parse(json.dumps(content).encode(), "a").scenes[0]
    assert (scene.caption.answer, scene.attempt.answer) == answers


@pytest.mark.parametrize(
    ("output", "cause"), [("a.csv", "There is no .losslab file in"), ("a.pdf", "A folder gives")]
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, capsys, output, cause):
    assert main(["export", str(tmp_path), "-o", str(tmp_path / output)]) == 2
    assert capsys.readouterr().err.startswith(cause) and not (tmp_path / output).exists()


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        (edits.with_settings(edits.keeping(AS_SET), l2=0.5), "runs: 2; λ = 0.5"),
        (edits.comparing(AS_SET, True), "runs: 4; Perceptron; Hinge; Logistic"),
        (edits.with_settings(AS_SET, algorithm=ALGORITHMS["single"]), "SGD: one point"),
        (edits.with_settings(AS_SET, data=AS_SET.experiment.data.flipped(0)), "changed points"),
        (edits.with_settings(AS_SET, data=built_in("and")), "data: AND gate"),
        (edits.with_view(AS_SET, your_line=YourLine(0, 0, 1, 1)), "drew a line"),
        (edits.with_view(AS_SET, threshold=0.5), "threshold s = 0.5"),
    ],
)
def test_changes_are_said_in_a_few_words(changed, words):
    assert describe_changes(AS_SET, changed) == words
