"""The tables and lists of names that people write and spreadsheets save."""

import pytest
from io_samples import (
    assert_same,
)

from gnl3d_ros import Room, load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.names import read_names
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.tables import read_table
from gnl3d_ros.io.text import MapWarning

HEADER = "room,id,label,x,y,z,size_x,size_y,size_z,yaw,red,green,blue"
BODY = (
    "küche,9007199254740993,café table,1.25,-2.5,0.4,1.5,1,0.8,0.5,10,20,30\n"
    "küche,2,cup,1,2,1,0.1,0.1,0.1,,,,\n"
)
CLEAN = f"{HEADER}\n{BODY}"
SAVED_AS = {
    "clean": CLEAN.encode(),
    "byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "title and empty rows": f'My "flat, 2nd floor\n,,,\n{HEADER}\n\n,,,\n{BODY},,\n'.encode(),
    "other spelling": CLEAN.replace("room,id,label,x", "Room,ID,Label,X (m)")
    .replace("_", " ")
    .encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "repeated header": CLEAN.replace("\nküche,2", f"\n{HEADER}\nküche,2.0").encode(),
    "decomposed accent": CLEAN.replace("ü", "u\u0308", 1).encode(),
    "short row": CLEAN.replace(",,,,", "").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_of_objects_loads_however_it_was_saved(tmp_path, form):
    (tmp_path / "objects.csv").write_bytes(SAVED_AS[form])
    expected = Room.from_boxes(
        "küche",
        [9007199254740993, 2],
        [[1.25, -2.5, 0.4], [1, 2, 1]],
        [[1.5, 1, 0.8], [0.1] * 3],
        ["café table", "cup"],
        colors=[[10, 20, 30], [float("nan")] * 3],
        yaws=[0.5, 0],
    )
    assert_same(*load_map(tmp_path / "objects.csv"), expected)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("size_y", "depth", "line 1 lacks the columns size_y"),
        ("yaw", "x", "two columns named x"),
        ("yaw", "yaw (deg)", "must be called yaw"),
        ("1.25", "n/a", "'n/a' under x on line 2 is not a number"),
        ("1.25", "", "line 2: x must be a number"),
        ("1.25", '"1,250"', "use one decimal mark"),
        ("1.5", "-1.5", "line 2: size_x must not be negative"),
        ("0.5,10", "90,10", "line 2: yaw must be in radians"),
        (",30", ",300", "line 2: blue must be from 0 to 255"),
        (",30", "", "line 2: blue must complete the colour"),
        ("9007199254740993", "9.0072E+15", "line 2: '9.0072E.15' is not an id"),
        ("9007199254740993", "2", "line 3: room 'küche' has the id 2 on line 2 too"),
        ("küche,2", "Küche,2", "line 3: room 'Küche' is nearly 'küche'"),
        ("küche,2", ",2", "line 3: the room is empty"),
        ("café table", "table, round", "line 2 has 14 cells"),
        ("café table", '"table', "line 2 has a quote"),
        (BODY, "", "no objects"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_line_and_the_cause(tmp_path, old, new, cause):
    (tmp_path / "objects.csv").write_text(CLEAN.replace(old, new), encoding="utf-8")
    with pytest.raises(RoomError, match=rf"objects.csv: .*{cause}"):
        load_map(tmp_path)


def test_a_legacy_encoding_is_refused_not_guessed(tmp_path):
    (tmp_path / "objects.csv").write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(RoomError, match="line 2 is not UTF-8"):
        load_map(tmp_path)


def test_a_table_of_too_many_rooms_is_refused(tmp_path):
    rows = "".join(f"r{room},1,cup,0,0,0,1,1,1\n" for room in range(10_001))
    (tmp_path / "objects.csv").write_text(f"{HEADER}\n{rows}")
    with pytest.raises(RoomError, match="10,001 rooms are over the limit"):
        load_map(tmp_path)


def test_class_numbers_in_a_table_are_named_by_a_file_in_the_same_folder(tmp_path):
    (tmp_path / "objects.csv").write_text(CLEAN.replace("cup", "41"), encoding="utf-8")
    (tmp_path / "classes.csv").write_text("id,name\n41,mug\n")
    (room,) = load_map(tmp_path, MapOptions(label_file=tmp_path / "classes.csv"))
    assert room.labels == ("mug", "café table")
    with pytest.warns(MapWarning, match="label_file"):
        assert load_map(tmp_path / "objects.csv")[0].labels == ("41", "café table")


def test_free_text_keeps_its_commas_quotes_and_line_breaks(tmp_path):
    (tmp_path / "s.csv").write_text(
        'Scan ID,Utterance\na,"left; the ""big"" one,\nthere"\nb,a 5" cup\n'
    )
    rows = read_table(tmp_path / "s.csv", ["scan_id", "utterance"])
    assert [(row.line, row["utterance"]) for row in rows] == [
        (2, 'left; the "big" one,\nthere'),
        (4, 'a 5" cup'),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '\ufeff{"0": "no", "1": " café\xa0table "}'),
        ("a.json", '["no", "café table"]'),
        ("a.json", '{"labels": [{"id": 1, "label": "café table"}, {"id": 0, "label": "no"}]}'),
        ("a.yaml", "path: data\nnames:\n  0: no\n  1: café table\n"),
        ("a.yaml", "label_names:\n  - {label: 1, name: café table}\n  - {label: 0, name: no}\n"),
        ("a.csv", "Classes\nID;Label\n1;café table\n0;no\n"),
        ("a.txt", "no\r\ncafé table\r\n\r\n"),
        ("a.names", "# classes\n1: café table\n\n0 no\n"),
    ],
)
def test_names_load_in_each_usual_form(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_names(tmp_path / name) == {0: "no", 1: "café table"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"1": "cup", "1": "mug"}', "'1' comes more than once"),
        ("a.json", '{"1": "cup", "01": "mug"}', "two names"),
        ("a.json", '{"1": "cup",}', "not valid JSON.*line 1"),
        ("a.json", '{"1": 7}', "must be text"),
        ("a.yaml", "1: cup\n1: mug\n", "'1' comes more than once"),
        ("a.txt", "cup\n\nmug\n", "line 2 holds no name"),
        ("a.txt", "0 cup\n1 mug\nplate\n", "line 3, 'plate', has no id"),
        ("a.txt", "", "holds no names"),
    ],
)
def test_doubtful_names_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(RoomError, match=rf"{name}: .*{cause}"):
        MapOptions(label_file=tmp_path / name)
