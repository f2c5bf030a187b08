"""A room as a ground robot meets it: obstacles, walls and the floor that is known."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, KDTree

from gnl3d_ros.scene.footprints import Footprints
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.slope import FloorPlane

Mask = NDArray[np.bool_]

_FLOORS = ("floor", "flooring", "ground")
_RUGS = ("rug", "carpet", "mat", "doormat", "bathmat")
_WALLS = ("wall", "partition", "divider")
_OPENINGS = ("door", "doorframe", "doorway", "window", "windowsill")
_FLOOR_NOISE = 0.06  # lower points are the floor, unless their object is compact or labelled
_WALL_BAND = (0.9, 2.0)  # above most furniture and below most ceilings

_plans: WeakKeyDictionary[Room, dict[float, "FloorPlan"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """Masks are over the room's N objects; points are seen from above."""

    floor: FloorPlane
    boxes: Footprints
    solid: Mask
    """Objects whose whole box is an obstacle."""
    obstacles: Footprints
    """Those boxes."""
    barriers: Footprints
    """The boxes that end the robot's view: walls and tall things in a room of boxes."""
    wall: Mask
    opening: Mask
    """Doors and windows, which may be set back behind the face of their wall."""
    obstacle_points: KDTree | None
    barrier_points: Floats
    """(2, P), in rising order of x."""
    barrier_owners: Ints
    """Each barrier point's row in the room; N for a point of no object."""
    outline: Floats
    """(E, 3): the edges of the convex hull, as outward normal and offset."""
    enclosed: bool
    """Whether a floor or walls show where the room ends."""
    floor_boxes: Footprints | None
    floor_points: KDTree | None
    floor_reach: float
    """The widest gap between floor points that is still floor."""

    def clearance(self, xy: Floats, limit: float) -> Floats:
        """The distance from each point (K, 2) to the nearest obstacle, up to `limit`."""
        to_boxes = self.obstacles.distances(xy).min(axis=1, initial=limit)
        if self.obstacle_points is None:
            return to_boxes
        return np.minimum(to_boxes, self.obstacle_points.query(xy, distance_upper_bound=limit)[0])

    def holds(self, xy: Floats) -> Mask:
        """Whether each point (K, 2) is within the outline, and on the floor if that is known."""
        inside = (xy @ self.outline[:, :2].T + self.outline[:, 2]).max(axis=1) <= 0
        if self.floor_boxes is not None:
            inside &= self.floor_boxes.distances(xy).min(axis=1) == 0
        if self.floor_points is not None:
            gaps = self.floor_points.query(xy[inside], distance_upper_bound=self.floor_reach)[0]
            inside[inside] = gaps < np.inf
        return inside

    def barriers_within(self, low: Floats, high: Floats) -> tuple[Floats, Ints]:
        """The barrier points (2, P) between two corners, and their owners."""
        x, y = self.barrier_points
        start, stop = x.searchsorted((low[0], high[0])).tolist()
        rows = start + ((y[start:stop] >= low[1]) & (y[start:stop] <= high[1])).nonzero()[0]
        return self.barrier_points.take(rows, axis=1), self.barrier_owners[rows]


def floor_plan(room: Room, robot_height: float) -> FloorPlan:
    """The plan of a room that is not empty, kept for as long as the room lives."""
    plans = _plans.setdefault(room, {})
    if robot_height not in plans:
        plans[robot_height] = _draw(room, robot_height)
    return plans[robot_height]


