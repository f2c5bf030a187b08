"""The floor as a plane. A hand-held scan can be off level by half a metre from end to end."""

from dataclasses import dataclass

import numpy as np

from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room

_CELL = 0.25
_BAND = 0.04
_STEEPEST = 0.2
_TRIALS, _FEWEST_CELLS, _MOST_CELLS = 200, 20, 1000


@dataclass(frozen=True, eq=False)
class FloorPlane:
    """A point (3,) on the floor, and the floor's rise along x and along y."""

    origin: Floats
    rise: Floats

    def height(self, xy: Floats) -> Floats:
        """The floor's z under points (..., 2)."""
        return self.origin[2] + (xy - self.origin[:2]) @ self.rise

    @classmethod
    def of(cls, room: Room) -> "FloorPlane":
        """Level at `room.floor`, unless a plane fits the lowest points clearly better (RANSAC)."""
        level = cls(np.array([0, 0, room.floor]), np.zeros(2))
        if room.cloud is None or len(lowest := _lowest(room.cloud.xyz)) < _FEWEST_CELLS:
            return level
        origin = np.append(lowest[:, :2].mean(axis=0), room.floor)
        rows = np.column_stack([lowest[:, :2] - origin[:2], np.ones(len(lowest))])
        heights = lowest[:, 2] - room.floor
        triples = np.random.default_rng(0).integers(len(rows), size=(_TRIALS, 3))
        planes = (np.linalg.pinv(rows[triples]) @ heights[triples][..., None])[..., 0]
        planes = np.vstack([np.zeros(3), planes[np.hypot(*planes[:, :2].T) < _STEEPEST]])
        above = heights - planes @ rows.T
        on = np.abs(above) < _BAND
        # Nothing lies under a floor, which tells it from a bed or a table top.
        scores = on.sum(axis=1) - 3 * (above < -3 * _BAND).sum(axis=1)
        best = scores.argmax()
        if scores[best] < max(1.15 * scores[0], 0.2 * len(rows), _FEWEST_CELLS):
            return level
        plane = np.linalg.lstsq(rows[on[best]], heights[on[best]], rcond=None)[0]
        return cls(origin + np.array([0, 0, plane[2]]), plane[:2])


def _lowest(xyz: Floats) -> Floats:
    """The lowest point (C, 3) of each cell, seen from above."""
    rising = xyz[np.argsort(xyz[:, 2])].astype(np.float64)
    cells = np.floor(rising[:, :2] / _CELL).astype(np.int64)
    lowest = rising[np.unique((cells[:, 0] << 32) + cells[:, 1], return_index=True)[1]]
    return lowest[:: len(lowest) // _MOST_CELLS + 1]
