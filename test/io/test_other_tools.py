"""ScanNet, 3RScan and Hydra, on small files in those tools' layouts."""

import json

import numpy as np
import pytest
from io_samples import (
    LABELS,
    array_of,
    assert_same,
    ply_bytes,
    study,
    transform_of,
)

from gnl3d_ros import Room, load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.text import MapWarning


@pytest.fixture
def scannet(tmp_path):
    folder = tmp_path / "scene0001_00"
    folder.mkdir()
    xyz, instance, rgb = study()
    mesh = ply_bytes(array_of(xyz, red=rgb[:, 0], green=rgb[:, 1], blue=rgb[:, 2], alpha=rgb[:, 0]))
    segments = (instance + 1) * 10 + np.arange(len(xyz)) % 2
    groups = [
        {"objectId": own + copy, "label": label, "segments": [own * 10 + 10, own * 10 + 11]}
        for copy in (0, 500)  # one real scan lists each object twice
        for own, label in LABELS.items()
    ]
    matrix = " ".join(map(str, transform_of(0.4, [1, 2, 0]).ravel()))
    files = {
        "_vh_clean_2.0.010000.segs.json": json.dumps({"segIndices": segments.tolist()}).encode(),
        ".aggregation.json": json.dumps({"segGroups": groups}).encode(),
        ".txt": f"axisAlignment = {matrix}\ncolorHeight = 968\n".encode(),
        **dict.fromkeys(["_vh_clean_2.ply", "_vh_clean_2.labels.ply", "_vh_clean.ply"], mesh),
    }
    for ending, content in files.items():
        (folder / f"scene0001_00{ending}").write_bytes(content)
    return folder


def test_a_scannet_scan_loads_aligned_by_its_mesh_its_folder_or_the_folder_above(scannet):
    xyz, instance, rgb = study()
    aligned = xyz @ transform_of(0.4, [0, 0, 0])[:3, :3].T + [1, 2, 0]
    expected = Room.from_points("scene0001_00", aligned, instance, rgb, LABELS)
    for path in (scannet / "scene0001_00_vh_clean_2.ply", scannet, scannet.parent):
        assert_same(*load_map(path), expected, tolerance=1e-9)


def test_a_scannet_scan_without_annotations_names_the_missing_file(scannet):
    (scannet / "scene0001_00.aggregation.json").unlink()
    with pytest.raises(RoomError, match=r"scene0001_00.aggregation.json: No such file"):
        load_map(scannet)


def test_a_3rscan_scan_loads_without_its_false_colours_or_unannotated_points(tmp_path):
    folder = tmp_path / "8eabc405"
    folder.mkdir()
    xyz, instance, rgb = study()
    colours = {"red": rgb[:, 0], "green": rgb[:, 1], "blue": rgb[:, 2]}
    array = array_of(xyz, **colours, objectId=(instance + 1).astype(np.uint16), NYU40=rgb[:, 0])
    (folder / "labels.instances.annotated.v2.ply").write_bytes(ply_bytes(array, "ascii"))
    labels = {own + 1: label for own, label in LABELS.items()}
    groups = [{"objectId": own, "label": label} for own, label in labels.items()]
    (folder / "semseg.v2.json").write_text(json.dumps({"segGroups": groups}))
    expected = Room.from_points(
        "8eabc405", xyz, np.where(instance < 0, -1, instance + 1), None, labels
    )
    assert_same(*load_map(tmp_path), expected)


@pytest.fixture
def dsg():
    return pytest.importorskip("spark_dsg", reason="needs the hydra extra")


@pytest.fixture
def graph(dsg):
    """A long hall and a small room. Object 2 has no room, and is beside the hall's far end."""
    graph = dsg.DynamicSceneGraph()

    def add(layer, symbol, attributes, x, parent=None):
        attributes.position = [x, 0, 1]
        graph.add_node(layer, dsg.NodeSymbol(*symbol), attributes)
        if parent:
            graph.insert_edge(dsg.NodeSymbol(*parent), dsg.NodeSymbol(*symbol))

    for index, x in enumerate((0, 12)):
        add(dsg.DsgLayers.ROOMS, ("R", index), dsg.RoomNodeAttributes(), x)
    for index, x in enumerate((8, 12)):
        add(dsg.DsgLayers.PLACES, ("p", index), dsg.PlaceNodeAttributes(), x, ("R", index))
    for index, (x, parent) in enumerate([(1, ("p", 0)), (9, ("p", 1)), (9, None)]):
        thing = dsg.ObjectNodeAttributes()
        thing.name, thing.semantic_label = f"O({index})", 5 + index % 2
        thing.bounding_box = dsg.BoundingBox([2, 1, 0.5], [x, 0, 1], 0.25)
        add(dsg.DsgLayers.OBJECTS, ("O", index), thing, x, parent)
    return graph


@pytest.mark.parametrize("name", ["dsg.json", "dsg.sparkdsg"])
def test_hydra_objects_keep_their_room_or_join_the_nearest(tmp_path, dsg, graph, name):
    graph.set_labelspace(dsg.Labelspace({5: "chair", 6: "sofa"}), dsg.DsgLayers.OBJECTS)
    graph.save(str(tmp_path / name))
    hall, small = load_map(tmp_path)
    assert hall.ids.tolist() == [dsg.NodeSymbol("O", index).value for index in (0, 2)]
    assert (hall.name, hall.labels, small.labels) == ("R(0)", ("chair", "chair"), ("sofa",))
    np.testing.assert_allclose([*small.sizes[0], *small.yaws], [2, 1, 0.5, 0.25], atol=1e-6)


def test_hydra_classes_without_names_load_and_can_be_named(tmp_path, graph):
    graph.save(str(tmp_path / "dsg.json"))
    with pytest.warns(MapWarning, match="--label-file"):
        assert load_map(tmp_path)[1].labels == ("",)
    assert load_map(tmp_path, MapOptions(class_names={5: "a", 6: "b"}))[1].labels == ("b",)


def test_the_warning_about_an_older_graph_stays_off_stdout(tmp_path, graph, capfd):
    graph.save(str(tmp_path / "dsg.json"))
    content = json.loads((tmp_path / "dsg.json").read_text())
    header = next(value for key, value in content.items() if key.endswith("header"))
    header["version"]["patch"] -= 1
    (tmp_path / "dsg.json").write_text(json.dumps(content))
    load_map(tmp_path, MapOptions(class_names={5: "a", 6: "b"}))
    assert capfd.readouterr().out == ""


@pytest.mark.usefixtures("dsg")
@pytest.mark.parametrize("text", ['{"3": "chair"}', '{"nodes": [7], "edges": []}'])
def test_json_that_is_no_scene_graph_is_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(RoomError, match=r"a.json: .*scene graph"):
        load_map(tmp_path / "a.json")
