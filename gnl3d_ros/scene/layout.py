"""Where a map's rooms lie, and so what surrounds each object."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gnl3d_ros.scene.floorplan import Mask, floor_plan
from gnl3d_ros.scene.footprints import extents, is_blank
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.standing import Surroundings

_STOREY = 1.0  # rooms whose floors differ by less can hold obstacles for each other
_PILE = 3  # this many rooms on top of one show that the rooms share no frame
KEPT = 2000  # objects


class Layout:
    """One state of a map, with at least one room that is not blank."""

    def __init__(self, rooms: Sequence[Room]) -> None:
        self._by_name = {room.name: room for room in rooms}
        self._rooms = [room for room in rooms if not is_blank(room)]
        self._lows, self._highs = extents(self._rooms)
        self._floors = np.array([room.floor for room in self._rooms])
        self.rise = float(np.ptp(self._floors))
        """From the lowest floor to the highest."""
        self._around: dict[tuple, Surroundings] = {}
        self._beside: dict[Room, Mask] = {}

    def around(
        self, name: str, instance: int, reach: float, radius: float, height: float
    ) -> Surroundings:
        """What a robot of this size meets within `reach` of one object's box."""
        key = name, instance, reach, radius, height
        if (known := self._around.get(key)) is not None:
            return known
        if len(self._around) >= KEPT:
            self._around.clear()
        room = self._by_name[name]
        row = int(room.ids.searchsorted(instance))
        reach += math.hypot(*room.sizes[row, :2]) / 2
        near = self._neighbours(room, room.centers[row, :2], reach)
        plan, *others = (floor_plan(each, height) for each in (room, *near))
        return self._around.setdefault(key, Surroundings(plan, row, others, radius))

    def _neighbours(self, room: Room, center: Floats, reach: float) -> list[Room]:
        """The other rooms of the same storey that come within `reach` of `center`."""
        if (beside := self._beside.get(room)) is None:
            beside = self._beside[room] = self._side_by_side(room)
        gaps = np.maximum(self._lows - center, center - self._highs)
        near = beside & (np.maximum(gaps[:, 0], gaps[:, 1]) <= reach)
        return [self._rooms[row] for row in near.nonzero()[0].tolist()]

    def _side_by_side(self, room: Room) -> Mask:
        """Which other rooms share its storey and its frame."""
        (low, high), lows, highs = extents([room])[:, 0], self._lows, self._highs
        level = np.abs(self._floors - room.floor) < _STOREY
        # Rooms that hold each other's centres, as this one does its own, are not side by side:
        # they are scans in separate frames.
        middles, middle = (lows + highs) / 2, (low + high) / 2
        mutual = (low <= middles) & (middles <= high) & (lows <= middle) & (middle <= highs)
        piled = level & mutual.all(axis=1)
        return level & ~piled & (piled.sum() <= _PILE)


def prepare_room(room: Room, robot_height: float) -> None:
    """Work out now what the first goal in or beside this room would wait for."""
    if not is_blank(room):
        extents([room])
        floor_plan(room, robot_height)


@lru_cache(maxsize=1)
def layout_of(*rooms: Room) -> Layout:
    """The layout of these rooms, kept until the map changes."""
    return Layout(rooms)
