"""Files that give names to ids: a room's labels, or a segmenter's classes."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.tables import Row, read_table
from gnl3d_ros.io.text import entry, naming, read_json, read_text, read_yaml, whole_number
from gnl3d_ros.scene import checks

_WRAPPERS = ("names", "label_names", "class_names", "labels", "classes", "categories", "objects")
_ID_KEYS = ("id", "instance", "instance_id", "class_id", "label")
_NAME_KEYS = ("name", "class_name", "label")
_NUMBERED = re.compile(r"(-?\d+)[\s:,;=]+(\S.*)")


def read_names(path: Path) -> dict[int, str]:
    """Names by id, from JSON, YAML, a table with `id` and `name`, or text with a name a line."""
    suffix = path.suffix.lower()
    with naming(path):
        if suffix == ".json":
            return names_from(read_json(path))
        if suffix in (".yaml", ".yml"):
            return names_from(read_yaml(path))
        if suffix in (".csv", ".tsv"):
            return _from_table(read_table(path, ("id",)))
        return _from_lines([line.strip() for line in read_text(path).rstrip().splitlines()])


def names_from(content: Any) -> dict[int, str]:
    """Names by id, from a mapping, a list that counts from 0, or a list of records."""
    if isinstance(content, dict) and isinstance(inner := entry(content, *_WRAPPERS), dict | list):
        content = inner
    if isinstance(content, dict):
        return _by_id(content.items())
    if not isinstance(content, list):
        raise RoomError('it must map ids to names, as in {"3": "chair"}')
    return _by_id(
        (entry(item, *_ID_KEYS) if isinstance(item, dict) else index, item)
        for index, item in enumerate(content)
    )


def _from_table(rows: list[Row]) -> dict[int, str]:
    if rows and entry(rows[0].cells, *_NAME_KEYS) is None:
        raise RoomError("the header lacks the column name; it needs id,name")
    return _by_id((row.whole_number("id"), entry(row.cells, *_NAME_KEYS)) for row in rows)


def _from_lines(lines: list[str]) -> dict[int, str]:
    named = [line for line in lines if line and not line.startswith("#")]
    numbered = [match for line in named if (match := _NUMBERED.fullmatch(line))]
    if len(numbered) == len(named):
        return _by_id((match[1], match[2]) for match in numbered)
    if len(numbered) > max(1, len(named) / 2):
        odd = next(line for line in named if not _NUMBERED.fullmatch(line))
        raise RoomError(f"line {lines.index(odd) + 1}, {odd!r}, has no id, though most lines do")
    if len(named) < len(lines):
        line = next(number for number, text in enumerate(lines, 1) if text not in named)
        raise RoomError(
            f"line {line} holds no name, so it is unclear which ids the later names have: "
            "remove it, or start each line with its id"
        )
    return _by_id(enumerate(lines))


def _by_id(pairs: Iterable[tuple[object, object]]) -> dict[int, str]:
    names: dict[int, str] = {}
    for key, value in pairs:
        name = entry(value, *_NAME_KEYS) if isinstance(value, dict) else value
        if value is not None and not isinstance(name, str):
            raise RoomError(f"the name of {key!r} must be text, not {type(name).__name__}")
        text = checks.label(name)
        if names.setdefault(whole_number(key), text) != text:
            raise RoomError(f"id {key} has two names, {names[whole_number(key)]!r} and {text!r}")
    return names
