"""Turning about z, boxes around points, and a room's heading and floor."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.int64]

_HEADING_POINTS = 128  # for each object
_HEADING_STEPS = np.radians([6.0, 0.75, 0.1])
_FLOOR_BAND = 0.25


def turn(xyz: Floats, angle: ArrayLike) -> Floats:
    """Turn points (..., 2 or 3) anticlockwise about z, by one angle or by one for each point."""
    cos, sin = np.cos(angle), np.sin(angle)
    turned = np.array(xyz, dtype=np.float64)
    x, y = turned[..., 0], turned[..., 1]
    turned[..., 0], turned[..., 1] = cos * x - sin * y, sin * x + cos * y
    return turned


def enclosing_sizes(sizes: Floats, yaws: Floats) -> Floats:
    """Sizes (N, 3) of the axis-aligned boxes around boxes that are turned by `yaws`."""
    cos, sin = np.abs(np.cos(yaws)), np.abs(np.sin(yaws))
    x, y, z = sizes.T
    return np.stack([cos * x + sin * y, sin * x + cos * y, z], axis=1)


def spread_rows(offsets: Ints, count: int) -> Ints:
    """`count` evenly spread rows (N, count) of each run `offsets[i]:offsets[i + 1]`."""
    return offsets[:-1, None] + np.diff(offsets)[:, None] * np.arange(count) // count


def boxes_around(xyz: Floats, offsets: Ints, heading: float) -> tuple[Floats, Floats]:
    """Centres and sizes of the boxes, turned by `heading`, around each run of points."""
    aligned = turn(xyz, -heading)
    low = np.minimum.reduceat(aligned, offsets[:-1])
    high = np.maximum.reduceat(aligned, offsets[:-1])
    return turn((low + high) / 2, heading), high - low


def heading_of_points(xyz: Floats, offsets: Ints) -> float:
    """The turn, within 45 degrees of zero, whose boxes fit the runs of points most tightly."""
    xy = xyz[spread_rows(offsets, _HEADING_POINTS), :2].astype(np.float64)
    xy -= xy.mean(axis=1, keepdims=True)
    # The search starts from an angle that turns with the cloud, so the result turns with it too.
    heading = np.angle(((xy[..., 0] + 1j * xy[..., 1]) ** 4).sum()) / 4
    for step in _HEADING_STEPS:
        angles = heading + step * np.arange(-8, 9)
        along = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        across = along[:, ::-1] * [-1, 1]
        spans = [np.ptp(axis @ xy.transpose(0, 2, 1), axis=2) for axis in (along, across)]
        heading = angles[(spans[0] * spans[1]).sum(axis=0).argmin()]
    return float((heading + np.pi / 4) % (np.pi / 2) - np.pi / 4)


def heading_of_boxes(sizes: Floats, yaws: Floats) -> float:
    """The turn, within 45 degrees of zero, that the long boxes share."""
    weights = sizes[:, :2].max(axis=1, initial=0.0) ** 2
    return float(np.angle((weights * np.exp(4j * yaws)).sum()) / 4)


def floor_height(bottoms: Floats) -> float:
    """The height of the floor, from the heights at which things start."""
    if not len(bottoms):
        return 0.0
    # Reflections put a few points under the floor, so the very lowest is not trusted.
    lowest = np.quantile(bottoms, 0.05, method="lower")
    return float(np.median(bottoms[bottoms <= lowest + _FLOOR_BAND]))
