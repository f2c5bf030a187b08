"""CSV files as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.text import naming, plain, read_text, whole_number
from gnl3d_ros.scene.geometry import Floats

_SEPARATORS = ",;\t|"
_TITLE_LINES = 100
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Row:
    """One row of a table. `row["size_x"]` is the cell under `size_x` or `Size X`."""

    line: int
    """Where the row starts in the file, counted from 1."""
    cells: Mapping[str, str]
    """Text without outer spaces, by lower-case column name with underscores between words."""

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str, default: str = "") -> str:
        """The cell under a column that the table may lack."""
        return self.cells.get(column, default)

    def whole_number(self, column: str) -> int:
        """The id under `column`."""
        try:
            return whole_number(self[column])
        except RoomError as error:
            raise RoomError(f"line {self.line}: {error}") from None


def read_table(path: Path | str, required: Sequence[str]) -> list[Row]:
    """The rows under the first line that names every `required` column.

    That line also shows the separator. Titles above it, empty rows and repeats of it are skipped.
    """
    with naming(Path(path)):
        text = unicodedata.normalize("NFC", read_text(Path(path)))
        lines = io.StringIO(text, newline=None).readlines()
        start, separator, columns = _find_header(lines, required)
        return list(_rows(lines, start, separator, columns))


def read_numbers(rows: Sequence[Row], columns: Sequence[str]) -> Floats:
    """The cells under `columns` as numbers (rows, columns), with NaN for an empty cell."""
    texts = [row.get(column) or "nan" for row in rows for column in columns]

    def cell(index: int) -> str:
        row, column = divmod(index, len(columns))
        return f"{texts[index]!r} under {columns[column]} on line {rows[row].line}"

    commas = [index for index, text in enumerate(texts) if "," in text]
    if commas and (point := next((i for i, t in enumerate(texts) if "." in t), None)) is not None:
        raise RoomError(
            f"{cell(commas[0])} has a comma and {cell(point)} has a point: use one decimal mark "
            "and no thousands separator"
        )
    if commas and all(_GROUPED.fullmatch(texts[index]) for index in commas):
        raise RoomError(f"{cell(commas[0])} may be thousands or a decimal: use a decimal point")
    values = []
    for index, text in enumerate(texts):
        try:
            values.append(float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")))
        except ValueError:
            raise RoomError(f"{cell(index)} is not a number") from None
    return np.array(values).reshape(len(rows), len(columns))


def _columns(cells: Sequence[str], required: Sequence[str]) -> list[str]:
    spellings = {plain(name): name for name in required}
    names = ["_".join(re.findall(r"[^\W_]+", cell.lower().removesuffix("(m)"))) for cell in cells]
    return [spellings.get(plain(name), name) for name in names]


def _find_header(lines: Sequence[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's index among `lines`, its separator and its columns."""
    fewest, closest = list(required), ""
    for index, line in enumerate(lines[:_TITLE_LINES]):
        for separator in _SEPARATORS:
            columns = _columns([cell.strip() for cell in line.split(separator)], required)
            missing = [name for name in required if name not in columns]
            if not missing:
                _, cells = next(_records([line], index, separator))
                return index, separator, _columns(cells, required)
            if len(missing) < len(fewest):
                fewest, closest = missing, f" on line {index + 1}"
    raise RoomError(
        f"the header{closest} lacks the columns {', '.join(fewest)}; it needs {','.join(required)}"
    )


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's line number and cells, where `start` lines come before `lines`."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise RoomError(f"line {line} has a quote that is not closed or doubled: {error}") from None


def _rows(lines: Sequence[str], start: int, separator: str, columns: list[str]) -> Iterator[Row]:
    if twice := [name for name in columns if name and columns.count(name) > 1]:
        raise RoomError(f"line {start + 1} has two columns named {twice[0]}")
    width = max(index for index, name in enumerate(columns) if name) + 1
    records = _records(lines[start:], start, separator)
    _, header = next(records)
    for line, cells in records:
        is_comment = cells and cells[0].startswith("#") and not any(cells[1:])
        if not any(cells) or cells == header or is_comment:
            continue
        if any(cells[len(columns) :]):
            raise RoomError(
                f"line {line} has {len(cells)} cells under {len(columns)} columns: put quotes "
                f"around any cell that holds {separator!r}"
            )
        cells += [""] * (width - len(cells))
        yield Row(line, dict(zip(columns, cells, strict=False)))
