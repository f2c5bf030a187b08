"""A room's boxes in the room's own frame, and the measurements taken between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gnl3d_ros.scene.geometry import Floats, Ints, enclosing_sizes, turn
from gnl3d_ros.scene.room import Room

SIDES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], dtype=np.float32)
_THINNEST = 0.02


class Survey:
    """Boxes along the walls, centred on the room, with the floor at zero.

    A SLAM frame is arbitrary, so everything that the listener sees is measured here. Matrices are
    (N, N), indexed by an object and then by the other object.
    """

    def __init__(self, room: Room) -> None:
        centers = turn(room.centers, -room.heading)
        sizes = np.maximum(enclosing_sizes(room.sizes, room.yaws - room.heading), _THINNEST)
        low, high = (centers - sizes / 2).min(axis=0), (centers + sizes / 2).max(axis=0)
        origin = np.append((low + high)[:2] / 2, room.floor)
        self.centers: Floats = (centers - origin).astype(np.float32)
        self.sizes: Floats = sizes.astype(np.float32)
        self.half: Floats = ((high - low)[:2] / 2).astype(np.float32)
        """Half the room's length and width."""
        self.bottom = self.centers[:, 2] - self.sizes[:, 2] / 2
        self.top = self.bottom + self.sizes[:, 2]
        self.area = self.sizes[:, 0] * self.sizes[:, 1]

    def offsets(self) -> Floats:
        """(3, N, N): from the other object's centre to the object's."""
        return np.subtract(*_each_with_each(self.centers))

    @cached_property
    def _separations(self) -> Floats:
        return np.abs(self.offsets()) - np.add(*_each_with_each(self.sizes)) / 2

    @cached_property
    def gap(self) -> Floats:
        """The least distance between two boxes."""
        return np.sqrt((np.maximum(self._separations, 0) ** 2).sum(axis=0))

    @cached_property
    def cover(self) -> Floats:
        """The share of the object's footprint that lies within the other's."""
        narrower = np.minimum(*_each_with_each(self.sizes[:, :2]))
        return np.clip(-self._separations[:2], 0, narrower).prod(axis=0) / self.area[:, None]

    @cached_property
    def clearance(self) -> Floats:
        """(N, 4): from each of a box's `SIDES` to the next wall-like box, or the room's edge."""
        offsets, separations = self.offsets(), self._separations
        columns = []
        for side in range(4):
            axis, sign = side % 2, 1 - 2 * (side // 2)
            thick, long, high = self.sizes[:, axis], self.sizes[:, 1 - axis], self.sizes[:, 2]
            # Limits are off the round numbers of typed maps, where rounding would tip them.
            wall = (thick < 0.4507) & (long > 0.8507) & (high > 1.4007)
            ahead = (sign * offsets[axis] < -0.0107) & (
                np.abs(offsets[1 - axis]) < long / 2 + 0.1007
            )
            edge = self.half[axis] - sign * self.centers[:, axis] - thick / 2
            nearest = np.where(wall & ahead, separations[axis], np.inf).min(axis=1)
            columns.append(np.maximum(np.minimum(nearest, edge), 0))
        return np.stack(columns, axis=1)

    @cached_property
    def back(self) -> Ints:
        """Which of `SIDES` is probably each object's back: a long side that is near a wall."""
        x, y = self.sizes[:, 0], self.sizes[:, 1]
        depth = ((x - y) / (x + y))[:, None] * [1, -1, 1, -1]
        outward = self.centers[:, :2] @ SIDES.T
        return (self.clearance + 0.3 * depth + 1.5 * depth**3 - 0.0137 * outward).argmin(axis=1)

    @property
    def front(self) -> Floats:
        """(N, 2): the way that each object probably faces."""
        return -SIDES[self.back]

    @cached_property
    def corner_distance(self) -> Floats:
        """How far each box is from being wedged between two walls."""
        return np.hypot(self.clearance[:, ::2].min(axis=1), self.clearance[:, 1::2].min(axis=1))

    @cached_property
    def centre_distance(self) -> Floats:
        """How far each box's centre is from the middle of the room."""
        return np.linalg.norm(self.centers[:, :2], axis=1)

    @cached_property
    def bulk(self) -> Floats:
        """How large each object looks: its volume, with flat things given some thickness."""
        return (self.sizes + 0.2 * self.sizes.max(axis=1, keepdims=True)).prod(axis=1)

    def view_of(self, rows: Ints) -> Floats:
        """(2,): the way a person in the room looks to see these objects side by side."""
        places = self.centers[rows, 0] + 1j * self.centers[rows, 1]
        middle = places.mean()
        outward = middle - 0.7 * complex(*self.front[rows].mean(axis=0))
        across = 1j * np.exp(0.5j * np.angle(((places - middle) ** 2).sum() - 1e-4 * outward**2))
        view = across if (across * outward.conjugate()).real >= 0 else -across
        return np.array([view.real, view.imag], dtype=np.float32)


def _each_with_each(rows: Floats) -> tuple[Floats, Floats]:
    """(N, K) as (K, N, 1) and (K, 1, N). The copy makes each plane of a result contiguous."""
    columns = np.ascontiguousarray(rows.T)
    return columns[:, :, None], columns[:, None, :]


def right_of(view: Floats) -> Floats:
    """The direction (..., 2) to the right of a person who looks along `view`."""
    return np.stack([view[..., 1], -view[..., 0]], axis=-1)


def peer_groups(labels: Sequence[str]) -> list[Ints]:
    """The rows of each distinct label."""
    groups: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        groups.setdefault(label, []).append(row)
    return [np.array(rows) for rows in groups.values()]
