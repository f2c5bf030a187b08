"""Checked arrays from what a caller gives. Each failure names the field."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene.geometry import Floats, Ints

NO_OBJECT = -1
MAX_COORDINATE = 1e8  # metres: wide enough for UTM and earth-centred frames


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
    array = numbers(field, values, shape).astype(np.float64)
    if not (np.abs(array) <= MAX_COORDINATE).all():
        raise RoomError(f"{field} must be finite and within {MAX_COORDINATE:g}")
    return array


def instance_ids(field: str, values: NDArray) -> Ints:
    """Ids as int64, with `NO_OBJECT` for negatives, NaN and an unsigned type's largest value."""
    if values.dtype.kind == "f":
        exact = 2.0 ** (np.finfo(values.dtype).nmant + 1)
        values = np.where(np.isfinite(values), values, NO_OBJECT).clip(min=NO_OBJECT)
        if (values != np.floor(values)).any():
            raise RoomError(f"{field} holds fractions, so it cannot be a list of ids")
        if (values > exact).any():
            raise RoomError(f"{field} holds ids over {exact:.0f}, which {values.dtype} rounds")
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
