"""Points on a shape, each with the directions from which a camera sees it."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import trimesh
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats

_DENSE, _KEPT = 10_000, 2_500
_VOXELS = 14

# From a cube's centre to its faces, edges and corners; a little off, so no face is seen edge-on.
_VIEWS = np.array([view for view in product((-1.0, 0.0, 1.0), repeat=3) if any(view)])
_VIEWS += (0.05, -0.1, 0.1)
_VIEWS /= np.linalg.norm(_VIEWS, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Surface:
    """P points of a shape that is stretched to fill the cube from -0.5 to 0.5, its front at -y."""

    xyz: NDArray[np.float32]
    """(P, 3)."""
    facing: NDArray[np.float32]
    """(P, 3): the squares of each point's unit normal."""
    views: NDArray[np.int32]
    """(P,): one bit for each direction from which the point is seen."""

    @classmethod
    def of_triangles(cls, triangles: Floats, seed: int) -> "Surface":
        """From triangles (T, 3, 3) of any size, with z up."""
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        corners = ((triangles - (low + high) / 2) / np.maximum(high - low, 1e-9)).reshape(-1, 3)
        mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
        xyz, faces = trimesh.sample.sample_surface(mesh, _DENSE, seed=seed)[:2]
        views = _views(xyz, pixel=2.5 * np.sqrt(mesh.area / _DENSE))
        # A scanner thickens thin parts, so legs and rims get more than their share by area.
        voxels = ((xyz + 0.5) * (_VOXELS - 1)).round().astype(np.int64) @ _VOXELS ** np.arange(3)
        seen = np.flatnonzero(views)
        weights = np.bincount(voxels[seen])[voxels[seen]] ** -0.5
        count = min(_KEPT, len(seen) // 2)
        kept = np.random.default_rng(seed).choice(seen, count, False, weights / weights.sum())
        facing = mesh.triangles_cross[faces[kept]] ** 2
        facing /= facing.sum(axis=1, keepdims=True)
        return cls(xyz[kept].astype(np.float32), facing.astype(np.float32), views[kept])

    def seen_from(self, directions: Floats) -> NDArray[np.int64]:
        """The rows of the points that are seen from any of `directions` (D, 3)."""
        wanted = np.bitwise_or.reduce(1 << (directions @ _VIEWS.T).argmax(axis=1))
        return np.flatnonzero(self.views & wanted)


def _views(xyz: Floats, pixel: float) -> NDArray[np.int32]:
    """Bits (P,) from one depth image for each direction."""
    points = np.ascontiguousarray(xyz.T / pixel, dtype=np.float32)
    side = int(2 / pixel) + 2
    bits = np.zeros(len(xyz), dtype=np.int32)
    for bit, view in enumerate(_VIEWS):
        right = np.array([-view[1], view[0], 0]) / np.hypot(view[0], view[1])
        up = np.array([-view[2] * right[1], view[2] * right[0], np.hypot(view[0], view[1])])
        column, row, nearness = np.array([right, up, view], dtype=np.float32) @ points
        pixels = (row + side / 2).astype(np.int64) * side + (column + side / 2).astype(np.int64)
        nearest = np.full(side * side, -np.inf, dtype=np.float32)
        np.maximum.at(nearest, pixels, nearness)
        bits |= (nearness > nearest[pixels] - 1.2).astype(np.int32) << bit
    return bits
