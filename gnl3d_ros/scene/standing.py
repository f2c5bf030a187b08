"""Where a robot can stand beside one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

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
class _Ring:
    """The K places at one distance from an object where the robot fits."""

    places: Floats
    cost: Floats
    """Low for roomy places near the object's centre."""
    in_sight: NDArray[np.int8]
    """1 if the object can be seen from there, 0 if not, and -1 until that is needed."""


class Surroundings:
    """An object, as row `row` of `plan`, with all that limits the places around it.

    What the rooms alone decide is worked out once. The robot and the grid may differ each time.
    """

    def __init__(
        self, plan: FloorPlan, row: int, neighbours: Sequence[FloorPlan], radius: float
    ) -> None:
        self.plan, self._row, self._plans, self._radius = plan, row, (plan, *neighbours), radius
        self._box, self._center = plan.boxes[row : row + 1], plan.boxes.centers[row]
        self._rings: dict[tuple[float, bool], _Ring] = {}

    def place(
        self, distances: Sequence[float], robot: Floats | None, grid: Grid | None
    ) -> Floats | None:
        """The best place (2,) at the first of `distances` from the object's box that has one."""
        # A room with neither floor nor walls may be no larger than its one object.
        for within in (True,) if self.plan.enclosed else (True, False):
            for distance in distances:
                if (ring := self._rings.get((distance, within))) is None:
                    ring = self._rings[distance, within] = self._ring(distance, within)
                if len(ring.places) and (place := self._best(ring, robot, grid)) is not None:
                    return place
        return None

    def _ring(self, distance: float, within: bool) -> _Ring:
        places = _all_round(self._box, distance)
        places = places[self.plan.holds(places) == within]
        clearance = self._clearance(places, self._radius + _COMFORT)
        fits = clearance > self._radius + _SAMPLING_MARGIN
        places = places[fits]
        cost = np.hypot(*(places - self._center).T) - 3 * clearance[fits]
        return _Ring(places, cost, np.full(len(cost), -1, np.int8))

    def _best(self, ring: _Ring, robot: Floats | None, grid: Grid | None) -> Floats | None:
        cost = ring.cost if robot is None else ring.cost + 0.5 * np.hypot(*(ring.places - robot).T)
        ranked = cost.argsort(kind="stable")
        if grid is not None:
            ranked = ranked[grid.clear(ring.places[ranked], self._radius)]
        for start in range(0, len(ranked), _BATCH):
            rows = ranked[start : start + _BATCH]
            places, seeing = ring.places[rows], ring.in_sight[rows].tolist()
            if -1 in seeing:
                seeing = ring.in_sight[rows] = (~self._behind_wall(places)).tolist()
            if grid is not None:
                seeing = np.logical_and(seeing, ~self._behind_cells(places, grid)).tolist()
            if True in seeing:
                return places[seeing.index(True)]
        return None

    def _clearance(self, xy: Floats, limit: float) -> Floats:
        return reduce(np.minimum, (plan.clearance(xy, limit) for plan in self._plans))

    def _behind_wall(self, places: Floats) -> Mask:
        """Whether a wall or another tall thing is between each place (K, 2) and the object."""
        recess = _RECESS if self.plan.opening[self._row] else 0.0
        hidden = np.zeros(len(places), dtype=bool)
        for plan in self._plans:
            if len(plan.barriers.yaws):
                hidden |= self._behind_boxes(plan.barriers, places, recess)
        if scanned := [plan for plan in self._plans if len(plan.barrier_owners)]:
            hidden |= self._behind_scans(scanned, places, recess)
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

    def _behind_scans(self, plans: Sequence[FloorPlan], places: Floats, recess: float) -> Mask:
        ends, hidden = self._ends(places), np.zeros(len(places), dtype=bool)
        both = np.concatenate([places, ends])
        low, high = both.min(axis=0) - _SIGHT_WIDTH, both.max(axis=0) + _SIGHT_WIDTH
        for plan in plans:
            points, owners = plan.barriers_within(low, high)
            if len(owners):
                points = points.compress(self._hiding(plan, recess)[owners], axis=1)
                hidden |= _behind_points(points, places, ends, recess + _SAMPLING_MARGIN)
        return hidden

    def _hiding(self, plan: FloorPlan, recess: float) -> Mask:
        """(N + 1,): the owners that are neither the object nor furniture that holds it."""
        furniture = plan.solid & ~plan.wall & ~_thin(plan.boxes)
        ignored = np.append(self._holders(plan.boxes, recess) & furniture, False)
        if plan is self.plan:
            ignored[self._row] = True
        return ~ignored

    def _ends(self, places: Floats) -> Floats:
        """Where the line from each place to the object's centre meets its box."""
        return places + (self._center - places) * self._box.entries(places, self._center)

    def _behind_cells(self, places: Floats, grid: Grid) -> Mask:
        """Occupied cells that no known obstacle explains are walls that only the grid shows."""
        ways = self._ends(places) - places
        steps = int(2 * np.hypot(*ways.T).max() / grid.resolution) + 1
        lines = places + ways * (np.arange(steps + 1) / steps)[:, None, None]
        walls, slack = grid.occupied(lines), max(1.5 * grid.resolution, 0.075)
        if walls.any():
            walls[walls] = self._box.distances(lines[walls])[:, 0] >= slack
        if walls.any():
            walls[walls] = self._clearance(lines[walls], slack) >= slack
        return walls.sum(axis=0) > 0


