"""Where a robot can stand beside one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene.floorplan import FloorPlan, Mask
from gnl3d_ros.scene.footprints import Footprints
from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.grid import Grid

_SPACING = 0.08  # between the places that are tried
_MOST_PER_SIDE = 64
_SAMPLING_MARGIN = 0.03  # a room keeps only a sample of its points
_COMFORT = 0.3  # more clearance than this, beyond the radius, is no better
_SIGHT_WIDTH = 0.3  # wider than the gaps between a wall's points
_RECESS = 0.3  # how far a door or window may lie behind the face of its wall
_BATCH = 8


@dataclass(frozen=True, eq=False)
class Surroundings:
    """An object, as row `row` of `plan`, with all that limits the places around it."""

    plan: FloorPlan
    row: int
    neighbours: Sequence[FloorPlan]
    grid: Grid | None

    def place(
        self, distances: Sequence[float], radius: float, robot: Floats | None
    ) -> Floats | None:
        """The best place (2,) at the first of `distances` from the object's box that has one."""
        # A room with neither floor nor walls may be no larger than its one object.
        for within in (True,) if self.plan.enclosed else (True, False):
            for distance in distances:
                places = _ring(self._box, distance)
                places = self._ranked(places[self.plan.holds(places) == within], radius, robot)
                for start in range(0, len(places), _BATCH):
                    batch = places[start : start + _BATCH]
                    if len(seeing := batch[~self._behind_wall(batch)]):
                        return seeing[0]
        return None

    @cached_property
    def _box(self) -> Footprints:
        return self.plan.boxes[self.row : self.row + 1]

    @cached_property
    def _center(self) -> Floats:
        return self.plan.boxes.centers[self.row]

    def _clearance(self, xy: Floats, limit: float) -> Floats:
        plans = (self.plan, *self.neighbours)
        return reduce(np.minimum, (plan.clearance(xy, limit) for plan in plans))

    def _ranked(self, places: Floats, radius: float, robot: Floats | None) -> Floats:
        """Those of `places` where the robot fits, with the roomy and near ones first."""
        if not len(places):
            return places
        clearance = self._clearance(places, radius + _COMFORT)
        fits = clearance > radius + _SAMPLING_MARGIN
        if self.grid is not None and fits.any():
            fits[fits] = self.grid.clear(places[fits], radius)
        places = places[fits]
        cost = np.hypot(*(places - self._center).T) - 3 * clearance[fits]
        if robot is not None:
            cost += 0.5 * np.hypot(*(places - robot).T)
        return places[cost.argsort(kind="stable")]

    def _behind_wall(self, places: Floats) -> Mask:
        """Whether a wall or another tall thing is between each place (K, 2) and the object."""
        recess = _RECESS if self.plan.opening[self.row] else 0.0
        hidden = self._behind_cells(places)
        for plan in (self.plan, *self.neighbours):
            if len(plan.barriers.yaws):
                hidden |= self._behind_boxes(plan.barriers, places, recess)
            if len(plan.barrier_points):
                points, ends = self._in_the_way(plan, recess), self._ends(places)
                hidden |= _behind_points(points, places, ends, recess + _SAMPLING_MARGIN)
        return hidden

    def _holders(self, boxes: Footprints, recess: float) -> Mask:
        """The shelf that holds a book does not hide it, and nor does a window's own wall."""
        return boxes.distances(self._center[None])[0] <= recess

    def _behind_boxes(self, barriers: Footprints, places: Floats, recess: float) -> Mask:
        holders = self._holders(barriers, recess)
        hidden = (barriers.entries(places, self._center) < np.inf) @ ~holders
        if not recess and holders.any():
            hidden |= _past_middle(barriers[holders & _thin(barriers)], places, self._center)
        return hidden

    def _in_the_way(self, plan: FloorPlan, recess: float) -> Floats:
        """The barrier points that belong neither to the object nor to furniture that holds it."""
        furniture = plan.solid & ~plan.wall & ~_thin(plan.boxes)
        ignored = np.append(self._holders(plan.boxes, recess) & furniture, False)
        if plan is self.plan:
            ignored[self.row] = True
        return plan.barrier_points.compress(~ignored[plan.barrier_owners], axis=0)

    def _ends(self, places: Floats) -> Floats:
        """Where the line from each place to the object's centre meets its box."""
        return places + (self._center - places) * self._box.entries(places, self._center)

    def _behind_cells(self, places: Floats) -> Mask:
        """Occupied cells that no known obstacle explains are walls that only the grid shows."""
        if self.grid is None:
            return np.zeros(len(places), dtype=bool)
        ends = self._ends(places)
        steps = int(2 * np.linalg.norm(ends - places, axis=1).max() / self.grid.resolution) + 2
        lines = np.linspace(places, ends, steps)
        walls = self.grid.occupied(lines)
        slack = max(1.5 * self.grid.resolution, 0.075)
        to_target = self._box.distances(lines[walls])[:, 0]
        walls[walls] = np.minimum(self._clearance(lines[walls], slack), to_target) >= slack
        return walls.sum(axis=0) > 0


