"""Small rooms whose right answers are plain to see."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from gnl3d_ros import Room
from gnl3d_ros.scene.geometry import turn

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

GREY, RED, BLUE = (130, 130, 130), (190, 35, 35), (45, 80, 190)

# id: label, centre, size, colour. The room is 5 m by 4 m, with the window in the north wall.
OFFICE = {
    0: ("floor", (2.5, 2, -0.02), (5, 4, 0.04), GREY),
    1: ("wall", (2.5, -0.05, 1.25), (5, 0.1, 2.5), GREY),
    2: ("wall", (2.5, 4.05, 1.25), (5, 0.1, 2.5), GREY),
    3: ("wall", (-0.05, 2, 1.25), (0.1, 4, 2.5), GREY),
    4: ("wall", (5.05, 2, 1.25), (0.1, 4, 2.5), GREY),
    5: ("door", (0.04, 0.8, 1.0), (0.08, 0.9, 2.0), GREY),
    6: ("window", (2.6, 3.95, 1.6), (1.4, 0.1, 1.1), GREY),
    7: ("desk", (2.6, 3.6, 0.37), (1.6, 0.7, 0.74), GREY),
    8: ("monitor", (2.5, 3.75, 0.96), (0.55, 0.2, 0.44), GREY),
    9: ("cabinet", (4.73, 1.2, 0.5), (0.5, 1.0, 1.0), GREY),
    10: ("monitor", (4.8, 1.25, 1.22), (0.2, 0.55, 0.44), GREY),
    11: ("chair", (2.7, 2.9, 0.43), (0.55, 0.55, 0.86), RED),
    12: ("chair", (0.7, 1.5, 0.43), (0.55, 0.55, 0.86), BLUE),
    13: ("chair", (4.2, 0.45, 0.43), (0.55, 0.55, 0.86), BLUE),
    14: ("box", (1.2, 3.7, 0.3), (0.6, 0.55, 0.6), GREY),
    15: ("box", (3.9, 3.8, 0.1), (0.25, 0.2, 0.2), GREY),
}


def office(name="office", without=(), rename=None):
    rows = {own: row for own, row in OFFICE.items() if own not in without}
    labels, centers, sizes, colors = zip(*rows.values(), strict=True)
    labels = [(rename or {}).get(label, label) for label in labels]
    return Room.from_boxes(name, list(rows), centers, sizes, labels, colors)


def pile(count):
    rng = np.random.default_rng(count)
    labels = (["desk", "door", "chair", "box"] * count)[:count]
    return Room.from_boxes(
        f"pile {count}", range(count), 6 * rng.random((count, 3)), rng.random((count, 3)), labels
    )


def named(scenes):
    return [replace(scene.room, name=f"hall {number:03}") for number, scene in enumerate(scenes)]


def moved(room, angle, shift):
    """The same room in another frame."""
    if room.cloud is None:
        centers = turn(room.centers, angle) + shift
        yaws = room.yaws + angle
        return Room.from_boxes(
            room.name, room.ids, centers, room.sizes, room.labels, room.colors, yaws
        )
    labels = dict(zip(room.ids.tolist(), room.labels, strict=True))
    xyz = turn(room.cloud.xyz, angle) + shift
    return Room.from_points(room.name, xyz, room.cloud.instances(room.ids), room.cloud.rgb, labels)


def renumbered(room, seed):
    """The same boxes in another order, and each new id's old one."""
    new = np.random.default_rng(seed).permutation(len(room))
    shuffled = Room.from_boxes(
        room.name, new, room.centers, room.sizes, room.labels, room.colors, room.yaws
    )
    return shuffled, dict(zip(new.tolist(), room.ids.tolist(), strict=True))


def asked(grounder, rooms, text="the desk"):
    for room in rooms:
        grounder.set_room(room)
    return grounder.ground(text)


def found(result):
    return {(target.room, target.instance_id) for target in result.targets}
