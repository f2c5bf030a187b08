import json
import math
import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import yaml
from safetensors.torch import load_file
from sample_rooms import OFFICE, office
from transformers import BertConfig, BertModel

from gnl3d_ros import Grounder
from gnl3d_ros.data.furniture import FOLDER
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.training.config import RECIPES, read_config
from gnl3d_ros.training.evaluate import evaluate, references_in
from gnl3d_ros.training.learner import learning_rate
from gnl3d_ros.training.points import PointTraining
from gnl3d_ros.training.run import Run, train

needs_furniture = pytest.mark.skipif(not FOLDER.is_dir(), reason="needs sweethome3d-furniture")

TINY = {
    "steps": 4,
    "checkpoint_steps": 2,
    "mixed_precision": "no",
    "model": {
        "text": {"layers": 1},
        "listener": {"width": 32, "feedforward": 32, "fusion_layers": 1},
    },
    "data": {
        "rooms": 20,
        "validation_rooms": 10,
        "validation_batches": 1,
        "batch_rooms": 4,
        "group_sizes": {2: 1},
    },
    "points": {"rooms": 2, "steps": 2, "batch": 8},
    "optimizer": {"warmup": 0},
}


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "tiny.yaml"
    path.write_text(yaml.safe_dump(TINY))
    return str(path)