def _ring(box: Footprints, distance: float) -> Floats:
    """Places (K, 2) all round one box, each `distance` from it."""
    arc = min(int(distance * np.pi / 2 / _SPACING) + 2, _MOST_PER_SIDE)
    # An even number of steps puts a place at the middle of the side.
    steps = (min(2 * int(half / _SPACING) + 2, _MOST_PER_SIDE) for half in box.halves[0].tolist())
    feet, outward = _round_a_square(arc, *steps)
    return box.placed(feet * box.halves + distance * outward)[0]


@lru_cache(maxsize=512)
def _round_a_square(arc: int, *steps: int) -> tuple[Floats, Floats]:
    """Points (1, K, 2) on the outline of the square from -1 to 1, and the way out from each."""
    angles, feet, outward = np.linspace(0, np.pi / 2, arc), [], []
    for side in range(4):
        along = np.linspace(1, -1, steps[side % 2] + 1)[1:-1]
        feet.append(1j**side * np.append(np.full(arc, 1 + 1j), along + 1j))
        outward.append(1j**side * np.append(np.exp(1j * angles), np.full(len(along), 1j)))
    return _pairs(feet), _pairs(outward)


def _pairs(parts: list[NDArray]) -> Floats:
    return np.concatenate(parts).view(np.float64).reshape(1, -1, 2)


def _thin(boxes: Footprints) -> Mask:
    return boxes.halves.min(axis=1) < 0.1


def _past_middle(walls: Footprints, places: Floats, center: Floats) -> Mask:
    """Whether each place is on the far side of a wall that the object is sunk into."""
    normals = turn(np.eye(2)[walls.halves.argmin(axis=1)], walls.yaws)
    depths = ((center - walls.centers) * normals).sum(axis=1)
    sides = ((places[:, None] - walls.centers) * normals).sum(axis=2)
    return ((sides * depths < 0) & (np.abs(depths) > walls.halves.min(axis=1) / 2)).any(axis=1)


def _behind_points(points: Floats, starts: Floats, ends: Floats, short_by: float) -> Mask:
    """Whether `points` lie on both sides of each line (K,), before its last `short_by` metres."""
    lengths = np.linalg.norm(ends - starts, axis=1)
    ahead = (ends - starts) / lengths[:, None]
    left = ahead[:, ::-1] * [-1, 1]
    along, across = (way @ points.T - (starts * way).sum(axis=1)[:, None] for way in (ahead, left))
    near = (along > 0) & (along < lengths[:, None] - short_by) & (np.abs(across) < _SIGHT_WIDTH)
    return (near & (across >= 0)).any(axis=1) & (near & (across <= 0)).any(axis=1)
