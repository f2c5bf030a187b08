"""An occupancy grid, as `nav_msgs/OccupancyGrid` lays it out."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from gnl3d_ros.scene.geometry import Floats, Ints, turn

_UNKNOWN = -1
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
        cells = np.floor(self._in_cells(xy)).astype(np.int64)
        return self._values(cells[..., 0], cells[..., 1]) >= _OCCUPIED

    def clear(self, xy: Floats, radius: float) -> NDArray[np.bool_]:
        """Whether a disc at each point (K, 2) touches only free cells."""
        places = self._in_cells(xy)
        reach = radius / self.resolution + np.sqrt(0.5)  # to the centre of a cell that it touches
        # One ring of unknown cells stands for all that lies beyond the edges.
        low = np.maximum(np.floor(places.min(axis=0) - reach), -1)
        high = np.minimum(np.ceil(places.max(axis=0) + reach), self.cells.shape[::-1])
        x, y = (np.arange(a, b + 1, dtype=np.int64) for a, b in zip(low, high, strict=True))
        blocked = np.argwhere(~self._free(x[:, None], y)) + (low + 0.5)
        gaps = KDTree(blocked, balanced_tree=False).query(places, distance_upper_bound=reach)[0]
        return np.isinf(gaps) & self._free(*np.floor(places).astype(np.int64).T)

    def _in_cells(self, xy: Floats) -> Floats:
        return turn(xy - self.origin, -self.yaw) / self.resolution

    def _free(self, columns: Ints, rows: Ints) -> NDArray[np.bool_]:
        values = self._values(columns, rows)
        return (values >= 0) & (values < _OCCUPIED)

    def _values(self, columns: Ints, rows: Ints) -> Ints:
        """The values at columns and rows that broadcast together."""
        height, width = self.cells.shape
        column, row = columns % width, rows % height
        values = self.cells[row, column].astype(np.int64)
        return np.where((column == columns) & (row == rows), values, _UNKNOWN)
