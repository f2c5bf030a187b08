"""Objects known only by their boxes, from tables, detections, scene graphs and messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from gnl3d_ros.io import frames
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.polygons import locate, split
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room


@dataclass(frozen=True, eq=False)
class Boxes:
    """N upright boxes, not yet given to a room."""

    ids: NDArray
    labels: Sequence[str]
    centers: Floats
    sizes: Floats
    yaws: Floats
    colors: Floats | None = None

    def moved(self, transform: Floats | None) -> "Boxes":
        """The boxes in another frame, given the 4x4 `transform` into it."""
        if transform is None or not len(self.ids):
            return self
        turns = Rotation.from_rotvec(np.outer(self.yaws, [0, 0, 1])).as_matrix()
        sizes, yaws = frames.upright_boxes(self.sizes, transform[:3, :3] @ turns)
        return replace(self, centers=frames.move(self.centers, transform), sizes=sizes, yaws=yaws)

    def room(self, name: str, options: MapOptions, rows: Ints | None = None) -> Room:
        """A room of the boxes in `rows`, or of all."""
        rows = np.arange(len(self.ids)) if rows is None else rows
        if len(options.ignore_instances):
            rows = rows[~np.isin(self.ids[rows], list(options.ignore_instances))]
        return Room.from_boxes(
            name,
            self.ids[rows],
            self.centers[rows],
            self.sizes[rows],
            [self.labels[row] for row in rows],
            None if self.colors is None else self.colors[rows],
            self.yaws[rows],
        )

    def rooms(self, name: str, options: MapOptions) -> list[Room]:
        """A room for each of the options' outlines, and one called `name` for any boxes outside."""
        if not options.outlines:
            return [self.room(name, options)]
        found = locate(options.outlines, checks.metres("centers", self.centers, (-1, 3)))
        return split(name, options.outlines, found, lambda own, rows: self.room(own, options, rows))
