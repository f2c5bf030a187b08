"""Where a map's rooms lie, and which of them touch."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gnl3d_ros.scene.footprints import extents, is_blank
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room

_STOREY = 1.0  # rooms whose floors differ by less can hold obstacles for each other
_PILE = 3  # this many rooms on top of one show that the rooms share no frame


class Layout:
    """One state of a map, with at least one room that is not blank."""

    def __init__(self, rooms: Sequence[Room]) -> None:
        self.by_name = {room.name: room for room in rooms}
        self._rooms = [room for room in rooms if not is_blank(room)]
        self._lows, self._highs = extents(self._rooms)
        self._floors = np.array([room.floor for room in self._rooms])
        self.rise = float(np.ptp(self._floors))
        """From the lowest floor to the highest."""
        self._level_with: dict[Room, Ints] = {}

    def neighbours(self, room: Room, center: Floats, reach: float) -> list[Room]:
        """The other rooms of the same storey that come within `reach` of `center`."""
        if (rows := self._level_with.get(room)) is None:
            rows = self._level_with[room] = self._beside(room)
        if not len(rows):
            return []
        near = (self._lows[rows] - reach <= center) & (center <= self._highs[rows] + reach)
        return [self._rooms[row] for row in rows[near.all(axis=1)]]

    def _beside(self, room: Room) -> Ints:
        (low, high), lows, highs = extents([room])[:, 0], self._lows, self._highs
        level = np.abs(self._floors - room.floor) < _STOREY
        # Rooms that hold each other's centres, as this one does its own, are not side by side:
        # they are scans in separate frames.
        middles, middle = (lows + highs) / 2, (low + high) / 2
        mutual = (low <= middles) & (middles <= high) & (lows <= middle) & (middle <= highs)
        piled = level & mutual.all(axis=1)
        return np.flatnonzero(level & ~piled & (piled.sum() <= _PILE))


@lru_cache(maxsize=1)
def layout_of(*rooms: Room) -> Layout:
    """The layout of these rooms, kept until the map changes."""
    return Layout(rooms)
