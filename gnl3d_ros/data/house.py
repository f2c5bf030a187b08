"""The demo house. `python -m gnl3d_ros.data.house FOLDER` writes it again."""

import sys
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from gnl3d_ros.data.layout import Item, furnish
from gnl3d_ros.data.scans import scan
from gnl3d_ros.io.ply import write_ply
from gnl3d_ros.scene.room import Room

# Each room's type, and what a visitor expects to find there.
_ROOMS = {
    "kitchen": {"refrigerator": 1, "stove": 1, "sink": 1, "table": 1, "chair": 2, "microwave": 1},
    "living room": {"couch": 1, "coffee table": 1, "tv": 1, "plant": 1, "armchair": 1, "pillow": 2},
    "office": {"desk": 2, "monitor": 2, "office chair": 1, "bookshelf": 1, "whiteboard": 1},
    "bedroom": {"bed": 1, "nightstand": 2, "lamp": 2, "pillow": 2, "dresser": 1},
    "bathroom": {"toilet": 1, "sink": 1, "bathtub": 1, "towel": 2, "mirror": 1},
    "meeting room": {"table": 1, "chair": 4, "whiteboard": 1, "trash can": 1},
}
_COLUMNS = 3
_BETWEEN_ROOMS = 0.4


def _furnished(room_type: str) -> list[Item]:
    """The first room of this type, by seed, that has what is expected in daylight."""
    for seed in count():
        items = furnish(np.random.default_rng(seed), room_type, strays=0)
        items = [item for item in items if item.kind not in ("ceiling", "object")]
        have = Counter(item.kind for item in items)
        floor, wall = items[:2]
        plain = have["door"] == 1 and have["window"] and have["toilet"] < 2 and have["bed"] < 2
        if (
            plain
            and not Counter(_ROOMS[room_type]) - have
            and min(wall.color) > 150
            and max(floor.size) < 5.6
        ):
            break
    return items


def demo_house() -> list[Room]:
    """Six scanned rooms, in two rows that meet at y = 0."""
    rooms, ends = [], [0.0, 0.0]
    for number, room_type in enumerate(_ROOMS):
        items, row = _furnished(room_type), number // _COLUMNS
        length, width, _ = items[0].size
        shift = ends[row], -width - _BETWEEN_ROOMS / 2 if row else _BETWEEN_ROOMS / 2, 0
        ends[row] += length + _BETWEEN_ROOMS
        items = [replace(item, center=tuple(np.add(item.center, shift))) for item in items]
        rooms.append(
            scan(room_type.replace(" ", "_"), items, np.random.default_rng(number), 900, wear=0)
        )
    return rooms


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for room in demo_house():
        write_ply(room, folder / f"{room.name}.ply")
