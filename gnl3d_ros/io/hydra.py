"""Hydra's scene graphs, through `spark-dsg`."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import frames
from gnl3d_ros.io.boxes import Boxes
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.text import needing, read_json
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Ints
from gnl3d_ros.scene.room import Room

_SYMBOL = re.compile(r"\w\(?\d+\)?")  # O(12): the name of a node that has no other


def is_scene_graph(path: Path) -> bool:
    """Whether a JSON file is a scene graph."""
    content = read_json(path)
    return isinstance(content, dict) and {"nodes", "edges"} <= content.keys()


def read_scene_graph(path: Path, options: MapOptions) -> list[Room]:
    """The graph's rooms, or those of the options' outlines, or one room if there are neither."""
    with needing("hydra", "a Hydra scene graph"):
        import spark_dsg

    if path.suffix.lower() == ".json" and not is_scene_graph(path):
        raise RoomError(
            "not a Hydra scene graph; if it holds a room's labels, give the PLY or PCD file instead"
        )
    try:
        with _stdout_to_stderr():
            graph = spark_dsg.DynamicSceneGraph.load(str(path))
        objects, rooms = (
            list(graph.get_layer(layer).nodes) if graph.has_layer(layer) else []
            for layer in (spark_dsg.DsgLayers.OBJECTS, spark_dsg.DsgLayers.ROOMS)
        )
        labelspace = graph.get_labelspace(spark_dsg.DsgLayers.OBJECTS)
        boxes = _boxes(objects, dict(labelspace.labels_to_names) if labelspace else {}, options)
    except (AttributeError, IndexError, MemoryError, RuntimeError) as error:
        raise RoomError(f"spark-dsg cannot read this scene graph: {error}") from None
    if options.outlines or not rooms:
        return boxes.rooms(path.stem, options)
    checks.room_count(len(rooms))
    found = _room_indices(graph, objects, rooms, boxes)
    return [
        boxes.room(name, options, np.flatnonzero(found == index))
        for index, name in enumerate(_room_names(rooms))
    ]


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """spark-dsg's C++ warns of older files on stdout, where the caller may be writing JSON."""
    stdout = os.dup(1)
    try:
        os.dup2(2, 1)
        yield
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)


def _boxes(objects: list[Any], labelspace: dict[int, str], options: MapOptions) -> Boxes:
    """The objects' boxes. Their colours stand for classes, so they are left out."""
    things = [node.attributes for node in objects]
    boxes = [thing.bounding_box for thing in things]
    centers = [
        box.world_P_center if box.is_valid() else thing.position
        for thing, box in zip(things, boxes, strict=True)
    ]
    sizes, yaws = frames.upright_boxes(
        checks.metres("dimensions", [box.dimensions for box in boxes], (-1, 3)),
        checks.metres("world_R_center", [box.world_R_center for box in boxes], (-1, 3, 3)),
    )
    own = ["" if _SYMBOL.fullmatch(thing.name) else thing.name for thing in things]
    known = {**labelspace, **options.classes}
    classes = [
        thing.semantic_label if thing.semantic_label in known or not name else checks.NO_OBJECT
        for thing, name in zip(things, own, strict=True)
    ]
    labels = [a or b for a, b in zip(options.name_classes(classes, labelspace), own, strict=True)]
    ids = np.array([node.id.value for node in objects], np.uint64)
    return Boxes(ids, labels, checks.metres("positions", centers, (-1, 3)), sizes, yaws)


def _room_indices(graph: Any, objects: list[Any], rooms: list[Any], boxes: Boxes) -> Ints:
    """Each object's room: the one above it in the graph, else the one with the nearest place."""
    owners = {
        node: index
        for index, room in enumerate(rooms)
        for node in (room.id.value, *room.children())
    }
    places = [graph.get_node(node).attributes.position for node in owners]
    nearest = KDTree(checks.metres("positions", places, (-1, 3))).query(boxes.centers)[1]
    found = np.array(list(owners.values()))[nearest]
    for row, node in enumerate(objects):
        found[row] = next((owners[up] for up in node.parents() if up in owners), found[row])
    return found


def _room_names(rooms: list[Any]) -> list[str]:
    names = [getattr(room.attributes, "name", "").strip() for room in rooms]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} {room.id}".strip()
        for name, room in zip(names, rooms, strict=True)
    ]
