"""The scan folders of ScanNet and 3RScan, as their download scripts leave them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import fields
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.ply import read_ply
from gnl3d_ros.io.points import rooms_from_fields
from gnl3d_ros.io.text import naming, read_json, read_text, whole_number
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room

_SCANNET = "_vh_clean_2.ply"
_3RSCAN = {
    "labels.instances.annotated.v2.ply": "semseg.v2.json",
    "labels.instances.annotated.ply": "semseg.json",
    "labels.instances.align.annotated.v2.ply": "semseg.v2.json",
}


def is_scan(mesh: Path) -> bool:
    """Whether a file is the annotated mesh of a scan."""
    return mesh.name.endswith(_SCANNET) or mesh.name in _3RSCAN


def scans_in(folder: Path) -> list[Path]:
    """The annotated mesh of each scan in a folder. Its other meshes show the same rooms."""
    versions = [folder / name for name in _3RSCAN if (folder / name).exists()]
    return sorted(folder.glob(f"[!.]*{_SCANNET}")) + versions[:1]


def read_scan(mesh: Path, options: MapOptions) -> list[Room]:
    """The room of a scan, named by the scan's id."""
    return _read_3rscan(mesh, options) if mesh.name in _3RSCAN else _read_scannet(mesh, options)


def _read_scannet(mesh: Path, options: MapOptions) -> list[Room]:
    name = mesh.name.removesuffix(_SCANNET)
    vertices = read_ply(mesh)
    path = mesh.with_name(f"{mesh.stem}.0.010000.segs.json")
    with naming(path):
        segments = checks.numbers(
            "segIndices", _value(read_json(path), "segIndices"), (len(vertices),)
        )
    path = mesh.with_name(f"{name}.aggregation.json")
    with naming(path):
        groups = _groups(path)
        instance, labels = _instances(segments, groups), _labels(groups)
    points = _with_instances(vertices, (*"xyz", "red", "green", "blue"), instance)
    alignment = _alignment(mesh.with_name(f"{name}.txt"))
    return rooms_from_fields(name, points, options, labels, alignment)


def _read_3rscan(mesh: Path, options: MapOptions) -> list[Room]:
    vertices = read_ply(mesh)
    path = mesh.with_name(_3RSCAN[mesh.name])
    with naming(path):
        labels = _labels(_groups(path))
    # The mesh's colours stand for instances, so they are left out. Id 0 is what nobody annotated.
    if not (field := fields.find(vertices, ("objectId",))):
        raise RoomError(f"the mesh has no field objectId; {fields.listing(vertices)}")
    ids = checks.instance_ids(field, fields.column(vertices, field))
    ids[(ids == 0) & (0 not in labels)] = checks.NO_OBJECT
    points = _with_instances(vertices, "xyz", ids)
    return rooms_from_fields(mesh.resolve().parent.name, points, options, labels)


def _with_instances(vertices: NDArray, wanted: Iterable[str], instance: Ints) -> NDArray:
    kept = {name: vertices[name] for name in wanted if name in (vertices.dtype.names or ())}
    return fields.structured({**kept, "instance": instance})


def _value(content: Any, key: str) -> Any:
    if not isinstance(content, dict) or key not in content:
        raise RoomError(f"the key {key!r} is missing")
    return content[key]


def _groups(path: Path) -> list[Any]:
    groups = _value(read_json(path), "segGroups")
    if not isinstance(groups, list):
        raise RoomError("segGroups must be a list")
    return groups


def _labels(groups: list[Any]) -> dict[int, str]:
    return {whole_number(_value(group, "objectId")): _value(group, "label") for group in groups}


def _instances(segments: Ints, groups: list[Any]) -> Ints:
    known, vertex_segments = np.unique(segments, return_inverse=True)
    owners = np.full(len(known), checks.NO_OBJECT)
    # Backwards, so that the first group keeps its segments: scene0217_00 lists each object twice.
    for group in reversed(groups):
        members = checks.numbers("segments", _value(group, "segments"), (-1,))
        owners[np.isin(known, members)] = whole_number(_value(group, "objectId"))
    return owners[vertex_segments]


def _alignment(path: Path) -> Floats | None:
    """The transform that puts a scan's walls along the axes, in the frame of ReferIt3D's boxes."""
    with naming(path):
        match = path.exists() and re.search(r"^axisAlignment\s*=(.*)", read_text(path), re.M)
        if not match:
            return None
        values = [float(word) for word in match[1].split()]
        return checks.metres("axisAlignment", values, (16,)).reshape(4, 4)
