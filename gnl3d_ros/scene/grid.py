"""An occupancy grid, as `nav_msgs/OccupancyGrid` lays it out."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats, Ints, turn

_OCCUPIED = 50  # per cent


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells in the map's frame. Everything beyond its edges is unknown."""

    cells: NDArray[np.integer] = field(repr=False)
    """(height, width): the chance of being occupied from 0 to 100, or -1 for unknown."""
    resolution: float
    origin: tuple[float, float] = (0.0, 0.0)
    """The outer corner of cell (0, 0)."""
    yaw: float = 0.0

    def __post_init__(self) -> None:
        if np.ndim(self.cells) != 2 or not np.size(self.cells):
            raise ValueError(f"a grid needs rows and columns, not shape {np.shape(self.cells)}")
        if not 0.001 <= self.resolution < np.inf:
            raise ValueError(f"a grid's resolution must be 1 mm or more, not {self.resolution}")
        if not np.isfinite([*self.origin, self.yaw]).all():
            raise ValueError("a grid's origin must be finite")

    def occupied(self, xy: Floats) -> NDArray[np.bool_]:
        """Whether each point (..., 2) is in an occupied cell."""
        x, y = self._in_cells(xy)
        height, width = self.cells.shape
        found = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        found[found] = self.cells[y[found].astype(int), x[found].astype(int)] >= _OCCUPIED
        return found

    def clear(self, xy: Floats, radius: float) -> NDArray[np.bool_]:
        """Whether a disc at each point (K, 2) touches only free cells."""
        x, y = self._in_cells(xy[:, None])
        reach = radius / self.resolution + math.sqrt(0.5)  # to the centre of a cell that it touches
        # A disc is one run of cells in each row.
        rows = np.floor(y) + np.arange(-np.ceil(reach), reach + 1, dtype=np.float64)
        halves = np.sqrt(np.maximum(reach**2 - (rows + 0.5 - y) ** 2, 0))
        starts = np.floor(x + 0.5 - halves)
        stops = np.maximum(np.ceil(x - 0.5 + halves), starts)
        free = self._count_free(rows, starts, stops).sum(axis=1)
        return (free > 0) & (free == (stops - starts).sum(axis=1))

    def _in_cells(self, xy: Floats) -> tuple[Floats, Floats]:
        cells = turn(xy - self.origin, -self.yaw) / self.resolution
        return cells[..., 0], cells[..., 1]

    def _count_free(self, rows: Floats, starts: Floats, stops: Floats) -> Ints:
        """How many cells of each run are free."""
        top, bottom, left, right = (
            int(max(edge, 0)) for edge in (rows.min(), rows.max() + 1, starts.min(), stops.max())
        )
        cells = self.cells[top:bottom, left:right]
        height, width = cells.shape
        # Free cells before each column. The row at either end stands for all beyond the grid.
        before = np.zeros((height + 2, width + 1), np.int32)
        ((cells >= 0) & (cells < _OCCUPIED)).cumsum(axis=1, out=before[1:-1, 1:])
        row = _index(rows - (top - 1), height + 1)
        return before[row, _index(stops - left, width)] - before[row, _index(starts - left, width)]


def _index(values: Floats, most: int) -> Ints:
    return np.minimum(np.maximum(values, 0), most).astype(np.int64)
