"""A room: its objects' boxes, labels and colours, and a sample of its points."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene import checks, geometry
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.sample import Cloud, finite_rows, sample_rows

_BACKGROUND_LABELS = {"", "background", "none", "unknown", "unlabeled", "unlabelled", "void"}
_BACKGROUND_SHARE = 0.75  # of the room's length and of its width
_BACKGROUND_METRES = 1.5
_FURNITURE_METRES = 2.5
_FURNITURE_HEIGHTS = (0.2, 1.6)


@dataclass(frozen=True, eq=False)
class Room:
    """N objects in the caller's frame: metres, z up. Built by `from_points` or `from_boxes`."""

    name: str
    ids: Ints
    """(N,), in rising order."""
    labels: tuple[str, ...]
    """Empty text for an object without a label."""
    centers: Floats = field(repr=False)
    sizes: Floats = field(repr=False)
    """(N, 3), along each box's own axes."""
    yaws: Floats = field(repr=False)
    colors: Floats = field(repr=False)
    """(N, 3) from 0 to 255, NaN where unknown."""
    heading: float
    """The direction of the walls, within 45 degrees of x."""
    floor: float
    """The height of the floor."""
    cloud: Cloud | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    def __bool__(self) -> bool:
        return True  # a room without objects is still a room

    @classmethod
    def from_points(
        cls,
        name: str,
        xyz: ArrayLike,
        instance: ArrayLike,
        rgb: ArrayLike | None = None,
        labels: Mapping[int, str] | None = None,
        ignore_instances: Collection[int] = (),
    ) -> "Room":
        """A room from points (P, 3) and their instance ids (P,). Non-finite points are skipped."""
        with checks.naming(name):
            points = checks.numbers("xyz", xyz, (-1, 3))
            checks.point_count(len(points))
            owners = checks.numbers("instance", instance, (len(points),))
            colours = None if rgb is None else checks.numbers("rgb", rgb, (len(points), 3))
            finite = finite_rows(points)
            points = checks.coordinates("xyz", points[finite])
            owners = checks.instance_ids("instance", owners[finite])
            colours = None if colours is None else colours[finite]
            if len(ignore_instances):
                owners[np.isin(owners, list(ignore_instances))] = checks.NO_OBJECT
            names = checks.labels_by_id({} if labels is None else labels)

            room = cls._sampled(name, points, owners, colours, names)
            # Until none is left, so that a room built from this one's sample is the same room.
            while len(background := room._background()):
                owners[np.isin(owners, background)] = checks.NO_OBJECT
                room = cls._sampled(name, points, owners, colours, names)
            return room

    @classmethod
    def from_boxes(
        cls,
        name: str,
        ids: ArrayLike,
        centers: ArrayLike,
        sizes: ArrayLike,
        labels: Sequence[str],
        colors: ArrayLike | None = None,
        yaws: ArrayLike | None = None,
    ) -> "Room":
        """A room from N boxes. A row of NaN in `colors` is an object of unknown colour."""
        with checks.naming(name):
            own = checks.instance_ids("ids", checks.numbers("ids", ids, (-1,)))
            count = len(own)
            checks.object_count(count)
            if (own < 0).any():
                raise RoomError("ids holds a value that marks no object, such as a negative one")
            rising, order, repeats = np.unique(own, return_index=True, return_counts=True)
            if (repeats > 1).any():
                raise RoomError(f"ids holds {rising[repeats > 1][0]} more than once")
            if isinstance(labels, str | Mapping) or len(labels) != count:
                raise RoomError(f"labels must be a list with one text for each of {count} objects")
            middles = checks.metres("centers", centers, (count, 3))[order]
            extents = checks.sizes(checks.metres("sizes", sizes, (count, 3)))[order]
            turns = (
                np.zeros(count) if yaws is None else checks.metres("yaws", yaws, (count,))[order]
            )
            tints = np.full((count, 3), np.nan)
            if colors is not None:
                tints[:] = checks.colours("colors", checks.numbers("colors", colors, (count, 3)))
            return cls(
                name=name,
                ids=rising,
                labels=tuple(checks.label(labels[row]) for row in order),
                centers=middles,
                sizes=extents,
                yaws=turns,
                colors=tints[order],
                heading=geometry.heading_of_boxes(extents, turns),
                floor=geometry.floor_height(middles[:, 2] - extents[:, 2] / 2),
            )

    @classmethod
    def _sampled(
        cls, name: str, xyz: Floats, instance: Ints, rgb: Floats | None, labels: Mapping[int, str]
    ) -> "Room":
        rows, ids, offsets = sample_rows(xyz, instance)
        single = xyz.dtype.kind == "f" and xyz.dtype.itemsize <= 4
        kept: Floats = xyz[rows].astype(np.float32 if single else np.float64)
        owned = offsets[-1]
        colours, colors = None, np.full((len(ids), 3), np.nan)
        if rgb is not None:
            colours = np.rint(np.nan_to_num(checks.colours("rgb", rgb[rows]))).astype(np.uint8)
            totals = np.add.reduceat(colours[:owned], offsets[:-1], dtype=np.float64)
            colors = totals / np.diff(offsets)[:, None]
        heading = geometry.heading_of_points(kept, offsets)
        centers, sizes = geometry.boxes_around(kept[:owned].astype(float), offsets, heading)
        floor = geometry.floor_height(centers[:, 2] - sizes[:, 2] / 2)
        if len(loose := kept[owned:, 2]):
            # Where only things on tables are segmented, the floor shows in the other points.
            ground = geometry.floor_height(loose)
            floor = ground if not len(ids) or ground < floor - 0.2 else floor
        return cls(
            name=name,
            ids=ids,
            labels=tuple(labels.get(own, "") for own in ids.tolist()),
            centers=centers,
            sizes=sizes,
            yaws=np.full(len(ids), heading),
            colors=colors,
            heading=heading,
            floor=floor,
            cloud=Cloud(kept, colours, offsets),
        )

    def _background(self) -> Ints:
        """Ids of unlabelled instances that span most of the room: a segmenter's leftovers."""
        unlabelled = np.array([label.lower() in _BACKGROUND_LABELS for label in self.labels], bool)
        if not unlabelled.any():
            return self.ids[:0]
        middles, spans = geometry.turn(self.centers, -self.heading)[:, :2], self.sizes[:, :2]
        extent = (middles + spans / 2).max(axis=0) - (middles - spans / 2).min(axis=0)
        if self.cloud is not None and len(self.cloud.loose):
            loose = geometry.turn(self.cloud.loose[:, :2], -self.heading)
            extent = np.maximum(
                extent, np.diff(np.quantile(loose, [0.02, 0.98], axis=0), axis=0)[0]
            )
        wide = (spans >= np.maximum(_BACKGROUND_SHARE * extent, _BACKGROUND_METRES)).all(axis=1)
        # Where little else is segmented, a bed also spans most of what the cloud shows.
        low, high = _FURNITURE_HEIGHTS
        heights = self.sizes[:, 2]
        furniture = (spans.max(axis=1) < _FURNITURE_METRES) & (low < heights) & (heights < high)
        return self.ids[unlabelled & wide & ~furniture]
