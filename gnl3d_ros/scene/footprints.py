"""Boxes seen from above."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.room import Room

_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


@dataclass(frozen=True, eq=False)
class Footprints:
    """N rectangles: centres (N, 2), half sizes (N, 2) and yaws (N,)."""

    centers: Floats
    halves: Floats
    yaws: Floats

    @classmethod
    def of(cls, room: Room) -> "Footprints":
        return cls(room.centers[:, :2], room.sizes[:, :2] / 2, room.yaws)

    def __getitem__(self, rows: NDArray) -> "Footprints":
        return Footprints(self.centers[rows], self.halves[rows], self.yaws[rows])

    def corners(self) -> Floats:
        """(N, 4, 2), anticlockwise."""
        return self.centers[:, None] + turn(self.halves[:, None] * _CORNERS, self.yaws[:, None])

    def distances(self, xy: Floats) -> Floats:
        """(K, N) from points (K, 2); zero inside a rectangle."""
        beyond = np.maximum(np.abs(self._local(xy)) - self.halves, 0)
        return np.hypot(beyond[..., 0], beyond[..., 1])

    def entries(self, starts: Floats, end: Floats) -> Floats:
        """(K, N): how far along each line to `end`, from 0 to 1, it enters; infinite if never."""
        origins = self._local(starts)
        steps = self._local(end[None]) - origins
        steps[steps == 0] = 1e-12
        near, far = (-self.halves - origins) / steps, (self.halves - origins) / steps
        enters = np.maximum(np.minimum(near, far).max(axis=2), 0)
        leaves = np.minimum(np.maximum(near, far).min(axis=2), 1)
        return np.where(enters <= leaves, enters, np.inf)

    def _local(self, xy: Floats) -> Floats:
        return turn(xy[:, None] - self.centers, -self.yaws)
