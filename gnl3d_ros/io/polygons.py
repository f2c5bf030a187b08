"""The outlines of a building's rooms, and which room each point belongs to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.text import entry, naming, plain, read_yaml
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.sample import rows_by_id

OUTSIDE = -1
# People draw outlines inside the walls, so the walls and what hangs on them lie just beyond.
WALL_MARGINS = (0.0, 0.1, 0.25, 0.5)
_OBSTACLE_MARGINS = (1.0, 2.0)
_WHOLE_METRES = 3.0
_CORNER_KEYS = ("polygon", "points", "vertices", "corners")
_ROOM_KEYS = {"name", "z", *_CORNER_KEYS}


@dataclass(frozen=True)
class Outline:
    """A room seen from above, and the heights between which it lies."""

    name: str
    polygon: shapely.Polygon
    low: float = -math.inf
    high: float = math.inf


def read_outlines(path: Path) -> tuple[Outline, ...]:
    """The outlines in a YAML file."""
    with naming(path):
        content = read_yaml(path)
        if isinstance(content, dict) and (rooms := entry(content, "rooms")) is not None:
            content = rooms
        if isinstance(content, list) and all(isinstance(item, dict) for item in content):
            pairs = [(entry(item, "name"), item) for item in content]
        else:
            pairs = list(content.items()) if isinstance(content, dict) else []
        if not pairs:
            raise RoomError(
                "it must map room names to corners, as in `hall: [[0, 0], [4, 0], ...]`"
            )
        checks.room_count(len(pairs))
        outlines = tuple(_outline(name, value) for name, value in pairs)
        _check_distinct(outlines)
        return outlines


def locate(
    outlines: Sequence[Outline], xyz: Floats, margins: Sequence[float] = WALL_MARGINS
) -> Ints:
    """For each point, the index of the outline that holds it or is near, else `OUTSIDE`."""
    found = np.full(len(xyz), OUTSIDE)
    # Smallest first, so that a pantry drawn inside a kitchen keeps its points.
    order = sorted(range(len(outlines)), key=lambda index: outlines[index].polygon.area)
    for margin in margins:
        rows = np.flatnonzero(found == OUTSIDE)
        if not len(rows):
            break
        rows = rows[np.argsort(xyz[rows, 0])]
        x, y, z = np.ascontiguousarray(xyz.take(rows, axis=0).T, dtype=np.float64)
        for index in order:
            outline = outlines[index]
            shape = outline.polygon.buffer(margin)
            left, bottom, right, top = shape.bounds
            strip = slice(np.searchsorted(x, left), np.searchsorted(x, right, side="right"))
            near = strip.start + np.flatnonzero((y[strip] >= bottom) & (y[strip] <= top))
            near = near[(z[near] >= outline.low - margin) & (z[near] < outline.high + margin)]
            near = near[found[rows[near]] == OUTSIDE]
            shapely.prepare(shape)
            found[rows[near[shapely.intersects_xy(shape, x[near], y[near])]]] = index
    return found


def share_out(outlines: Sequence[Outline], xyz: Floats, instance: Ints) -> Ints:
    """Like `locate`, but furniture in a doorway goes whole to the room that has most of it."""
    found = locate(outlines, xyz)
    for rows in rows_by_id(instance).values():
        places = found[rows]
        if places.min() < places.max() and np.ptp(xyz[rows], axis=0).max() <= _WHOLE_METRES:
            found[rows] = np.bincount(places[places != OUTSIDE]).argmax()
    # Points of no object a little further out may still be in the way of a goal.
    stray = np.flatnonzero((found == OUTSIDE) & (instance < 0))
    found[stray] = locate(outlines, xyz[stray], _OBSTACLE_MARGINS)
    return found


def split(
    building: str, outlines: Sequence[Outline], found: Ints, build: Callable[[str, Ints], Room]
) -> list[Room]:
    """A room built from the rows `found` in each outline, and one for any objects outside them."""
    names = [outline.name for outline in outlines]
    while building in names:
        building += " (outside)"
    rows = rows_by_id(found - OUTSIDE)
    rest, *rooms = (
        build(name, rows.get(index, found[:0])) for index, name in enumerate([building, *names])
    )
    return [*rooms, rest] if len(rest) else rooms


def _outline(name: object, value: Any) -> Outline:
    if not isinstance(name, str) or not name.strip():
        raise RoomError("a room has no name")
    heights = None
    if isinstance(value, dict):
        if unknown := [key for key in value if plain(key) not in _ROOM_KEYS]:
            raise RoomError(f"room {name!r} has the key {unknown[0]!r}; use `polygon` and `z`")
        heights, value = entry(value, "z"), entry(value, *_CORNER_KEYS)
    if not isinstance(value, list) or len(value) < 3:
        raise RoomError(f"room {name!r} needs a list of at least three [x, y] corners")
    polygon = shapely.Polygon([_pair(f"a corner of room {name!r}", item) for item in value])
    if not polygon.is_valid:
        raise RoomError(
            f"the corners of room {name!r} do not go round it in order "
            f"({shapely.is_valid_reason(polygon)})"
        )
    if heights is None:
        return Outline(name.strip(), polygon)
    return Outline(name.strip(), polygon, *sorted(_pair(f"z of room {name!r}", heights)))


def _pair(what: str, value: Any) -> list[float]:
    if isinstance(value, dict):
        value = [entry(value, "x"), entry(value, "y")]
    try:
        numbers = [float(item) for item in value] if isinstance(value, list) else []
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 2:
        shown = [item if isinstance(item, str) else "..." for item in value[:6]]
        raise RoomError(
            f"{what} must be two numbers with decimal points, as in [1.5, 2], "
            f"not {shown if isinstance(value, list) else value!r}"
        )
    return checks.metres(what, numbers, (2,)).tolist()


def _check_distinct(outlines: Sequence[Outline]) -> None:
    checks.distinct_names([outline.name for outline in outlines])
    polygons = [outline.polygon for outline in outlines]
    for first, second in shapely.STRtree(polygons).query(polygons, "intersects").T:
        one, other = outlines[first], outlines[second]
        if first < second and max(one.low, other.low) + 0.5 < min(one.high, other.high):
            shared = one.polygon.intersection(other.polygon).area
            if shared > 0.8 * max(one.polygon.area, other.polygon.area):
                raise RoomError(
                    f"rooms {one.name!r} and {other.name!r} cover the same ground: "
                    "if they are on different floors, give each `z: [low, high]`"
                )
