"""Boxes and rooms seen from above."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room

_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])

_extents: WeakKeyDictionary[Room, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Footprints:
    """N rectangles: centres (N, 2), half sizes (N, 2) and yaws (N,)."""

    centers: Floats
    halves: Floats
    yaws: Floats

    @classmethod
    def of(cls, room: Room) -> "Footprints":
        return cls(room.centers[:, :2], room.sizes[:, :2] / 2, room.yaws)

    def __getitem__(self, rows: NDArray | slice) -> "Footprints":
        return Footprints(self.centers[rows], self.halves[rows], self.yaws[rows])

    def corners(self) -> Floats:
        """(N, 4, 2), anticlockwise."""
        return self.placed(self.halves[:, None] * _CORNERS)

    def placed(self, local: Floats) -> Floats:
        """Points (N, K, 2), each given in its rectangle's frame, in the room's."""
        centers, turns = self._frames
        return (_complex(local) * turns[:, None] + centers[:, None]).view(np.float64)

    def distances(self, xy: Floats) -> Floats:
        """(K, N) from points (K, 2); zero inside a rectangle."""
        squares = np.maximum(np.abs(self._local(xy)) - self.halves, 0) ** 2
        return np.sqrt(squares[..., 0] + squares[..., 1])

    def entries(self, starts: Floats, end: Floats) -> Floats:
        """(K, N): how far along each line to `end`, from 0 to 1, it enters; infinite if never."""
        origins = self._local(starts)
        steps = self._local(end[None]) - origins
        steps[steps == 0] = 1e-12
        near, far = (-self.halves - origins) / steps, (self.halves - origins) / steps
        first, last = np.minimum(near, far), np.maximum(near, far)
        enters = np.maximum(np.maximum(first[..., 0], first[..., 1]), 0)
        leaves = np.minimum(np.minimum(last[..., 0], last[..., 1]), 1)
        return np.where(enters <= leaves, enters, np.inf)

    def _local(self, xy: Floats) -> Floats:
        """(K, N, 2): points in each rectangle's frame."""
        centers, turns = self._frames
        return ((_complex(xy)[:, None] - centers) * turns.conj()).view(np.float64)

    @cached_property
    def _frames(self) -> tuple[NDArray, NDArray]:
        """Centres and turns (N, 1) as complex numbers, on which a turn is one product."""
        return _complex(self.centers), np.exp(1j * self.yaws[:, None])


def _complex(xy: Floats) -> NDArray[np.complex128]:
    """(..., 2) as (..., 1)."""
    return np.ascontiguousarray(xy, np.float64).view(np.complex128)


def is_blank(room: Room) -> bool:
    """Whether the room has neither an object nor a point."""
    return not len(room.ids if room.cloud is None else room.cloud.xyz)


def extents(rooms: Sequence[Room]) -> Floats:
    """(2, R, 2): the least and the greatest x and y of each room. None may be blank."""
    return np.array([_extent(room) for room in rooms]).transpose(1, 0, 2)


def _extent(room: Room) -> Floats:
    if (extent := _extents.get(room)) is None:
        points = Footprints.of(room).corners() if room.cloud is None else room.cloud.xyz
        x, y = points[..., 0], points[..., 1]
        extent = _extents[room] = np.array([[x.min(), y.min()], [x.max(), y.max()]], dtype=float)
    return extent
