"""One room, drawn from above."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from scipy.spatial import Delaunay

from gnl3d_ros.scene.footprints import Footprints
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room

_CUT = 2.1  # metres above the floor: a ceiling would hide the room
_PLAIN = np.array([[0.93, 0.92, 0.89], [0.36, 0.42, 0.5]])  # at the floor and at the cut
_WALL = (0.27, 0.29, 0.33)
_DOT = 0.03  # metres
_OUTLINE_POINTS = 400


def draw_room(axes: Axes, room: Room, scale: float) -> None:
    """Draw `room` on `axes`, where a metre is `scale` typographic points long."""
    bottoms = room.centers[:, 2] - room.sizes[:, 2] / 2 - room.floor
    tops = bottoms + room.sizes[:, 2]
    labels = np.array([label.lower() for label in room.labels], dtype=str)
    wall, floor = labels == "wall", labels == "floor"
    colours = np.where(np.isnan(room.colors), _by_height(tops), _brightened(room.colors))
    colours[wall] = _WALL
    colours[floor] += (1 - colours[floor]) * 0.7  # so that what stands on it shows
    # Walls go under what hangs on them, and the floor under everything.
    order = np.lexsort((room.centers[:, 2], ~wall, ~floor))
    rows = order[((bottoms < _CUT) & (labels != "ceiling"))[order]]

    if room.cloud is None:
        shapes = [_polygons(corners[None]) for corners in Footprints.of(room).corners()[rows]]
        edges, width = colours[rows] * 0.65, min(0.6, scale / 50)
    else:
        shapes = [_silhouette(room.cloud.of_object(row)[:, :2]) for row in rows]
        edges, width = colours[rows], _DOT * scale
    filled = PathCollection(
        shapes, facecolors=colours[rows], edgecolors=edges, linewidths=width, joinstyle="round"
    )
    axes.add_collection(filled, autolim=False)
    _draw_points(axes, room, np.setdiff1d(rows, np.flatnonzero(wall | floor)), scale)


def _draw_points(axes: Axes, room: Room, rows: np.ndarray, scale: float) -> None:
    """The points of the objects in `rows`, and those of no object, highest on top."""
    if room.cloud is None:
        return
    xyz, rgb = room.cloud.xyz, room.cloud.rgb
    heights, owners = xyz[:, 2] - room.floor, room.cloud.instances(np.arange(len(room)))
    shown = np.flatnonzero((np.isin(owners, rows) | (owners < 0)) & (heights < _CUT))
    shown = shown[np.argsort(heights[shown])]
    colours = _by_height(heights[shown]) if rgb is None else _brightened(rgb[shown])
    size = max(_DOT * scale, 0.8) ** 2
    x, y = xyz[shown, :2].T
    axes.scatter(x, y, s=size, c=colours, alpha=0.6, linewidths=0, rasterized=True)


def _silhouette(xy: Floats) -> Path:
    """The triangles between neighbouring points (P, 2), which fill a shape but not its bays."""
    xy = xy[:: len(xy) // _OUTLINE_POINTS + 1].astype(np.float64)
    if len(xy) < 4:
        return _polygons(xy[None])
    # QJ has Qhull joggle the points, so that those of a flat wall do not lie on one line.
    triangles = xy[Delaunay(xy - xy[0], qhull_options="QJ").simplices]
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    return _polygons(triangles[longest <= max(6 * np.median(longest), 0.4)])


def _polygons(corners: Floats) -> Path:
    return Path.make_compound_path_from_polys(corners)


def _brightened(rgb: np.ndarray) -> Floats:
    return 0.93 * (rgb / 255) ** 0.75  # short of white, which would vanish into the page


def _by_height(heights: Floats) -> Floats:
    share = (heights[:, None] / _CUT).clip(0, 1) ** 0.6
    return (1 - share) * _PLAIN[0] + share * _PLAIN[1]
