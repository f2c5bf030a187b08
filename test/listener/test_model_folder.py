import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file
from sample_rooms import office

from gnl3d_ros import Grounder, Room
from gnl3d_ros.assets import DEFAULT_MODEL
from gnl3d_ros.errors import ModelError
from gnl3d_ros.models.folder import export_model, load_model

VERSION_1 = Path(__file__).parent / "data" / "model_v1"
VERSION_2 = VERSION_1.with_name("model_v2")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEFAULT_MODEL, tmp_path / "my model")


def edit(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def stored_answers(model):
    """Scores that every input of the listener feeds: boxes, colours, labels, points and words."""
    boxes, grounder = office(), Grounder(model, device="cpu", exact=True)
    spread = np.arange(len(boxes) * 64)[:, None] * np.sqrt([2, 3, 5]) % 1 - 0.5
    rows = np.repeat(np.arange(len(boxes)), 64)
    xyz = boxes.centers[rows] + spread * boxes.sizes[rows]
    grounder.set_room(boxes)
    grounder.set_room(Room.from_points("scan", xyz, rows, boxes.colors[rows]))
    return {
        f"{t.room} {t.instance_id}": t.score
        for t in grounder.ground("the red chair between the desk and the door").targets
    }


def test_a_version_1_folder_still_gives_its_answers():
    stored = json.loads((VERSION_1 / "answers.json").read_text())
    assert stored_answers(VERSION_1) == pytest.approx(stored, abs=2e-3)


def filled_folder(source, out):
    """`source` with weights of its stored shapes, by a generator that NumPy never changes."""
    weights = {}
    for name, shape in json.loads((source / "shapes.json").read_text()).items():
        values = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
        values = values / shape[-1] ** 0.5 if len(shape) > 1 else 0.1 * values
        scales = len(shape) == 1 and name.endswith(("weight", "var"))
        weights[name] = np.array(values + scales, np.float32)
    save_file(weights, shutil.copytree(source, out) / "model.safetensors")
    return out


def test_a_version_2_folder_with_a_namer_and_a_corrector_still_gives_its_answers(tmp_path):
    stored = json.loads((VERSION_2 / "answers.json").read_text())
    answers = stored_answers(filled_folder(VERSION_2, tmp_path / "model"))
    assert answers == pytest.approx(stored, abs=1e-4)


def test_a_version_1_folder_answers_alike_once_it_is_saved_again(tmp_path):
    export_model(VERSION_1, tmp_path / "out")
    assert stored_answers(tmp_path / "out") == stored_answers(VERSION_1)


def test_an_exported_model_answers_alike_without_its_source(grounder, tmp_path):
    export_model(None, tmp_path / "out")
    edit(tmp_path / "out", lambda config: config["text"].update(name=str(tmp_path / "gone")))
    exported = Grounder(tmp_path / "out", device="cpu")
    for each in (grounder, exported):
        each.set_room(office())
    assert exported.ground("the red chair") == grounder.ground("the red chair")
    assert {path.suffix for path in (tmp_path / "out").rglob("*.*")} <= {
        ".json",
        ".safetensors",
        ".txt",
    }


def test_export_overwrites_nothing(folder):
    with pytest.raises(ModelError, match="already exists"):
        export_model(None, folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda config: config.update(format_version=3), "format_version 3"),
        (lambda config: config["listener"].update(widht=3), "listener.widht"),
        (lambda config: config["listener"].update(width=64), "model.safetensors"),
        (lambda config: config["thresholds"].update(room=7), "thresholds.room"),
        (lambda config: config["text"].update(name="/no/such/encoder"), "text encoder '/no/such"),
    ],
)
def test_a_wrong_config_is_named(folder, change, cause):
    edit(folder, change)
    with pytest.raises(ModelError, match=cause):
        load_model(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
@pytest.mark.parametrize("missing", [True, False])
def test_a_missing_or_cut_file_is_named(folder, name, missing):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    if missing:
        (folder / name).unlink()
    with pytest.raises(ModelError, match=name):
        load_model(folder)
