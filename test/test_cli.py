"""The `gnl3d` command, as a shell would run it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gnl3d_ros.cli import main

OBJECTS = """room,id,label,x,y,z,size_x,size_y,size_z
bedroom,4611686018427387905,bed,1,1,0.3,2,1.6,0.6
bedroom,2,wardrobe,3.5,0.3,1,1.2,0.6,2
bedroom,3,door,3,3.5,1,0.9,0.1,2
[b]office\x1b[2J,1,desk,7,1,0.38,1.4,0.7,0.76
[b]office\x1b[2J,2,chair,7,1.8,0.45,0.5,0.5,0.9
[b]office\x1b[2J,3,door,9,3.5,1,0.9,0.1,2
"""


@pytest.fixture
def gnl3d(tmp_path, monkeypatch, capfd):
    """Runs the command in a folder with `objects.csv`, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    Path("objects.csv").write_text(OBJECTS)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["gnl3d", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run


def test_a_bad_map_is_reported_in_one_line_before_torch_loads(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "gnl3d_ros.cli"]
    done = subprocess.run(
        [*command, "ground", tmp_path / "gone", "the bed"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    lines = done.stderr.splitlines()
    imported = {line.split()[-1] for line in lines if line.startswith("import time")}
    assert "numpy" in imported and "torch" not in imported
    told = [line for line in lines if not line.startswith("import time")]
    assert told == [f"gnl3d: error: {tmp_path / 'gone'}: No such file or directory"]
    assert (done.returncode, done.stdout) == (1, "")


def test_json_holds_the_fields_of_each_target_and_a_picture_is_drawn(gnl3d):
    status, out, _ = gnl3d("ground", "objects.csv", "the bed", "--json", "--picture", "a.png")
    answer = json.loads(out)
    assert (status, list(answer)) == (0, ["targets", "candidates"])
    (bed,) = answer["targets"]
    assert 0 < bed.pop("score") <= 1
    assert bed == {
        "room": "bedroom",
        "instance_id": 2**62 + 1,
        "label": "bed",
        "center": [1, 1, 0.3],
        "size": [2, 1.6, 0.6],
        "yaw": 0,
    }
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_not_found_is_no_failure(gnl3d):
    status, out, _ = gnl3d("ground", "objects.csv", "the desk", "--room", "bedroom")
    assert (status, out[:9]) == (0, "Not found")


def test_a_room_name_is_printed_as_text(gnl3d):
    _, out, _ = gnl3d("ground", "objects.csv", "the desk")
    assert out.splitlines()[1].split()[:3] == [r"[b]office\x1b[2J", "1", "desk"]


def test_map_options_reach_the_reader_and_warnings_stay_off_stdout(gnl3d):
    Path("objects.csv").write_text(OBJECTS.replace(",bed,", ",7,").replace("wardrobe", "8"))
    Path("classes.txt").write_text("7 bed\n")
    options = ["--label-file", "classes.txt", "--ignore-instances", "3", "--json"]
    _, out, err = gnl3d("ground", "objects.csv", "the bed", *options)
    labels = [one["label"] for one in json.loads(out)["candidates"]]
    assert labels[0] == "bed" and "door" not in labels
    assert "gnl3d: warning: class ids 8 have no names" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([" "], "empty"),
        (["the bed", "--room", "attic"], "attic"),
        (["the bed", "--model", "gone"], "gone"),
        (["the bed", "--device", "abacus"], "abacus"),
        (["the bed", "--room-polygons", "gone.yaml"], "gone.yaml"),
    ],
)
def test_bad_input_ends_in_a_line_that_names_the_cause(gnl3d, words, cause):
    status, out, err = gnl3d("ground", "objects.csv", *words)
    assert (status, out) == (1, "")
    assert err.splitlines()[-1].startswith("gnl3d: error: ") and cause in err.splitlines()[-1]


def test_eval_counts_right_wrong_and_skipped_sentences(gnl3d):
    Path("sentences.csv").write_text(
        "scan_id,target_id,utterance\nbedroom,3,the door\nbedroom,2,the door\nattic,1,the box\n"
    )
    command = ("eval", "--sentences", "sentences.csv", "--map", "objects.csv")
    scores = json.loads(gnl3d(*command, "--json")[1])
    assert (scores["count"], scores["skipped"], scores["accuracy"]) == (2, 1, 0.5)
    assert gnl3d(*command)[1].splitlines()[1].split() == ["all", "2", "50.0"]


def test_eval_without_labels_cannot_tell_which_label_an_object_had(gnl3d):
    Path("sentences.csv").write_text("scan_id,target_id,utterance\nbedroom,3,the door\n")
    Path("swapped.csv").write_text(OBJECTS.replace("door", "plant").replace("wardrobe", "door"))

    def accuracy(*words):
        _, out, _ = gnl3d("eval", "--sentences", "sentences.csv", "--json", "--map", *words)
        return json.loads(out)["accuracy"]

    assert accuracy("objects.csv") != accuracy("swapped.csv")
    assert accuracy("objects.csv", "--no-labels") == accuracy("swapped.csv", "--no-labels")


def test_an_exported_model_gives_the_same_answer(gnl3d):
    assert gnl3d("export", "offline")[0] == 0
    query = ("ground", "objects.csv", "the bed")
    assert gnl3d(*query, "--model", "offline")[:2] == gnl3d(*query)[:2]
