"""Any layout of a point buffer gives the clean cloud's room, or a clear error."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from io_samples import (
    CENTERS,
    DATATYPES,
    LABELS,
    SIZES,
    array_of,
    assert_same,
    block,
    message_of,
    packed,
    study,
    study_array,
    study_room,
    transform_of,
)

from gnl3d_ros import Room
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.pointcloud2 import decode, encode, labels_of
from gnl3d_ros.io.points import room_from_fields
from gnl3d_ros.io.text import MapWarning

SPELLINGS = [
    "instance",
    "instance_id",
    "objectId",
    "scalar_Instance",
    "INSTANCE",
    "scalar_objectId",
]
COLOURS = {
    "absent": lambda rgb: {},
    "float bits": lambda rgb: {"rgb": packed(rgb).view(np.float32)},
    "opaque float bits, some NaN": lambda rgb: {"rgba": packed(rgb, 255).view(np.float32)},
    "unsigned": lambda rgb: {"RGB": packed(rgb, 128)},
    "signed": lambda rgb: {"rgba": packed(rgb, 255).view(np.int32)},
    "number in a float": lambda rgb: {"rgb": packed(rgb).astype(np.float32)},
    "number in a double": lambda rgb: {"rgb": packed(rgb).astype(np.float64)},
    "three bytes": lambda rgb: {"rgb": rgb},
    "channels": lambda rgb: dict(zip(("Red", "Green", "Blue"), rgb.T, strict=True)),
    "fractions": lambda rgb: dict(zip("rgb", (rgb.T / 255).astype(np.float32), strict=True)),
    "16 bits": lambda rgb: dict(zip("rgb", rgb.T.astype(np.uint16) * 257, strict=True)),
}


def scrambled(rng, colour):
    """The study as an organised cloud with holes, in a random layout with junk in the padding."""
    xyz, instance, rgb = study()
    height, width = [(1, 900), (30, 30), (900, 1), (9, 100)][rng.integers(4)]
    rows = np.sort(rng.choice(900, len(xyz), replace=False))
    columns = dict(
        zip(rng.choice(["xyz", "XYZ"]), xyz.T.astype(rng.choice(["f4", "f8"])), strict=True)
    )
    axis = rng.choice(list(columns))
    columns[str(rng.choice(SPELLINGS))] = instance.astype(rng.choice(list(DATATYPES)))
    columns |= {**COLOURS[colour](rgb), "normal": xyz}
    order = rng.choice(["<", ">"])
    names, formats, offsets, end = [str(name) for name in rng.permutation(list(columns))], [], [], 0
    for name in names:
        formats.append(np.dtype((columns[name].dtype.newbyteorder(order), columns[name].shape[1:])))
        offsets.append(end + int(rng.integers(4)))
        end = offsets[-1] + formats[-1].itemsize
    step = end + int(rng.integers(6))
    record = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": step})
    raw = rng.integers(0, 256, (900, step), np.uint8)
    array = raw.view(record)[:, 0]
    array[axis] = rng.choice([np.nan, np.inf, -np.inf], 900)
    for name, values in columns.items():
        array[name][rows] = values
    data = np.hstack([raw.reshape(height, -1), np.full((height, rng.integers(9)), 255, np.uint8)])
    layout = {"height": height, "width": width, "row_step": data.shape[1]}
    message = message_of(array, **layout, is_bigendian=order == ">", data=data.tobytes())
    rng.shuffle(message.fields)
    return message


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("colour", COLOURS)
def test_every_layout_gives_the_room_of_the_clean_cloud(colour):
    xyz, instance, rgb = study()
    clean = Room.from_points("study", xyz, instance, None if colour == "absent" else rgb, LABELS)
    rng = np.random.default_rng(list(COLOURS).index(colour))
    for _ in range(25):
        assert_same(room_from_fields("study", decode(scrambled(rng, colour)), labels=LABELS), clean)


@st.composite
def buffers(draw):
    """Mostly consistent messages over random bytes, with any of their numbers then changed."""
    extra = st.sampled_from(["rgb", "label", "r", "g", "b", "X", "", "_", "instance", "Instance"])
    box = ["box_size_x", "box_size_y", "box_size_z", "box_yaw"] * draw(st.booleans())
    names = [
        *"xyz",
        draw(st.sampled_from(["instance", "label"])),
        *box,
        *draw(st.lists(extra, max_size=3)),
    ]
    fields = [
        SimpleNamespace(name=name, offset=8 * index, datatype=draw(st.integers(1, 11)), count=1)
        for index, name in enumerate(names)
    ]
    height, width, step = draw(st.integers(0, 3)), draw(st.integers(0, 6)), 8 * len(names)
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    byte = draw(st.sampled_from([[0, 0, 0, 1], [0, 63, 64], [0, 127, 128, 255], range(256)]))
    message = SimpleNamespace(height=height, width=width, point_step=step, row_step=width * step)
    message.fields, message.is_bigendian = fields, draw(st.booleans())
    message.data = rng.choice(byte, height * width * step).astype(np.uint8).tobytes()
    numbers = [(message, name) for name in ("height", "width", "point_step", "row_step")]
    numbers += [(field, name) for field in fields for name in ("offset", "datatype", "count")]
    for index in draw(st.lists(st.integers(0, len(numbers) - 1), max_size=2)):
        setattr(*numbers[index], draw(st.integers(0, 12) | st.integers(0, 2**32 - 1)))
    return message


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::gnl3d_ros.io.text.MapWarning")
@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(buffers())
def test_any_buffer_gives_a_sound_room_or_a_room_error(message):
    try:
        room = room_from_fields("fuzz", decode(message), MapOptions(cluster_distance=0.1))
    except RoomError as error:
        assert str(error)
    else:
        assert np.isfinite([room.centers, room.sizes]).all()
        assert np.isfinite([room.heading, room.floor]).all()
        assert (room.ids >= 0).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": b"\0" * 100}, "data holds 100 bytes"),
        ({"width": 400, "row_step": 0}, "data holds 15,200 bytes"),
        ({"width": 0}, "yet it holds data"),
        ({"point_step": 16}, "'instance' at offset 15 does not fit"),
        ({"height": 2, "width": 400, "row_step": 100}, "row_step 100"),
        ({"fields": []}, "no fields"),
    ],
)
def test_a_buffer_that_contradicts_its_layout_is_refused(change, cause):
    with pytest.raises(RoomError, match=cause):
        decode(message_of(study_array(), **change))


@pytest.mark.parametrize(
    "room",
    [
        study_room(),
        Room.from_points(
            "far", block([4e5, 5e6, 1], [1, 1, 1]) + np.float64(0.001), [2**62 + 1] * 200
        ),
        Room.from_boxes(
            "boxes", [9, 2**62 + 1, 4], CENTERS, SIZES, ["a", "", "c"], yaws=[0.1, 2, -3]
        ),
        Room.from_boxes("no boxes", [], [], [], []),
        Room.from_points("no points", [], []),
    ],
    ids=lambda room: room.name,
)
def test_an_encoded_room_decodes_to_itself(room):
    labels = labels_of(SimpleNamespace(instance_ids=room.ids, labels=room.labels))
    assert_same(room_from_fields(room.name, decode(encode(room)), labels=labels), room)


def test_an_empty_room_can_be_transformed():
    for empty in (Room.from_boxes("a", [], [], [], []), Room.from_points("a", [], [])):
        assert len(room_from_fields("a", decode(encode(empty)), transform=np.eye(4))) == 0


def test_fields_of_any_name_can_be_chosen():
    xyz, instance, rgb = study()
    array = array_of(xyz, instance=instance * 0, segment=instance, kind=instance, tint=packed(rgb))
    options = MapOptions("segment", "kind", "tint", class_names=LABELS)
    assert_same(room_from_fields("study", array, options), study_room())
    with pytest.raises(
        RoomError, match="no field 'seg'; its fields are x, y, z, instance, segment"
    ):
        room_from_fields("study", array, MapOptions(instance_field="seg"))


def test_an_instance_takes_the_class_of_most_of_its_points_unless_it_has_a_label():
    xyz, instance, _ = study()
    classes = np.where(instance == 3, 1, 0).astype(np.uint8)
    classes[:60] = 2
    options = MapOptions(class_names=["table", "chair", "noise"])
    array = array_of(xyz, instance=instance, label=classes)
    assert room_from_fields("a", array, options, {120: "lamp"}).labels == ("table", "chair", "lamp")


def test_classes_without_names_load_with_a_warning_that_names_the_option():
    xyz, instance, _ = study()
    with pytest.warns(MapWarning, match="label_file"):
        room = room_from_fields("study", array_of(xyz, instance=instance, label=instance))
    assert room.labels == ("", "", "")


def test_classes_without_instances_are_clustered_only_on_request():
    centers = [[0, 0, 0.2], [1, 0, 0.2], [1, 0, 0.55]]
    xyz = np.vstack([*(block(center, [0.3] * 3, 900) for center in centers), [[5, 5, 5]]])
    array = array_of(xyz, label=np.repeat([0, 0, 1, 1], [900, 900, 900, 1]))
    with pytest.raises(RoomError, match=r"'a'.*x, y, z, label.*cluster_distance"):
        room_from_fields("a", array)
    room = room_from_fields(
        "a", array, MapOptions(class_names=["box", "cup"], cluster_distance=0.1)
    )
    assert room.labels == ("box", "box", "cup")
    np.testing.assert_allclose(room.centers, centers, atol=1e-3)
    assert room.cloud.loose.tolist() == [[5, 5, 5]]


def test_ignored_instances_become_points_of_no_object():
    room = room_from_fields("study", study_array(), MapOptions(ignore_instances=[0]))
    assert (room.ids.tolist(), len(room.cloud.loose)) == ([3, 120], 400)


@pytest.mark.parametrize(
    "source", [study_room(), Room.from_boxes("b", [1, 2, 3], CENTERS, SIZES, [""] * 3)]
)
def test_a_transform_brings_points_and_boxes_into_the_map(source):
    matrix = transform_of(0.5, [10, -4, 3])
    room = room_from_fields("a", decode(encode(source)), transform=matrix)
    np.testing.assert_allclose(room.centers, CENTERS @ matrix[:3, :3].T + [10, -4, 3], atol=0.01)
    np.testing.assert_allclose(room.sizes, SIZES, atol=0.01)
    np.testing.assert_allclose(room.yaws, 0.5, atol=0.01)
