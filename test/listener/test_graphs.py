"""The default runs graphs that are traced from the model, and kept in the user's cache."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from sample_rooms import asked, found, named, office, pile

from gnl3d_ros import Grounder, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.errors import ModelError
from gnl3d_ros.models import graph_cache, tracing
from gnl3d_ros.models.folder import load_model


def fail_to_trace(monkeypatch):
    def refuse(*_):
        raise RuntimeError("no such operator")

    monkeypatch.setattr(tracing, "trace", refuse)


@pytest.mark.parametrize(
    "text",
    ["desk", "the chair between the desk and the door", "the desk, " + "near the door " * 41],
    ids=["word", "between", "long"],
)
def test_graphs_give_torchs_scores_at_every_size(shipped_model, text):
    cloud = load_map(DEMO_HOUSE)[0]
    unlabelled = replace(cloud, labels=("",) * len(cloud))
    default, exact = (Grounder(shipped_model, "cpu", exact) for exact in (False, True))
    for room in (*map(pile, (1, 2, 4, 5, 6, 330)), unlabelled):
        scores = []
        for grounder in (default, exact):
            grounder.set_room(room)
            scores.append([t.score for t in grounder.ground(text, [room.name]).candidates])
        assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_threads_change_no_answer(shipped_model, scenes):
    alone, shared = (
        asked(Grounder(shipped_model, "cpu", threads=count), named(scenes), "a wall")
        for count in (1, 3)
    )
    assert len({target.room for target in alone.targets}) > 160  # so there are several batches
    assert shared == alone


@pytest.mark.parametrize("threads", [0, 1.5, "2"])
def test_a_bad_thread_count_is_named(threads):
    with pytest.raises(ModelError, match="threads"):
        Grounder(threads=threads)


def test_a_model_is_traced_only_once(grounder, monkeypatch):
    fail_to_trace(monkeypatch)
    assert asked(Grounder(device="cpu"), [office()]) == asked(grounder, [office()])


def test_changed_weights_are_never_answered_from_the_old_graphs(grounder):
    model = load_model()
    with torch.no_grad():
        model.listener.fusion.room_head[-1].bias -= 50
    assert asked(grounder, [office()]).targets
    assert not asked(Grounder(model, "cpu"), [office()]).targets


@pytest.mark.parametrize("part", ["text", "listener", "config"])
def test_each_part_of_a_model_counts_in_its_key(shipped_model, part):
    model = load_model()
    key = graph_cache.key_of(shipped_model, "1.0")
    assert graph_cache.key_of(model, "1.0") == key != graph_cache.key_of(model, "1.1")
    if part == "config":
        model.config = replace(model.config, thresholds=replace(model.config.thresholds, name=0))
    else:
        list(getattr(model, part).parameters())[-1].data += 1e-3
    assert graph_cache.key_of(model, "1.0") != key


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-30], lambda data: data[:200] + bytes(9) + data[209:]],
    ids=["empty", "cut", "zeroed"],
)
def test_a_damaged_entry_is_not_used_and_can_be_replaced(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(graph_cache, "_folder", lambda: tmp_path)
    graphs = {"hear": b"weights" * 100}
    graph_cache.write("a", graphs)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert graph_cache.read("a") is None
    graph_cache.write("a", graphs)
    assert graph_cache.read("a") == graphs


def test_the_cache_keeps_the_models_that_were_used_last(tmp_path, monkeypatch):
    monkeypatch.setattr(graph_cache, "_folder", lambda: tmp_path)
    monkeypatch.setattr(graph_cache, "_KEPT", 2)
    for age, key in enumerate("ab"):
        graph_cache.write(key, {"hear": b"graph"})
        os.utime(tmp_path / f"{key}.zip", (age, age))
    graph_cache.read("a")
    graph_cache.write("c", {"hear": b"graph"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "c.zip"]


def test_a_cache_that_cannot_be_written_costs_no_answer(shipped_model, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(graph_cache, "_folder", lambda: tmp_path / "file" / "graphs")
    assert found(asked(Grounder(shipped_model, "cpu"), [office()])) == {("office", 7)}


def test_a_model_that_cannot_be_traced_answers_in_torch(shipped_model, tmp_path, monkeypatch):
    monkeypatch.setattr(graph_cache, "_folder", lambda: tmp_path)
    fail_to_trace(monkeypatch)
    with pytest.warns(UserWarning, match="in torch.*no such operator"):
        grounder = Grounder(shipped_model, "cpu")
    assert found(asked(grounder, [office()])) == {("office", 7)}
    assert not list(tmp_path.iterdir())


def test_the_runtime_keeps_no_device_id_and_no_usage_reports(tmp_path):
    homes = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    code = (
        "from gnl3d_ros.models.graphs import onnxruntime\n"
        "from onnxruntime.datasets import get_example\n"
        "onnxruntime.InferenceSession(get_example('sigmoid.onnx'))"
    )
    subprocess.run([sys.executable, "-c", code], env=homes, check=True)
    assert not [*tmp_path.rglob("*onnxruntime*"), *tmp_path.rglob("deviceid*")]
