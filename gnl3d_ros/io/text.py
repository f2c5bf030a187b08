"""Text, JSON and YAML files, and complaints that name the file."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import webencodings
import yaml

from gnl3d_ros.errors import RoomError


class FileError(RoomError):
    """A complaint that already names its file."""


class MapWarning(UserWarning):
    """A map loaded, but without something that its owner probably meant it to have."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` in front of any complaint about reading it."""
    try:
        yield
    except FileError:
        raise
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise FileError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise FileError(f"{error.filename or path}: {error.strerror or error}") from None
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path}: {error}") from None


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    """Around the import of an optional package: say how to get it if it is missing."""
    try:
        yield
    except ImportError as error:
        raise RoomError(f"to read {what}, pip install 'gnl3d_ros[{extra}]' ({error})") from None


def plain(name: object) -> str:
    """A field's, column's or key's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).lower())


def whole_number(value: object) -> int:
    """An id, which never passes through a float. Spreadsheets may write 3 as 3.0 or 3,00."""
    match = re.fullmatch(r"([+-]?\d+)(?:[.,]0{1,2}|[.,]0{4,})?", str(value).strip())
    if not match or abs(int(match[1])) >= 2**63:
        raise RoomError(f"{value!r} is not an id: a whole number of at most 63 bits, in digits")
    return int(match[1])


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, or in the encoding that its byte-order mark gives."""
    return webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0]


def read_json(path: Path) -> Any:
    """A JSON file, in which no key may come twice."""
    try:
        return json.loads(read_text(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise RoomError(f"not valid JSON: {error}") from None


def read_yaml(path: Path) -> Any:
    """A YAML file with every scalar as text, so that rooms `010` and `no` keep their names."""
    try:
        return yaml.load(read_text(path), _TextLoader)
    except yaml.YAMLError as error:
        raise RoomError(f"not valid YAML: {' '.join(str(error).split())}") from None


def entry(mapping: Mapping[str, Any], *keys: str) -> Any:
    """The value of the first of `keys` that `mapping` has in any spelling, or None."""
    values = {plain(key): value for key, value in mapping.items()}
    return next((values[plain(key)] for key in keys if plain(key) in values), None)


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise RoomError(f"the key {key!r} comes more than once")
    return mapping


class _TextLoader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        _without_repeats([(str(key.value), None) for key, _ in node.value])
        return super().construct_mapping(node, deep)