def _all_round(box: Footprints, distance: float) -> Floats:
    """Places (K, 2) all round one box, each `distance` from it."""
    x, y = box.halves[0].tolist()
    arc = _arc(distance)  # places are complex numbers here
    top, left = _along(x) + 1j * (y + distance), 1j * _along(y) - (x + distance)
    half = np.concatenate([arc + complex(x, y), top, 1j * arc + complex(-x, y), left])
    return box.placed(np.concatenate([half, -half]).view(np.float64).reshape(1, -1, 2))[0]


@lru_cache
def _arc(radius: float) -> NDArray[np.complex128]:
    """Places on a quarter of a circle."""
    turns = min(int(radius * np.pi / 2 / _SPACING) + 2, _MOST_PER_SIDE)
    return radius * 1j ** (np.arange(turns) / (turns - 1))


def _along(half: float) -> Floats:
    """Places between `half` and `-half`. An even number of steps puts one at the middle."""
    steps = min(2 * int(half / _SPACING) + 2, _MOST_PER_SIDE)
    return np.arange(steps - 2, -steps, -2) * (half / steps)


def _thin(boxes: Footprints) -> Mask:
    return boxes.halves.min(axis=1) < 0.1


def _past_middle(walls: Footprints, places: Floats, center: Floats) -> Mask:
    """Whether each place is on the far side of a wall that the object is sunk into."""
    normals = turn(np.eye(2)[walls.halves.argmin(axis=1)], walls.yaws)
    depths = ((center - walls.centers) * normals).sum(axis=1)
    sides = ((places[:, None] - walls.centers) * normals).sum(axis=2)
    return ((sides * depths < 0) & (np.abs(depths) > walls.halves.min(axis=1) / 2)).any(axis=1)


def _behind_points(points: Floats, starts: Floats, ends: Floats, short_by: float) -> Mask:
    """Whether points (2, P) lie on both sides of each line, before its last `short_by` metres."""
    lengths = np.linalg.norm(ends - starts, axis=1)
    ahead = (ends - starts) / lengths[:, None]
    left = ahead[:, ::-1] * [-1, 1]
    along, across = (way @ points - (starts * way).sum(axis=1)[:, None] for way in (ahead, left))
    near = (along > 0) & (along < lengths[:, None] - short_by) & (np.abs(across) < _SIGHT_WIDTH)
    return (near & (across >= 0)).any(axis=1) & (near & (across <= 0)).any(axis=1)