def _draw(room: Room, robot_height: float) -> FloorPlan:
    boxes, plane = Footprints.of(room), FloorPlane.of(room)
    bottoms = room.centers[:, 2] - room.sizes[:, 2] / 2 - plane.height(boxes.centers)
    tops = bottoms + room.sizes[:, 2]
    # The last word names the thing: a floor lamp is no floor, and a shower wall is a wall.
    nouns = np.array([_noun(label) for label in room.labels], dtype=str)
    wall, opening = np.isin(nouns, _WALLS), np.isin(nouns, _OPENINGS)
    ground = _ground(room, nouns, bottoms)
    thing = ~ground & (nouns != "ceiling")
    solid = thing & (bottoms < robot_height)
    barrier = thing & (wall | ((tops > 1.3) & (room.sizes[:, 2] > 1.0)))

    xy, heights, owners = _points(room, plane)
    if room.cloud is not None:
        # The box of an L-shaped or slanting thing covers free floor, so only its points count.
        short, long = np.sort(room.sizes[:, :2], axis=1).T
        solid &= (short < 0.4) | (~wall & ((short < 1.0) | (long < 2.5)))

    def of_points(objects: Mask, loose: bool) -> Mask:
        return np.append(objects, loose)[owners]

    raised = heights > _FLOOR_NOISE
    named = of_points(nouns != "", False)
    # A solid object's box is never farther than its points.
    in_the_way = of_points(thing & ~solid, True) & (raised | named) & (heights < robot_height)
    at_eye_level = (heights > _WALL_BAND[0]) & (heights < _WALL_BAND[1])
    in_view = (of_points(barrier, True) & at_eye_level) | (of_points(wall, False) & raised)
    by_x = np.flatnonzero(in_view)[xy[in_view, 0].argsort()]
    underfoot = xy[of_points(ground, False) | (of_points(~solid, True) & ~named & ~raised)]

    corners = boxes.corners()
    hull = _hull(corners.reshape(-1, 2) if room.cloud is None else xy)
    floor = corners[ground].reshape(-1, 2) if room.cloud is None else underfoot
    # A rug alone does not show where the floor ends.
    floor_area = _hull(floor).volume if len(floor) else 0.0
    has_floor = floor_area > 0.4 * hull.volume
    has_points = has_floor and room.cloud is not None
    return FloorPlan(
        floor=plane,
        boxes=boxes,
        solid=solid,
        obstacles=boxes[solid],
        barriers=boxes[barrier & (room.cloud is None)],
        wall=wall,
        opening=opening,
        obstacle_points=KDTree(xy[in_the_way], balanced_tree=False) if in_the_way.any() else None,
        barrier_points=np.ascontiguousarray(xy[by_x].T),
        barrier_owners=owners[by_x],
        outline=hull.equations,
        enclosed=bool(has_floor or wall.sum() >= 4),
        floor_boxes=boxes[ground] if has_floor and not has_points else None,
        floor_points=KDTree(underfoot, balanced_tree=False) if has_points else None,
        floor_reach=max(0.25, 1.2 * np.sqrt(floor_area / max(len(underfoot), 1))),
    )


def _noun(label: str) -> str:
    return ["", *re.findall(r"[^\W\d_]+", label.lower())][-1].removesuffix("s")


def _ground(room: Room, nouns: NDArray[np.str_], bottoms: Floats) -> Mask:
    """Floors and rugs: by label, or else by being wide, flat and low."""
    widths, heights = room.sizes[:, :2].min(axis=1), room.sizes[:, 2]
    flat = (widths > 0.4) & (heights < np.maximum(0.04, 0.07 * widths)) & (bottoms < 0.15)
    rug = np.isin(nouns, _RUGS) & (heights < 0.25) & (bottoms < 0.15)
    sheet = flat & (bottoms + heights < _FLOOR_NOISE)
    return np.isin(nouns, _FLOORS) | rug | sheet | (flat & (nouns == ""))


def _points(room: Room, plane: FloorPlane) -> tuple[Floats, Floats, Ints]:
    """Each point's place (P, 2), height above the floor and object's row (N for none)."""
    if room.cloud is None:
        return np.empty((0, 2)), np.empty(0), np.empty(0, dtype=np.int64)
    xyz = room.cloud.xyz.astype(np.float64)
    rows = room.cloud.instances(np.arange(len(room)))
    return xyz[:, :2], xyz[:, 2] - plane.height(xyz[:, :2]), np.where(rows < 0, len(room), rows)


def _hull(xy: Floats) -> ConvexHull:
    # Qhull refuses points that lie on one line, so a tiny triangle joins them.
    return ConvexHull(np.concatenate([xy, xy[0] + [[0.01, 0.0], [0.0, 0.01]]]))
