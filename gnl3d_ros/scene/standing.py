"""Where a robot can stand beside one object."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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

    @property
    def _box(self) -> Footprints:
        return self.plan.boxes[np.array([self.row])]

    @property
    def _center(self) -> Floats:
        return self.plan.boxes.centers[self.row]

    def _clearance(self, xy: Floats, limit: float) -> Floats:
        return np.min([plan.clearance(xy, limit) for plan in (self.plan, *self.neighbours)], axis=0)

    def _ranked(self, places: Floats, radius: float, robot: Floats | None) -> Floats:
        """Those of `places` where the robot fits, with the roomy and near ones first."""
        clearance = self._clearance(places, radius + _COMFORT)
        fits = clearance > radius + _SAMPLING_MARGIN
        if self.grid is not None and fits.any():
            fits[fits] = self.grid.clear(places[fits], radius)
        cost = np.linalg.norm(places - self._center, axis=1) - 3 * clearance
        if robot is not None:
            cost += 0.5 * np.linalg.norm(places - robot, axis=1)
        return places[fits][np.argsort(cost[fits], kind="stable")]

    def _behind_wall(self, places: Floats) -> Mask:
        """Whether a wall or another tall thing is between each place (K, 2) and the object."""
        recess = _RECESS if self.plan.opening[self.row] else 0.0
        ends = places + (self._center - places) * self._box.entries(places, self._center)
        hidden = self._behind_cells(places, ends)
        for plan in (self.plan, *self.neighbours):
            # The shelf that holds a book does not hide it, and nor does a window's own wall.
            holders = plan.boxes.distances(self._center[None])[0] <= recess
            thin = plan.boxes.halves.min(axis=1) < 0.1
            walls = plan.boxes[plan.barrier & ~holders]
            hidden |= np.isfinite(walls.entries(places, self._center)).any(axis=1)
            if not recess:
                sunk_in = plan.boxes[plan.barrier & holders & thin]
                hidden |= _past_middle(sunk_in, places, self._center)
            ignored = np.append(holders & plan.solid & ~plan.wall & ~thin, False)
            if plan is self.plan:
                ignored[self.row] = True
            points = plan.barrier_points[~ignored[plan.barrier_owners]]
            hidden |= _behind_points(points, places, ends, recess + _SAMPLING_MARGIN)
        return hidden

    def _behind_cells(self, places: Floats, ends: Floats) -> Mask:
        """Occupied cells that no known obstacle explains are walls that only the grid shows."""
        if self.grid is None:
            return np.zeros(len(places), dtype=bool)
        steps = int(2 * np.linalg.norm(ends - places, axis=1).max() / self.grid.resolution) + 2
        lines = np.linspace(places, ends, steps)
        walls = self.grid.occupied(lines)
        slack = max(1.5 * self.grid.resolution, 0.075)
        to_target = self._box.distances(lines[walls])[:, 0]
        walls[walls] = np.minimum(self._clearance(lines[walls], slack), to_target) >= slack
        return walls.sum(axis=0) > 0


def _ring(box: Footprints, distance: float) -> Floats:
    """Places (K, 2) all round one box, each `distance` from it."""
    corners = box.corners()[0]
    arc = np.linspace(0, np.pi / 2, min(int(distance * np.pi / 2 / _SPACING) + 2, _MOST_PER_SIDE))
    outward = distance * turn(np.stack([np.cos(arc), np.sin(arc)], axis=1), box.yaws[0])
    parts = []
    for side in range(4):
        corner, following = corners[side], corners[(side + 1) % 4]
        # An even number of steps puts a place at the middle of the side.
        steps = min(2 * int(box.halves[0, side % 2] / _SPACING) + 2, _MOST_PER_SIDE)
        along = corner + np.arange(1, steps)[:, None] / steps * (following - corner)
        parts += [corner + outward, along + outward[-1]]
        outward = outward[:, ::-1] * [-1, 1]
    return np.concatenate(parts)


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
    along = points @ ahead.T - (starts * ahead).sum(axis=1)
    across = points @ left.T - (starts * left).sum(axis=1)
    near = (along > 0) & (along < lengths - short_by) & (np.abs(across) < _SIGHT_WIDTH)
    return (near & (across >= 0)).any(axis=0) & (near & (across <= 0)).any(axis=0)
