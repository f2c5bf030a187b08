"""From a structured array of points to rooms and back: the one path for files, bags and topics."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import fields, frames
from gnl3d_ros.io.boxes import Boxes
from gnl3d_ros.io.clusters import cluster
from gnl3d_ros.io.options import DEFAULT_OPTIONS, MapOptions
from gnl3d_ros.io.polygons import share_out, split
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.sample import finite_rows, rows_by_id

_CHANNELS = ("red", "green", "blue")
_BOX = ("box_size_x", "box_size_y", "box_size_z", "box_yaw")


def room_from_fields(
    name: str,
    array: NDArray,
    options: MapOptions = DEFAULT_OPTIONS,
    labels: Mapping[int, str] | None = None,
    transform: ArrayLike | None = None,
) -> Room:
    """One room from points. `labels` go by instance id, and `transform` (4x4) leads to the map."""
    with checks.naming(name):
        checks.point_count(len(array))
        content = _read(array, options, labels or {}, transform)
    return content.room(name, options)


def rooms_from_fields(
    name: str,
    array: NDArray,
    options: MapOptions = DEFAULT_OPTIONS,
    labels: Mapping[int, str] | None = None,
    transform: ArrayLike | None = None,
) -> list[Room]:
    """A room for each of the options' outlines, and one called `name` for any objects outside."""
    if not options.outlines:
        return [room_from_fields(name, array, options, labels, transform)]
    with checks.naming(name):
        content = _read(array, options, labels or {}, transform)
    return content.rooms(name, options)


def fields_of(room: Room) -> NDArray:
    """The little-endian points from which `room_from_fields` builds `room` again, given its labels.

    A room of boxes has one point for each box.
    """
    ids = room.ids.astype(np.int32) if room.ids.max(initial=0) < 2**31 else room.ids
    columns: dict[str, NDArray]
    if room.cloud is None:
        values = (*room.centers.T, *room.colors.T, *room.sizes.T, room.yaws, ids)
        columns = dict(zip((*"xyz", *_CHANNELS, *_BOX, "instance"), values, strict=True))
    else:
        columns = dict(zip("xyz", room.cloud.xyz.T, strict=True))
        if room.cloud.rgb is not None:
            columns.update(zip(_CHANNELS, room.cloud.rgb.T, strict=True))
        columns["instance"] = room.cloud.instances(room.ids).astype(ids.dtype)
    return fields.structured(columns)


@dataclass(frozen=True, eq=False)
class _Points:
    """Finite points in the map frame, not yet given to a room."""

    xyz: Floats
    instance: Ints
    rgb: NDArray | None
    labels: Mapping[int, str]

    def room(self, name: str, options: MapOptions) -> Room:
        return Room.from_points(name, self.xyz, self.instance, self.rgb, self.labels)

    def rooms(self, name: str, options: MapOptions) -> list[Room]:
        whole = replace(self, rgb=None if self.rgb is None else np.ascontiguousarray(self.rgb))
        found = share_out(options.outlines, self.xyz, self.instance)
        return split(name, options.outlines, found, whole._part)

    def _part(self, name: str, rows: Ints) -> Room:
        rgb = None if self.rgb is None else self.rgb.take(rows, axis=0)
        xyz = self.xyz.take(rows, axis=0)
        return Room.from_points(name, xyz, self.instance[rows], rgb, self.labels)


# A buffer may hold any bits, signalling NaNs among them. What is not finite is dropped or refused.
@np.errstate(invalid="ignore", over="ignore")
def _read(
    array: NDArray, options: MapOptions, labels: Mapping[int, str], transform: ArrayLike | None
) -> _Points | Boxes:
    if not len(array) and not array.dtype.names:  # a default message: the room is empty
        return _Points(np.empty((0, 3)), np.empty(0, np.int64), None, {})
    if (xyz := fields.columns(array, "xyz")) is None:
        raise RoomError(f"the cloud needs the fields x, y and z; {fields.listing(array)}")
    matrix = None if transform is None else checks.metres("transform", transform, (4, 4))
    labels = checks.labels_by_id(labels)
    if set(array.dtype.names or ()) >= {*_BOX, "instance"}:
        return _boxes(array, xyz, labels).moved(matrix)

    finite = finite_rows(xyz)
    xyz = checks.coordinates("xyz", xyz[finite])
    instance, classes = _ids(array, finite, xyz, options)
    if classes is not None:
        labels = _class_labels(instance, classes, options, labels)
    rgb = fields.colours(array, finite, options.color_field)
    return _Points(xyz if matrix is None else frames.move(xyz, matrix), instance, rgb, labels)


def _boxes(array: NDArray, xyz: Floats, labels: Mapping[int, str]) -> Boxes:
    ids = fields.column(array, "instance")
    boxes = checks.metres("boxes", np.stack([fields.column(array, n) for n in _BOX], 1), (-1, 4))
    sizes, yaws = checks.sizes(boxes[:, :3]), boxes[:, 3]
    names = [labels.get(own, "") for own in ids.tolist()]
    return Boxes(ids, names, xyz, sizes, yaws, fields.columns(array, _CHANNELS))


def _ids(
    array: NDArray, finite: Ints | slice, xyz: Floats, options: MapOptions
) -> tuple[Ints, Ints | None]:
    """Each finite point's instance, and its class where the cloud has classes."""

    def read(name: str) -> Ints:
        return checks.instance_ids(f"field {name!r}", fields.column(array, name)[finite])

    instance_field = fields.find(array, fields.INSTANCE, options.instance_field)
    class_field = fields.find(array, fields.CLASS, options.label_field)
    if class_field == instance_field and not options.label_field:
        class_field = None
    classes = read(class_field) if class_field else None
    if instance_field:
        instance = read(instance_field)
        if len(options.ignore_instances):
            instance[np.isin(instance, list(options.ignore_instances))] = checks.NO_OBJECT
        return instance, classes
    if classes is not None and options.cluster_distance:
        return cluster(xyz, classes, options.cluster_distance), classes
    advice = "name it with the instance_field option (--instance-field)"
    if class_field:
        advice += (
            f", or split the classes in {class_field!r} into objects by clustering, with the "
            "cluster_distance option (--cluster-distance 0.1)"
        )
    raise RoomError(f"the cloud has no instance field; {fields.listing(array)}: {advice}")


def _class_labels(
    instance: Ints, classes: Ints, options: MapOptions, given: Mapping[int, str]
) -> dict[int, str]:
    """The `given` labels, and for other instances the name of the class that most points have."""
    votes = {}
    for own, rows in rows_by_id(np.where(classes >= 0, instance, checks.NO_OBJECT)).items():
        if not given.get(own):
            values, counts = np.unique(classes[rows], return_counts=True)
            votes[own] = int(values[counts.argmax()])
    return {**given, **dict(zip(votes, options.name_classes(votes.values()), strict=True))}
