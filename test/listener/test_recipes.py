"""Every recipe and every experiment of the papers' tables trains, at a tiny size."""

import importlib.util
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from sample_rooms import office
from transformers import AutoConfig, AutoModel

from gnl3d_ros import Grounder, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.training import prepared
from gnl3d_ros.training.batches import batch_of
from gnl3d_ros.training.config import checked_config, overlaid, read_config
from gnl3d_ros.training.corpus import Corpus
from gnl3d_ros.training.run import Run

spec = importlib.util.spec_from_file_location(
    "papers", Path(__file__).parents[2] / "benchmarks/papers.py"
)
spec.loader.exec_module(papers := importlib.util.module_from_spec(spec))
TRAINED = [name for name, entry in papers.EXPERIMENTS.items() if "weights" not in entry]


@pytest.fixture(scope="module")
def data(shipped_model, tmp_path_factory):
    """Maps of boxes and of clouds, each with sentences in Sr3D's columns, and a tiny encoder."""
    folder = tmp_path_factory.mktemp("data")
    clouds = [replace(load_map(DEMO_HOUSE)[at], name=f"room{n}") for n, at in enumerate([5, 5, 0])]
    boxes = [office("room0"), office("room1"), office("room2", without=[7])]
    for name, rooms in (("clouds", clouds), ("boxes", boxes)):
        save_map(rooms, folder / name)
        target = rooms[0].ids[rooms[0].labels.index("monitor")]
        (folder / f"{name}.csv").write_text(
            "scan_id,target_id,utterance,instance_type,reference_type,anchors_types\n"
            + "".join(
                f"room{n},{target},the monitor on the desk,monitor,supported-by,['desk']\n"
                for n in (0, 1)
            )
        )
    rows = (f"{room.name},{own},box\n" for room in boxes for own in room.ids)
    (folder / "labels.csv").write_text("room,id,label\n" + "".join(rows))
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    for kind in ("bert", "roberta", "mpnet"):
        config = AutoConfig.for_model(kind, num_hidden_layers=1, vocab_size=30522, **sizes)
        AutoModel.from_config(config).save_pretrained(folder / kind)
        shipped_model.text.tokenizer.save_pretrained(folder / kind)
    return folder


def tiny(config, data, rooms="boxes", **own):
    encoder = next((k for k in ("roberta", "mpnet") if k in config.model.text.name), "bert")
    changes = {
        "steps": 1,
        "mixed_precision": "no",
        "model": {
            "text": {"name": str(data / encoder), "layers": 1},
            "listener": {"width": 32, "heads": 2, "feedforward": 8},
        },
        "data": {"rooms": 0, "scanned": 0, "validation_rooms": 2, "validation_batches": 1},
        "own": {"map": str(data / rooms), "sentences": [str(data / f"{rooms}.csv")], "held_out": 0},
        "points": config.points and {"steps": 1, "batch": 4},
        "optimizer": {"warmup": 0},
    }
    changes["data"] |= {"batch_rooms": 2, "group_sizes": {min(max(config.data.group_sizes), 2): 1}}
    changes["own"] |= {"spoken": 0.9, **own}
    return checked_config(overlaid(asdict(config), changes))


def check_one_step(config, out):
    run = Run(config, out)
    corpus = Corpus(run.model, config.data, 0, (0,), True, run.own)
    sum(run.learner(batch_of(corpus, corpus.draft(0, 0)))[1].values()).backward()
    # Several processes stop at a weight that no loss reaches.
    weights = {name: w for name, w in run.learner.named_parameters() if w.requires_grad}
    assert [name for name, weight in weights.items() if weight.grad is None] == []
    before = {name: weight.clone() for name, weight in weights.items()}
    run.advance(1)
    assert any(not weight.equal(before[name]) for name, weight in weights.items())
    grounder = Grounder(out)
    grounder.set_room(run.own.scenes[0].room)
    assert grounder.ground("the monitor").candidates


@pytest.fixture(autouse=True)
def no_curves(monkeypatch):
    monkeypatch.setattr("gnl3d_ros.training.run.draw_curves", lambda *_: None)  # most of the time


@pytest.mark.parametrize("name", TRAINED)
def test_each_experiment_takes_a_training_step(name, data, tmp_path):
    config = checked_config(papers.experiment(name)["config"])
    own = {"other_labels": str(data / "labels.csv")} if config.own.corrector else {}
    rooms = "clouds" if name.endswith("scans") else "boxes"
    check_one_step(tiny(config, data, rooms, **own), tmp_path)


@pytest.mark.parametrize("name", ["asphaltnet", "paper_sr3d"])
def test_each_papers_recipe_takes_a_step_on_real_clouds(name, data, tmp_path):
    config = read_config(name)
    if name == "asphaltnet":
        points = replace(config.model.points, voxel=0.2)
    else:
        points = replace(config.model.points, points=32, neighbours=(4, 4))
    config = replace(config, model=replace(config.model, points=points))
    check_one_step(tiny(config, data, "clouds"), tmp_path)
    assert "monitor" in (classes := Grounder(tmp_path).model.config.classes)
    assert len(classes) < 60


def test_prepared_rooms_are_read_from_the_cache_and_give_the_same_weights(
    data, tmp_path, monkeypatch
):
    config = replace(checked_config(papers.experiment("unet_scans")["config"]), seed=3)
    config = tiny(config, data, "clouds", cache=str(tmp_path / "cache"))
    Run(config, tmp_path / "first").advance(1)
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.*")}
    read = []
    monkeypatch.setattr(prepared, "load_map", lambda path: read.append(path) or load_map(path))
    Run(config, tmp_path / "second").advance(1)
    assert len(kept) == 3  # the map, and the features of its two distinct clouds
    assert kept == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.*")}
    assert [path.parent for path in read] == [tmp_path / "cache"]
    torch.testing.assert_close(
        *(load_file(tmp_path / name / "model.safetensors") for name in ("first", "second"))
    )


def test_a_room_list_and_a_held_out_share_keep_rooms_from_training(data, tmp_path):
    (tmp_path / "train.txt").write_text("\ufeffroom0\r\nroom2 \r\n\r\n")
    config = checked_config(papers.experiment("gnl3d_sr3d")["config"])
    listed = Run(tiny(config, data, room_list=str(tmp_path / "train.txt")), tmp_path / "listed")
    assert [scene.room.name for scene in listed.own.scenes] == ["room0", "room2"]
    assert len(listed.own.groups(0)) == 1
    run = Run(tiny(config, data, held_out=0.5), tmp_path / "held")
    sides = [{scene.room.name for scene in own.scenes} for own in (run.own, run.held_out)]
    assert sides[0] ^ sides[1] == {"room0", "room1", "room2"}
