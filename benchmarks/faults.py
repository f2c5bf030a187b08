"""What real segmenters do to a room of boxes."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from gnl3d_ros import Room

_SHARE = 0.1  # of the objects
_STRUCTURE = ["wall", "floor", "ceiling"]


def _rebuilt(room: Room, rows: np.ndarray, centers: np.ndarray, sizes: np.ndarray) -> Room:
    """These rows with new boxes. A row's second box gets a new id."""
    ids = room.ids[rows]
    again = np.ones(len(rows), bool)
    again[np.unique(rows, return_index=True)[1]] = False
    labels = [room.labels[row] for row in rows]
    return Room.from_boxes(
        room.name, ids + again * 10**6, centers, sizes, labels, room.colors[rows]
    )


def wrong_labels(room: Room, random: Random, pool: list[str]) -> Room:
    def spoilt(label: str) -> str:
        return next(new for new in random.choices(pool, k=50) if new != label)

    labels = (spoilt(own) if random.random() < _SHARE else own for own in room.labels)
    return replace(room, labels=tuple(labels))


def missing_labels(room: Room, random: Random, pool: list[str]) -> Room:
    return replace(room, labels=tuple(own * (random.random() > _SHARE) for own in room.labels))


def no_colour(room: Room, random: Random, pool: list[str]) -> Room:
    return replace(room, colors=np.full_like(room.colors, np.nan))


def no_walls(room: Room, random: Random, pool: list[str]) -> Room:
    rows = np.flatnonzero(~np.isin(room.labels, _STRUCTURE))
    return _rebuilt(room, rows, room.centers[rows], room.sizes[rows])


def _halves(room: Room, random: Random) -> tuple[np.ndarray, np.ndarray]:
    """Rows by chance, and for each box a step to the middle of one half of it."""
    rows = np.flatnonzero([random.random() < _SHARE for _ in room.labels])
    longest = np.eye(3)[room.sizes[:, :2].argmax(axis=1)]
    steps = np.zeros_like(room.sizes)
    steps[rows] = (longest * room.sizes / 4)[rows]
    return rows, steps


def partial_objects(room: Room, random: Random, pool: list[str]) -> Room:
    steps = _halves(room, random)[1]
    return _rebuilt(room, np.arange(len(room)), room.centers + steps, room.sizes - 2 * steps)


def split_objects(room: Room, random: Random, pool: list[str]) -> Room:
    split, steps = _halves(room, random)
    rows = np.append(np.arange(len(room)), split)
    centers = np.vstack([room.centers + steps, (room.centers - steps)[split]])
    return _rebuilt(room, rows, centers, (room.sizes - 2 * steps)[rows])


def merged_objects(room: Room, random: Random, pool: list[str]) -> Room:
    """An object joins the nearest that it touches, and the larger keeps its id and label."""
    low, high = room.centers - room.sizes / 2, room.centers + room.sizes / 2
    gaps = np.maximum(low[:, None] - high, low - high[:, None]).max(axis=2)
    free, kept = ~np.isin(room.labels, _STRUCTURE), np.ones(len(room), bool)
    for row in np.flatnonzero([random.random() < _SHARE / 2 for _ in room.labels]):
        near = np.flatnonzero(free & (gaps[row] < 0.1) & (np.arange(len(room)) != row))
        if free[row] and len(near):
            other = near[np.linalg.norm(room.centers[near] - room.centers[row], axis=1).argmin()]
            small, large = pair = sorted([row, other], key=lambda own: room.sizes[own].prod())
            low[large], high[large] = low[pair].min(axis=0), high[pair].max(axis=0)
            free[pair], kept[small] = False, False
    return _rebuilt(room, np.flatnonzero(kept), ((low + high) / 2)[kept], (high - low)[kept])


FAULTS: list[Callable[[Room, Random, list[str]], Room]] = [
    wrong_labels,
    missing_labels,
    no_colour,
    no_walls,
    partial_objects,
    split_objects,
    merged_objects,
]
