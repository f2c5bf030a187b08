"""The bounded, repeatable sample of a cloud that a room keeps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import MAX_OBJECTS, RoomError
from gnl3d_ros.scene.checks import NO_OBJECT
from gnl3d_ros.scene.geometry import Floats, Ints, spread_rows

OBJECT_POINTS = 1024
LOOSE_POINTS = 30_000
_LOOSE_VOXEL = 0.04


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points sorted by object, with the points of no object last. Sampling it again keeps all."""

    xyz: Floats
    """(P, 3), float32 if they came so, else float64."""
    rgb: NDArray[np.uint8] | None
    offsets: Ints
    """(N + 1,): object i has rows `offsets[i]:offsets[i + 1]`."""

    @property
    def loose(self) -> Floats:
        """The points of no object."""
        return self.xyz[self.offsets[-1] :]

    def of_object(self, index: int) -> Floats:
        """The points of the object in row `index` of the room."""
        return self.xyz[self.offsets[index] : self.offsets[index + 1]]

    def instances(self, ids: Ints) -> Ints:
        """Each point's instance id, given the room's `ids`."""
        counts = np.diff(self.offsets, append=len(self.xyz))
        return np.repeat(np.append(ids, NO_OBJECT), counts)


def sample_rows(xyz: Floats, instance: Ints) -> tuple[Ints, Ints, Ints]:
    """The rows to keep, the objects' ids in rising order, and their offsets into those rows."""
    # NumPy sorts 16-bit keys by radix, several times faster.
    keys = instance.astype(np.int16) if instance.max(initial=0) < 2**15 else instance
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    starts = np.flatnonzero(np.diff(ordered, prepend=ordered.dtype.type(NO_OBJECT)))
    if len(starts) > MAX_OBJECTS:
        raise RoomError(f"{len(starts):,} objects are over the limit of {MAX_OBJECTS:,}")
    runs = np.append(starts, len(order))
    # Chosen by position in the cloud, so a turned or shifted cloud keeps the same points.
    spread = spread_rows(runs, OBJECT_POINTS)
    fresh = np.diff(spread, axis=1, prepend=-1) > 0
    offsets = np.concatenate([[0], fresh.sum(axis=1).cumsum()])
    rows = np.concatenate([order[spread[fresh]], _thin(xyz, order[: runs[0]])])
    return rows, ordered[starts].astype(np.int64), offsets


def _thin(xyz: Floats, rows: Ints) -> Ints:
    """One of `rows` for each voxel, so that a small obstacle outlives a densely seen floor."""
    voxel = _LOOSE_VOXEL
    while len(rows) > LOOSE_POINTS:
        cells = np.floor(xyz[rows] / voxel).astype(np.int64)
        keys = (cells[:, 0] << 42) + (cells[:, 1] << 21) + cells[:, 2]
        rows = rows[np.sort(np.unique(keys, return_index=True)[1])]
        voxel *= 1.5
    return rows
