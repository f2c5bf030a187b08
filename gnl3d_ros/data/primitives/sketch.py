"""A shape put together from simple solids."""

from functools import cache

import numpy as np
import trimesh

from gnl3d_ros.scene.geometry import Floats

Span = tuple[float, float]
ALL: Span = (0.0, 1.0)


def middle(width: float) -> Span:
    return 0.5 - width / 2, 0.5 + width / 2


def ends(width: float, inset: float = 0.0) -> tuple[Span, Span]:
    return (inset, inset + width), (1 - inset - width, 1 - inset)


class Sketch:
    """Solids placed by their spans in a cube from 0 to 1: x right, y from the front back, z up.

    The finished shape is stretched to its item's size, so only proportions matter.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._parts: list[Floats] = []

    def between(self, low: float, high: float) -> float:
        return float(self._rng.uniform(low, high))

    def count(self, least: int, most: int) -> int:
        return int(self._rng.integers(least, most + 1))

    def chance(self, probability: float) -> bool:
        return bool(self._rng.random() < probability)

    def box(self, x: Span = ALL, y: Span = ALL, z: Span = ALL) -> "Sketch":
        return self._add(_cube(), x, y, z)

    def soft(self, x: Span = ALL, y: Span = ALL, z: Span = ALL, power: float = 0.45) -> "Sketch":
        """A superellipsoid: a ball at `power` 1, and closer to a box as it falls."""
        return self._add(_squared(_ball(), power), x, y, z)

    def round(
        self,
        x: Span = ALL,
        y: Span = ALL,
        z: Span = ALL,
        radii: tuple[float, ...] = (0, 1, 1, 0),
        levels: tuple[float, ...] = (0, 0, 1, 1),
        power: float = 1.0,
    ) -> "Sketch":
        """An outline turned about z, a cylinder by default; squarer from above as `power` falls."""
        angles = np.linspace(0, 2 * np.pi, 17)
        circle = _squared(np.exp(1j * angles).view(float).reshape(-1, 2), power)
        rings = np.multiply.outer(radii, circle)
        heights = np.broadcast_to(np.array(levels)[:, None, None], (len(levels), len(angles), 1))
        return self._add(_mesh_of(np.concatenate([rings, heights], axis=2)), x, y, z)

    def tub(
        self, x: Span = ALL, y: Span = ALL, z: Span = ALL, base: float = 1.0, power: float = 1.0
    ) -> "Sketch":
        """An open container whose bottom is `base` times as wide as its rim."""
        return self.round(x, y, z, (0, base, 1, 0.9, 0.9 * base, 0), (0, 0, 1, 1, 0.1, 0.1), power)

    def cloth(self, x: Span = ALL, y: Span = ALL, z: Span = ALL, folds: float = 3) -> "Sketch":
        """A hanging sheet that waves from front to back."""
        across, up = np.meshgrid(np.linspace(0, 1, 60), np.linspace(0, 1, 3))
        phase = 2 * np.pi * folds * across + self._rng.normal(0, 0.3, 60).cumsum()
        depth = np.sin(phase) * (1 - 0.5 * up) + np.sin(5 * across + self.between(0, 6))
        return self._add(_mesh_of(np.stack([across, depth, up], axis=2)), x, y, z)

    def legs(self, top: float, width: float, inset: float = 0.0) -> "Sketch":
        for x in ends(width, inset):
            for y in ends(width, inset):
                self.box(x, y, (0, top))
        return self

    def lean(self, by: float) -> "Sketch":
        """Push the top of the last solid backwards."""
        heights = self._parts[-1][..., 2]
        self._parts[-1][..., 1] += by * (heights - heights.min()) / np.ptp(heights)
        return self

    def lay(self, axis: int) -> "Sketch":
        """Swap z with x (0) or y (1) in the last solid, to lay it down."""
        self._parts[-1][..., [axis, 2]] = self._parts[-1][..., [2, axis]]
        return self

    def crumple(self, by: float) -> "Sketch":
        """Bend the last solid out of true."""
        waves, phases = self._rng.normal(0, 5, (3, 6)), self._rng.uniform(0, 7, 6)
        self._parts[-1] += np.sin(self._parts[-1] @ waves + phases) @ self._rng.normal(
            0, by, (6, 3)
        )
        return self

    def triangles(self) -> Floats:
        """(T, 3, 3)."""
        return np.concatenate(self._parts)

    def _add(self, solid: Floats, x: Span, y: Span, z: Span) -> "Sketch":
        starts, stops = np.array([x, y, z], dtype=float).T
        unit = (solid - solid.min(axis=(0, 1))) / np.ptp(solid, axis=(0, 1))
        self._parts.append(starts + unit * (stops - starts))
        return self


@cache
def _cube() -> Floats:
    return np.array(trimesh.creation.box().triangles)


@cache
def _ball() -> Floats:
    return np.array(trimesh.creation.icosphere(subdivisions=2).triangles)


def _squared(xyz: Floats, power: float) -> Floats:
    return np.sign(xyz) * np.abs(xyz) ** power


def _mesh_of(grid: Floats) -> Floats:
    """Triangles (T, 3, 3) over a grid of points (A, B, 3)."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
