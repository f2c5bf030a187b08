"""Checked arrays from what a caller gives. Each failure names the field."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gnl3d_ros.errors import MAX_OBJECTS, MAX_POINTS, MAX_ROOMS, RoomError
from gnl3d_ros.scene.geometry import Floats, Ints

NO_OBJECT = -1
MAX_COORDINATE = 1e8  # metres: wide enough for UTM and earth-centred frames


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Check a room's name, and put it in front of any complaint about the room."""
    if not isinstance(name, str) or not name.strip():
        raise RoomError(f"a room's name must be text that is not empty, not {name!r}")
    try:
        yield
    except RoomError as error:
        raise RoomError(f"room {name!r}: {error}") from None


def point_count(count: int) -> None:
    """Refuse more points than a room may have."""
    _within(count, MAX_POINTS, "points")


def object_count(count: int) -> None:
    """Refuse more objects than a room may have."""
    _within(count, MAX_OBJECTS, "objects")


def room_count(count: int) -> None:
    """Refuse more rooms than a map may have."""
    _within(count, MAX_ROOMS, "rooms")


def distinct_names(names: Sequence[str]) -> None:
    """Refuse two rooms of one name, since the second would replace the first."""
    if len(set(names)) < len(names):
        raise RoomError(f"two rooms are named {Counter(names).most_common(1)[0][0]!r}")


def numbers(field: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray:
    """`values` as a numeric array of `shape`, where -1 stands for any length."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise RoomError(f"{field} is not an array of numbers: {error}") from error
    if array.dtype.kind not in "iuf":
        raise RoomError(f"{field} must hold numbers of at most 64 bits, not {array.dtype}")
    if array.size == 0 and shape[0] <= 0:
        return array.reshape(0, *shape[1:])
    if array.ndim != len(shape) or any(
        want not in (-1, got) for want, got in zip(shape, array.shape, strict=True)
    ):
        raise RoomError(f"{field} has shape {array.shape}, not {str(shape).replace('-1', 'N')}")
    return array


def metres(field: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """`values` as finite float64 of a believable magnitude."""
    return coordinates(field, numbers(field, values, shape).astype(np.float64))


def coordinates(field: str, values: NDArray) -> NDArray:
    """`values`, uncopied, once known to be finite and of a believable magnitude."""
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    if not -MAX_COORDINATE <= low <= high <= MAX_COORDINATE:
        raise RoomError(f"{field} must be finite and within {MAX_COORDINATE:g}")
    return values


def sizes(values: Floats) -> Floats:
    """`values`, once none is negative."""
    if (values < 0).any():
        raise RoomError("sizes must not be negative")
    return values


def instance_ids(field: str, values: NDArray) -> Ints:
    """Ids as int64, with `NO_OBJECT` for negatives, NaN and an unsigned type's largest value."""
    if values.dtype.kind == "f":
        exact = 2.0 ** (np.finfo(values.dtype).nmant + 1)
        values = np.where(np.isfinite(values), values, NO_OBJECT).clip(min=NO_OBJECT)
        if (values != np.floor(values)).any():
            raise RoomError(f"{field} holds fractions, so it cannot be a list of ids")
        if (values >= exact).any():
            raise RoomError(f"{field} holds ids from {exact:.0f} up, which {values.dtype} rounds")
    ids = values.astype(np.int64)
    if values.dtype.kind == "u":
        unset = values == np.iinfo(values.dtype).max
        if (ids[~unset] < 0).any():
            raise RoomError(f"{field} holds ids that do not fit a signed 64-bit integer")
        ids[unset] = NO_OBJECT
    return np.maximum(ids, NO_OBJECT)


def colours(field: str, values: NDArray) -> NDArray:
    """`values`, once known to lie from 0 to 255."""
    if ((values < 0) | (values > 255)).any():
        raise RoomError(f"{field} must be from 0 to 255")
    return values


def label(value: object) -> str:
    """A label as text with single spaces, empty for None."""
    if value is not None and not isinstance(value, str):
        raise RoomError(f"labels must be text, not {value!r}")
    return " ".join(str(value or "").split())


def labels_by_id(labels: Mapping[int, str]) -> dict[int, str]:
    """`labels` with whole numbers for keys and text for values."""
    try:
        # Through text, so that the keys of a JSON object work and a fraction does not.
        keyed = {int(str(key)): value for key, value in labels.items()}
    except (AttributeError, ValueError) as error:
        raise RoomError(f"labels must map whole instance ids to text: {error}") from error
    return {key: label(value) for key, value in keyed.items()}


def _within(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise RoomError(f"{count:,} {things} are over the limit of {limit:,}")
