"""The bounded, repeatable sample of a cloud that a room keeps."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene import checks
from gnl3d_ros.scene.checks import NO_OBJECT
from gnl3d_ros.scene.geometry import Floats, Ints, spread_rows, turn

OBJECT_POINTS = 1024
LOOSE_POINTS = 30_000
_LOOSE_VOXEL = 0.04
_OFF_BORDER = 0.0173  # so that rounding does not decide on which side of a voxel a flat floor lies
# A fixed stride would keep one column of a cloud that is ordered as a grid, as a depth image is.
_JITTER = np.arange(OBJECT_POINTS) ** 2 * (5**0.5 - 1) / 2 % 1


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


def finite_rows(xyz: NDArray) -> Ints | slice:
    """An index of the points that are neither NaN nor infinite, which copies none if all are so."""
    finite = np.isfinite(xyz)
    return (
        slice(None) if finite.all() else np.flatnonzero(finite[:, 0] & finite[:, 1] & finite[:, 2])
    )


def sort_by_id(ids: Ints) -> tuple[Ints, Ints]:
    """Rows in stable order of id, and where each id's run starts, then the end.

    Rows of `NO_OBJECT` come before the first run.
    """
    # NumPy sorts 16-bit keys by radix, several times faster.
    keys = ids.astype(np.int16) if ids.max(initial=0) < 2**15 else ids
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=keys.dtype.type(NO_OBJECT)))
    return order, np.append(starts, len(order))


def rows_by_id(ids: Ints) -> dict[int, Ints]:
    """The rows of each id but `NO_OBJECT`."""
    order, runs = sort_by_id(ids)
    return {int(ids[order[start]]): order[start:end] for start, end in pairwise(runs)}


def voxels(xyz: Floats, size: float) -> Ints:
    """A number for each point, shared by the points of one cube of `size` metres."""
    cells = np.floor(xyz / size).astype(np.int64)
    return (cells[:, 0] << 42) + (cells[:, 1] << 21) + cells[:, 2]


def sample_rows(xyz: Floats, instance: Ints) -> tuple[Ints, Ints, Ints]:
    """The rows to keep, the objects' ids in rising order, and their offsets into those rows."""
    order, runs = sort_by_id(instance)
    checks.object_count(len(runs) - 1)
    # Chosen by position in the cloud, so a turned or shifted cloud keeps the same points.
    starts = spread_rows(runs, OBJECT_POINTS)
    lengths = np.diff(starts, axis=1, append=runs[1:, None])
    chosen = (starts + (lengths * _JITTER).astype(np.int64))[lengths > 0]
    offsets = np.concatenate([[0], np.count_nonzero(lengths, axis=1).cumsum()])
    rows = np.concatenate([order[chosen], _thin(xyz, order[: runs[0]])])
    return rows, instance[order[runs[:-1]]], offsets


def _thin(xyz: Floats, rows: Ints) -> Ints:
    """One of `rows` for each voxel, so that a small obstacle outlives a densely seen floor."""
    if len(rows) <= LOOSE_POINTS:
        return rows
    # The grid is fixed to the cloud, so it turns and shifts with it.
    local = xyz.take(rows, axis=0).astype(np.float64, copy=False)
    local -= local[:: len(rows) // 100].mean(axis=0)
    local = local @ turn(np.eye(3), -np.arctan2(local[0, 1], local[0, 0])) + _OFF_BORDER
    voxel = _LOOSE_VOXEL
    while len(rows) > LOOSE_POINTS:
        kept = np.sort(np.unique(voxels(local, voxel), return_index=True)[1])
        rows, local, voxel = rows[kept], local.take(kept, axis=0), voxel * 1.5
    return rows
