"""The picture of an answer."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.text import Text

from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room
from gnl3d_ros.viz.picture import answer_figure, draw_answer

BLUE = (0, 0, 255)


def of_boxes(name, x=0.0, label="chair"):
    centers = np.array([[0, 0, 0.5], [0.6, 0, 0.5], [0, 2, 0.5], [0, 1, 2.6]]) + np.array([x, 0, 0])
    sizes = [[0.5, 0.5, 1], [0.5, 0.5, 1], [2, 1, 1], [4, 4, 0.1]]
    colors = [(90, 90, 90), (90, 90, 90), BLUE, (255, 255, 255)]
    return Room.from_boxes(name, range(4), centers, sizes, [label, label, "bed", ""], colors)


def of_points(name, x=0.0):
    boxes, owners = of_boxes(name, x), np.repeat(range(4), 300)
    unit = np.random.default_rng(0).uniform(-0.5, 0.5, (len(owners), 3))
    xyz = boxes.centers[owners] + unit * boxes.sizes[owners]
    labels = dict(enumerate(boxes.labels))
    return Room.from_points(name, xyz, owners, boxes.colors[owners], labels)


def answer(rooms, answering=()):
    targets = [Target.of(room, row, 0.9 - row / 10) for room in answering for row in (0, 1)]
    return Result(targets, targets, {}, {room.name: room for room in rooms})


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize("build", [of_boxes, of_points])
def test_the_file_shows_objects_in_their_colours_under_the_ceiling(build, tmp_path):
    room = build("den")
    draw_answer(answer([room], [room]), "the chairs", tmp_path / "answer.png")
    pixels = imread(tmp_path / "answer.png")[..., :3] * 255
    assert (np.abs(pixels - BLUE).max(axis=2) < 25).mean() > 0.02


def test_a_house_is_one_view_with_names_and_labels_that_do_not_overlap():
    rooms = [of_boxes("den"), of_points("hall", x=5)]
    figure = answer_figure(answer(rooms, rooms[:1]), "the chairs")
    (axes,) = figure.axes
    assert {"den", "hall", "chair  0.90", "chair  0.80", "2 matches in 1 room"} <= {*texts(figure)}
    extents = [text.get_window_extent() for text in axes.texts]
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))


@pytest.mark.parametrize(("count", "step"), [(3, 0), (200, 5)], ids=["overlapping", "many"])
def test_a_crowded_map_shows_the_rooms_that_answer(count, step):
    rooms = [of_boxes(f"room {index}", index * step) for index in range(count)]
    figure = answer_figure(answer(rooms, rooms[-2:]), "the chairs")
    assert [axes.texts[0].get_text() for axes in figure.axes] == [r.name for r in rooms[-2:]]
    assert any(f"2 of {count} rooms shown" in text for text in texts(figure))


@pytest.mark.parametrize(
    "rooms",
    [
        [],
        [of_boxes("den")],
        [Room.from_boxes("bare", [], [], [], [])],
        [Room.from_points("speck", [[0.0, 0, 0]], [1])],
        [Room.from_points("line", [[x, 0, 0] for x in range(9)], [1] * 9)],
        [Room.from_points("heap", [[1, 1, 1]] * 9, [1] * 9)],
        [Room.from_points("loose", [[0.0, 0, 0], [1, 1, 1]], [-1, -1])],
    ],
    ids=lambda rooms: rooms[0].name if rooms else "no rooms",
)
def test_an_empty_answer_says_not_found(rooms, tmp_path):
    figure = answer_figure(answer(rooms), "a piano")
    figure.savefig(tmp_path / "answer.png", dpi=30)
    assert "not found" in texts(figure)


def test_dollar_signs_are_not_mathematics(tmp_path):
    odd = r"$\nosuch{^$"
    room = of_boxes(odd, label=odd)
    figure = answer_figure(answer([room], [room]), odd)
    figure.savefig(tmp_path / "answer.png", dpi=30)
    assert sum(odd in text for text in texts(figure)) == 4