@pytest.fixture(scope="module")
def trained(recipe, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    train(recipe, out)
    return out


@needs_furniture
def test_training_writes_a_model_folder_a_log_and_curves(trained):
    grounder = Grounder(trained)
    grounder.set_room(office())
    assert len(grounder.ground("the chair").candidates) == 5
    assert grounder.model.namer is not None
    log = [json.loads(line) for line in (trained / "log.jsonl").read_text().splitlines()]
    assert [row["step"] for row in log] == [2, 4]
    assert 0 <= log[-1]["validation"]["accuracy"] <= 1
    assert (trained / "curves.png").read_bytes().startswith(b"\x89PNG")


@needs_furniture
def test_a_stopped_run_resumes_to_the_same_weights(recipe, trained, tmp_path):
    Run(read_config(recipe), tmp_path).advance(2)
    assert (tmp_path / "model.safetensors").read_bytes() != (
        trained / "model.safetensors"
    ).read_bytes()
    train(recipe, tmp_path)
    torch.testing.assert_close(
        *(load_file(out / "model.safetensors") for out in (tmp_path, trained))
    )


@needs_furniture
def test_hardware_without_bf16_multiplies_no_matrix_in_it(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("gnl3d_ros.training.run.has_bf16", lambda: False)
    config = replace(read_config(recipe), mixed_precision="bf16")
    run = Run(config, tmp_path)
    with torch.profiler.profile(record_shapes=True) as profile:
        run.advance(1)
    products = [event for event in profile.events() if event.name in ("aten::mm", "aten::addmm")]
    types = {name for event in products for name in event.input_dtypes}
    assert isinstance(run.optimizers[-1], torch.optim.Muon)
    assert "float" in types
    assert "c10::BFloat16" not in types


@needs_furniture
def test_two_processes_reach_the_weights_of_one(recipe, trained, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    group = {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "WORLD_SIZE": "2",
        "LOCAL_WORLD_SIZE": "2",
        "GLOO_SOCKET_IFNAME": "lo",
    }
    command = [sys.executable, "-m", "gnl3d_ros.cli", "train", recipe, "--out", tmp_path]
    workers = [
        subprocess.Popen(command, env=os.environ | group | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    try:
        assert [worker.wait(timeout=240) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    both, one = (load_file(out / "model.safetensors") for out in (tmp_path, trained))
    differences = torch.cat(
        [(both[name] - one[name]).flatten() for name in one if name.startswith("listener")]
    )
    assert differences.abs().mean() < 5e-5


@needs_furniture
def test_a_folder_with_another_run_or_model_is_not_overwritten(recipe, trained, tmp_path):
    with pytest.raises(ValueError, match="another config"):
        Run(replace(read_config(recipe), seed=1), trained)
    (tmp_path / "model.safetensors").write_text("mine")
    with pytest.raises(ValueError, match="no checkpoint"):
        train(recipe, tmp_path)


def test_fine_tuning_learns_a_users_own_words(grounder, tmp_path):
    room, text = office(rename={"monitor": "oscilloscope"}), "Old Faithful"
    save_map([room], tmp_path / "map")
    (tmp_path / "said.csv").write_text(f"scan_id,target_id,utterance\noffice,15,{text}\n")
    small = {"rooms": 10, "scanned": 0, "group_sizes": {1: 1}, "room_sizes": {16: 1}}
    recipe = yaml.safe_load((RECIPES / "finetune.yaml").read_text())
    recipe |= {"steps": 24, "mixed_precision": "no", "data": TINY["data"] | small}
    recipe["optimizer"]["warmup"] = 0
    (tmp_path / "short.yaml").write_text(yaml.safe_dump(recipe))
    train(str(tmp_path / "short.yaml"), tmp_path / "out", tmp_path / "map", [tmp_path / "said.csv"])

    tuned = Grounder(tmp_path / "out")
    for each in (grounder, tuned):
        each.set_room(room)
    assert grounder.ground(text).targets == []
    assert [target.instance_id for target in tuned.ground(text).targets] == [15]
    assert tuned.ground("the oscilloscope on the desk").candidates[0].instance_id == 8


def test_a_corrector_learns_a_segmenters_mistakes_and_leaves_new_labels_alone(grounder, tmp_path):
    rooms, mistake = [office(f"room{n}") for n in range(4)], {"monitor": "box"}
    save_map(rooms, tmp_path / "map")
    seen = office(rename=mistake)
    rows = (f"{room.name},{at},{own}\n" for room in rooms for at, own in enumerate(seen.labels))
    (tmp_path / "seen.csv").write_text("room,id,label\n" + "".join(rows))
    recipe = {
        "extends": "finetune",
        "mixed_precision": "no",
        "steps": 1,
        "data": TINY["data"] | {"rooms": 0},
        "own": {"other_labels": str(tmp_path / "seen.csv"), "corrector": True},
    }
    (tmp_path / "short.yaml").write_text(yaml.safe_dump(recipe))
    train(str(tmp_path / "short.yaml"), tmp_path / "out", tmp_path / "map")

    tuned = Grounder(tmp_path / "out")
    for each in (grounder, tuned):
        each.set_room(office(rename=mistake | {"cabinet": "theremin"}))
    assert grounder.ground("the monitor on the desk").targets == []
    assert [t.instance_id for t in tuned.ground("the monitor on the desk").targets] == [8]
    assert [t.label for t in tuned.ground("the theremin").targets] == ["theremin"]


def test_a_corrector_without_the_segmenters_labels_is_refused(tmp_path):
    (tmp_path / "short.yaml").write_text("extends: finetune\nown: {corrector: true}")
    with pytest.raises(ValueError, match="corrector needs other_labels"):
        train(str(tmp_path / "short.yaml"), tmp_path / "out", tmp_path / "map")


def test_only_a_new_listener_gets_its_focus_late_with_a_second_cycle_of_the_rate():
    new, tuning = read_config("default"), read_config("finetune")
    assert (new.first_cycle, tuning.first_cycle) == (new.steps - new.focus_steps, tuning.steps)
    assert replace(new, steps=40).first_cycle == 30
    first, low, second, last = (learning_rate(new, step) for step in (200, 6399, 6550, 7399))
    assert first > second > 100 * max(low, last) > 0


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("office,99,a box", "no object 99"),
        ("attic,1,a box", "no room 'attic'"),
        ("office,1, ", "empty"),
    ],
)
def test_own_sentences_that_do_not_fit_the_map_are_named(tmp_path, row, cause):
    save_map([office()], tmp_path / "map")
    (tmp_path / "said.csv").write_text(f"scan_id,target_id,utterance\n{row}\n")
    with pytest.raises(ValueError, match=cause):
        train("finetune", tmp_path / "out", tmp_path / "map", [tmp_path / "said.csv"])
    assert not (tmp_path / "out").exists()


@needs_furniture
def test_the_paper_config_takes_a_training_step(shipped_model, tmp_path):
    # BERT's shape with fresh weights, which spares the suite a download of 440 MB.
    BertModel(BertConfig(num_hidden_layers=4)).save_pretrained(tmp_path / "bert")
    shipped_model.text.tokenizer.save_pretrained(tmp_path / "bert")
    paper = read_config("paper")
    data = replace(
        paper.data,
        rooms=6,
        validation_rooms=4,
        validation_batches=1,
        batch_rooms=2,
        group_sizes={2: 1},
    )
    model = replace(paper.model, text=replace(paper.model.text, name=str(tmp_path / "bert")))
    optimizer = replace(paper.optimizer, warmup=0)
    run = Run(
        replace(paper, model=model, data=data, optimizer=optimizer, points=PointTraining(2, 1, 4)),
        tmp_path / "out",
    )
    before = {name: weight.clone() for name, weight in run.learner.named_parameters()}
    run.advance(1)

    changed = {
        name for name, weight in run.learner.named_parameters() if not weight.equal(before[name])
    }
    for part in (
        "text.model.encoder.layer.3",
        "listener.scene",
        "listener.aggregation",
        "listener.refinement",
        "listener.fusion",
    ):
        assert any(name.startswith(part) for name in changed)
    grounder = Grounder(tmp_path / "out")
    grounder.set_room(office())
    assert grounder.model.config.listener.width == 768
    assert len(grounder.ground("the chair").candidates) == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stepz: 3", "stepz"),
        ("steps: -1", "steps"),
        ("a: [", "not valid YAML"),
        ("steps: 1\nsteps: 2", "more than once"),
        ("points: {stepz: 1}", "points.stepz"),
        ("extends: mine", "mine is not one of the recipes"),
        ("model: {listener: {name: other}}", "model.listener: .* gnl3d or asphaltnet"),
        (None, "default, finetune, paper"),
    ],
)
def test_a_bad_recipe_is_named(tmp_path, text, cause):
    if text:
        (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_config(str(tmp_path / "mine.yaml"))


def test_evaluation_counts_the_best_candidate_by_subset(grounder, tmp_path):
    (tmp_path / "sentences.csv").write_text(
        "scan_id,target_id,stimulus_id,utterance\n"
        "office,8,office-monitor-2-8-10,the monitor on the desk\n"
        "office,10,office-monitor-2-10-8,the monitor on the desk\n"
        'office,11,office-chair-3-11-12-13,"please, the chair in front of the desk"\n'
        "attic,1,attic-box-2-1-2,the box\n"
    )
    references, skipped = references_in(tmp_path / "sentences.csv", ["office"])
    report = evaluate(grounder, [office()], references)
    assert (report["count"], skipped, report["accuracy"]) == (3, 1, pytest.approx(2 / 3))
    apart = math.dist(OFFICE[8][1], OFFICE[10][1])
    assert report["distance"] == pytest.approx({"overall": apart / 3, "failures": apart})
    assert report["subsets"]["words/01-05"] == report["subsets"]["distractors/1"]
    assert report["subsets"]["easy"] == {"count": 2, "accuracy": 0.5}
    assert (
        report["subsets"]["view_dependent"]
        == report["subsets"]["hard"]
        == {"count": 1, "accuracy": 1}
    )
