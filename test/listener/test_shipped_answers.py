"""What the shipped weights must get right."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sample_rooms import found, named, office

from gnl3d_ros import load_map
from gnl3d_ros.assets import DEFAULT_MODEL, DEMO_HOUSE


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("the desk", {7}),
        ("the monitor on a desk", {8}),
        ("Go to the monitor that is on the cabinet.", {10}),
        ("the chair closest to the door", {12}),
        ("the chair farthest from the window", {13}),
        ("the chair next to the desk", {11}),
        ("the chair in front of the desk", {11}),
        ("the chairs between the door and the desk", {11, 12}),
        ("the red chair", {11}),
        ("the blue chairs", {12, 13}),
        ("all the chairs", {11, 12, 13}),
        ("the smaller box", {15}),
        ("facing the window, the box on the left", {14}),
        ("THE CHAIR CLOSEST TO THE DOOR", {12}),
        ("this is a computer screen. it is on the desk.", {8}),
        ("the chair closest to the windoww", {11}),
    ],
)
def test_a_description_finds_what_it_describes(grounder, text, ids):
    grounder.set_room(office())
    assert found(grounder.ground(text)) == {("office", own) for own in ids}


@pytest.mark.parametrize(
    "text",
    [
        "the toilet",
        "the chair next to the bed",
        "the box on the desk",
        "the green chair",
        "the monitor next to the door",
    ],
)
def test_a_false_description_finds_nothing_but_still_has_candidates(grounder, text):
    grounder.set_room(office())
    result = grounder.ground(text)
    assert result.targets == []
    assert len(result.candidates) == 5


@pytest.mark.parametrize(
    ("label", "noun"), [("carpet", "car"), ("hoverboard", "headboard"), ("flip flops", "crutches")]
)
def test_a_word_that_only_resembles_a_label_finds_nothing(grounder, label, noun):
    grounder.set_room(office(rename={"box": label}))
    assert grounder.ground(f"the {noun}").targets == []
    assert len(grounder.ground(f"the {label}").targets) == 2


def test_each_room_is_judged_on_its_own(grounder):
    grounder.set_room(office("with"))
    grounder.set_room(office("also"))
    grounder.set_room(office("without", without=[8]))
    assert found(grounder.ground("the monitor on a desk")) == {("with", 8), ("also", 8)}


@pytest.mark.parametrize("label", ["theremin", "Spectrum_Analyzer", "sewing machine"])
def test_a_class_that_training_never_saw_works(grounder, label):
    grounder.set_room(office(rename={"monitor": label}))
    result = grounder.ground(f"the {label.replace('_', ' ')} on the desk")
    assert [(target.instance_id, target.label) for target in result.targets] == [(8, label)]


def test_furniture_is_found_from_its_points_alone(grounder):
    bedroom = next(room for room in load_map(DEMO_HOUSE) if room.name == "bedroom")
    grounder.set_room(replace(bedroom, labels=("",) * len(bedroom)))
    assert (
        grounder.ground("the bed").candidates[0].instance_id
        == bedroom.ids[bedroom.labels.index("bed")]
    )


@torch.inference_mode()
def test_the_things_around_an_unlabelled_object_help_to_name_it(shipped_model):
    model, alone, together = shipped_model, 0, 0
    for room in load_map(DEMO_HOUSE):
        bare = replace(room, labels=("",) * len(room))
        guesses = model.points.describe(bare)[1].argmax(dim=1)
        alone += (np.array(model.config.classes)[guesses] == room.labels).sum()
        together += (model.room_input(bare).labels[:, 0] == room.labels).sum()
    assert together > alone


def test_a_thing_that_is_nowhere_in_many_rooms_finds_nothing(grounder, scenes):
    for room in named(scenes):
        grounder.set_room(room)
    for noun in ("giraffe", "snowmobile", "pineapple", "tuba"):
        assert grounder.ground(f"the {noun}").targets == []


def test_the_model_is_small_enough_to_ship():
    assert sum(path.stat().st_size for path in DEFAULT_MODEL.iterdir()) < 25e6
