"""The fixed-size point records that PLY and PCD files share."""

import os
import warnings
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError

_HEADER_LINES = 4096
_LINE_BYTES = 65536


def header_lines(file: BinaryIO) -> Iterator[list[str]]:
    """The words of each line that is not empty. The caller stops at the header's last line."""
    for _ in range(_HEADER_LINES):
        if not (line := file.readline(_LINE_BYTES)):
            break
        if words := line.decode("utf-8-sig", errors="replace").split():
            yield words
    raise RoomError("the header has no end: the file is empty, cut short or of another format")


def count_from(text: str, what: str) -> int:
    """A count in a header."""
    if not text.isdecimal():
        raise RoomError(f"the header gives {text!r} for {what}, which is not a count")
    return int(text)


def field_names(names: Sequence[str]) -> list[str]:
    """`names`, with the padding fields, which PCL calls `_`, numbered apart."""
    numbered = [f"_{index}" if name in ("", "_") else name for index, name in enumerate(names)]
    if len(set(numbered)) < len(numbered):
        twice = next(name for name in numbered if numbered.count(name) > 1)
        raise RoomError(f"two fields are named {twice!r}")
    return numbered


def bytes_left(file: BinaryIO) -> int:
    """How much of the file is still to be read."""
    return os.fstat(file.fileno()).st_size - file.tell()


def read_binary(file: BinaryIO, record: np.dtype, count: int) -> NDArray:
    """`count` packed records."""
    if bytes_left(file) < count * record.itemsize:
        raise _cut_short(count)
    return np.frombuffer(file.read(count * record.itemsize), record, count)


def read_ascii(file: BinaryIO, record: np.dtype, count: int) -> NDArray:
    """`count` records, one a line."""
    if not count:
        return np.empty(0, record)
    # No value takes more than 8 bytes in a record, nor fewer than 2 as text.
    if bytes_left(file) + 1 < count * record.itemsize / 4:
        raise _cut_short(count)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about empty lines
            warnings.simplefilter("error", DeprecationWarning)  # NumPy 1 would read id 2.5 as 2
            points = np.loadtxt(file, record, max_rows=count, ndmin=1)
    except ValueError as error:
        cause = str(error).partition("; use `usecols`")[0]
        raise RoomError(f"the points do not match the header: {cause}") from None
    if len(points) < count:
        raise _cut_short(count)
    return points


def _cut_short(count: int) -> RoomError:
    return RoomError(f"the file is cut short: its header promises {count:,} points")
