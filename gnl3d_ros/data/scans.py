"""What a person with a depth camera, and then a segmenter, would make of a furnished room."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.data.plan import Item
from gnl3d_ros.data.shapes import random_surface
from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.room import Room

_FEWEST = 12  # points of one item, before any are lost
_LARGEST = 0.8  # square metres; a room keeps only a sample of a larger item's points anyway
_CAMERAS = 10
_AIRY = ("chair", "stool", "table", "lamp", "frame")  # shapes that hide little of their box
_LEAST_KEPT = 0.15  # no one loss leaves less than this share of an item's points


def scan(
    name: str,
    items: Sequence[Item],
    rng: np.random.Generator,
    points_per_square_metre: float = 500.0,
    wear: float = 0.5,
) -> Room:
    """Partial, noisy, coloured points of `items`, with each one's index as its instance id.

    `wear` scales how often parts are missing or stray: at 1 a scan is as rough as a hand-held
    one, and at 0 each box stays close to its item's.
    """
    if not items:
        raise ValueError(f"room {name!r} has no items to scan")
    if unknown := sorted({item.kind for item in items} - kinds().keys()):
        raise ValueError(f"room {name!r} holds classes that kinds.yaml lacks: {unknown}")
    if not (0 < points_per_square_metre < np.inf and wear >= 0):
        raise ValueError("points_per_square_metre must be above 0, and wear must not be negative")
    scanner = _Scanner(items, rng, points_per_square_metre, wear)
    parts = [scanner.points(index) for index in range(len(items))]
    xyz = np.concatenate(parts)
    instance = np.repeat(np.arange(len(items)), [len(part) for part in parts])
    rgb = scanner.colours(xyz, instance)
    labels = {index: item.kind for index, item in enumerate(items)}
    return Room.from_points(name, scanner.blurred(xyz).astype(np.float32), instance, rgb, labels)


class _Scanner:
    """One walk through one room."""

    def __init__(
        self, items: Sequence[Item], rng: np.random.Generator, density: float, wear: float
    ) -> None:
        self.items, self.rng, self.wear = items, rng, wear
        self.density, self.most = density * rng.lognormal(0, 0.4), density * _LARGEST
        self.centers = np.array([item.center for item in items], dtype=float)
        self.reaches = np.array([item.reach() for item in items])
        self.structure = np.array([kinds()[item.kind].place == "structure" for item in items])
        self.hiding = ~self.structure & [kinds()[item.kind].shape not in _AIRY for item in items]
        low = (self.centers - self.reaches).min(axis=0)
        high = (self.centers + self.reaches).max(axis=0)
        self.floor = low[2]
        self.cameras = low + (high - low) * rng.uniform(0.1, 0.9, (_CAMERAS, 3))
        self.cameras[:, 2] = self.floor + rng.uniform(1.0, 1.8, _CAMERAS)
        # People point the camera at the furniture, and miss the tops of the walls.
        self.highest = self.floor + (rng.uniform(1.4, 2.6) if self._happens(0.6) else np.inf)

    def points(self, index: int) -> Floats:
        """(P, 3) of one item, in the room's frame."""
        item = self.items[index]
        local = self._seen(item)
        if self.structure[index]:
            local = self._fragment(local, item)
        else:
            local = self._with_strays(self._worn(local, item), item)
        xyz = turn(local, item.yaw) + item.center
        xyz = _keep(xyz, xyz[:, 2] < self.highest + 0.15 * np.sin(2 * xyz[:, 0] + xyz[:, 1]))
        return _keep(xyz, ~self._covered(xyz, index))

    def colours(self, xyz: Floats, instance: NDArray[np.int64]) -> Floats:
        """(P, 3): each item's colour, under patches of light and shade that keep its mean."""
        rng, count = self.rng, len(self.items)
        waves = rng.normal(0, 1, (count, 3)) * 2 / (self.reaches + 0.05)
        pattern = np.sin((xyz * waves[instance]).sum(axis=1)) + self._ripples(xyz, 8)[:, 0]
        pattern -= (np.bincount(instance, pattern) / np.bincount(instance))[instance]
        base = np.array([item.color for item in self.items])
        contrast = (0.3 * base + 25) * rng.uniform(0.1, 0.8, (count, 1)) + rng.normal(
            0, 3, base.shape
        )
        rgb = base[instance] + pattern[:, None] * contrast[instance]
        return (rgb + rng.normal(0, 5, (len(xyz), 1))).clip(0, 255)

    def blurred(self, xyz: Floats) -> Floats:
        """Sensor noise, lumps from fusing frames, and the slow drift of the camera's track."""
        rng = self.rng
        noise = rng.normal(0, rng.uniform(0.001, 0.007), xyz.shape)
        lumps = self._ripples(xyz, 12) * rng.uniform(0.002, 0.01)
        return xyz + noise + lumps + self._ripples(xyz, 1) * rng.uniform(0, 0.03 * self.wear)

    def _happens(self, chance: float) -> bool:
        return bool(self.rng.random() < chance * self.wear)

    def _ripples(self, xyz: Floats, per_metre: float) -> Floats:
        """A smooth random field (P, 3) of about unit size."""
        phases = xyz @ self.rng.normal(0, per_metre, (3, 6)) + self.rng.uniform(0, 7, 6)
        return np.sin(phases.astype(np.float32)) @ self.rng.normal(0, 0.58, (6, 3))

    def _seen(self, item: Item) -> Floats:
        """The points that some cameras see, in metres in the item's own frame."""
        rng, size = self.rng, np.maximum(item.size, 1e-3)
        surface = random_surface(item.kind, rng)
        cameras = self.cameras[rng.integers(_CAMERAS, size=rng.integers(2, _CAMERAS))]
        if not self._happens(0.4):
            # Most things are also looked at from close by and from the front.
            x, y = item.point(rng.normal(0, 0.5), size[1] / 2 + 0.6)
            cameras = np.vstack([cameras, (x, y, cameras[0, 2])])
        rows = surface.seen_from(turn(cameras - item.center, -item.yaw) / size)
        if len(rows) < _FEWEST:
            rows = np.arange(len(surface.xyz))
        areas = np.sqrt(surface.facing[rows] @ (size.prod() / size) ** 2)
        area = 5 * areas.sum() / len(surface.xyz)  # a shape shows about five faces of its cube
        count = max(int(min(area * self.density, self.most)), _FEWEST)
        # A mesh has more vertices in some parts than in others.
        weights = areas * np.exp(
            rng.uniform(0, 0.8) * np.sin(surface.xyz[rows] @ rng.normal(0, 5, 3))
        )
        rows = rng.choice(rows, count, p=weights / weights.sum())
        # A point that is drawn twice slides along the surface to a place of its own.
        slide = rng.normal(0, 0.012, (count, 3)) * (1 - surface.facing[rows])
        return (surface.xyz[rows] + slide).clip(-0.5, 0.5) * size

    def _worn(self, local: Floats, item: Item) -> Floats:
        """Bent, and less a hole, a side that was out of view, the legs or all but the front."""
        rng, size = self.rng, np.maximum(item.size, 1e-3)
        unit = local / size
        kept = np.ones(len(local), dtype=bool)
        if self._happens(0.5):
            hole = unit[rng.integers(len(unit))]
            kept &= ((unit - hole) ** 2).sum(axis=1) > rng.uniform(0.1, 0.38) ** 2
        if self._happens(0.3):
            along = unit @ rng.normal(0, 1, 3)
            kept &= along > along.min() + np.ptp(along) * rng.uniform(0.1, 0.5)
        shape = kinds()[item.kind].shape
        if self._happens(0.5 if shape in ("chair", "lamp") else 0.25):
            kept &= unit[:, 2] + 0.5 > rng.uniform(0.05, 0.55)
        if self._happens(0.25 if shape in ("cabinet", "box") else 0):
            kept &= unit[:, 1] + 0.5 < rng.uniform(0.1, 0.7)
        bend = min(0.05 * size.max(), 0.03) * rng.uniform(0, self.wear)
        return _keep(local + bend * self._ripples(unit, 3), kept)

    def _fragment(self, local: Floats, item: Item) -> Floats:
        """Part of a wall, floor or ceiling: real rooms have more corners and gaps than plans do."""
        rng = self.rng
        if self._happens(0.6) and item.size[2] > item.size[1]:
            local = local * (rng.uniform(0.08, 0.8), 1, 1)
        return _keep(local, self._ripples(local, 1.2)[:, 0] > -2 + self.wear * rng.uniform(0, 1.8))

    def _with_strays(self, local: Floats, item: Item) -> Floats:
        """With a patch of what the item stands on or against, as a segmenter's edges have."""
        if not self._happens(0.35):
            return local
        rng, half = self.rng, np.array(item.size) / 2
        axis, side = (1, 1) if kinds()[item.kind].place == "hung" or rng.random() < 0.3 else (2, -1)
        edge = local[np.argsort(-side * local[:, axis])[: int(len(local) * rng.uniform(0.03, 0.2))]]
        edge = edge + rng.normal(0, rng.uniform(0.01, 0.05), edge.shape)
        edge[:, axis] = side * (half[axis] + rng.uniform(0, 0.02))
        return rng.permutation(np.concatenate([local, edge]))

    def _covered(self, xyz: Floats, index: int) -> NDArray[np.bool_]:
        """Points behind, under or inside the other items."""
        margin = 0.15 if self.structure[index] else 0.01
        gaps = np.abs(self.centers - self.centers[index]) - self.reaches - self.reaches[index]
        near = (gaps < margin).all(axis=1) & self.hiding
        # A shelf's box holds its books without hiding them.
        near &= self.structure[index] | (self.reaches.prod(axis=1) < self.reaches[index].prod() / 2)
        offsets = np.abs(xyz[:, None] - self.centers[near]) - self.reaches[near]
        # The margin reaches across the gap to a wall or the floor, not along them.
        return (offsets < margin * (self.reaches[index] < 0.1) + 0.01).all(axis=2).any(axis=1)


def _keep(points: Floats, kept: NDArray[np.bool_]) -> Floats:
    enough = np.count_nonzero(kept) >= max(_FEWEST / 2, _LEAST_KEPT * len(points))
    return points[kept] if enough else points
