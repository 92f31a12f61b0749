"""Tables of numbers in CSV, as we write them and as spreadsheets save them again."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.errors import InputError
from motion_restore.formats.files import MAX_VALUE, cell_value, text_lines

_DELIMITERS = ",;\t|"
_BLOCK_ROWS = 1000
_MAX_TITLE_LINES = 50
_SECONDS = {"s", "sec", "second", "seconds", ""}  # in a row of units under the header


def write_table(path: Path, columns: Sequence[str], rows: FloatArray) -> None:
    """Write a header and rows [n, columns]. NaN becomes an empty cell."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(columns) + "\n")
        starts = range(0, len(rows), _BLOCK_ROWS)
        file.writelines(format_rows(rows[start : start + _BLOCK_ROWS]) for start in starts)


def format_rows(rows: FloatArray) -> str:
    """Return the lines of a table, to six decimals. JSON's encoder is the quickest at numbers."""
    nested = msgspec.json.encode(np.round(rows, 6).tolist()).decode()
    return nested[2:-2].replace("null", "").replace("],[", "\n") + "\n" * (len(rows) > 0)


def read_table(
    path: Path, key: str, choose: Callable[[list[str]], list[str]]
) -> tuple[list[str], FloatArray]:
    """Return the column names and rows of the table whose header has the column `key`.

    `choose` gets the header's names, in lower case with underscores, and returns the ones to
    read. The key column comes first in the result, and must rise from row to row.
    """
    file = text_lines(path)
    header_line, delimiter, header = _find_header(file, path, key)
    columns = [key, *choose(header)]
    counts = Counter(header)
    if repeated := [name for name in columns if counts[name] > 1]:
        raise InputError(f"{path} has the column {repeated[0]} twice. Delete one of them.")
    rows = _rows(_lines(file, delimiter, header_line, path), header, columns)
    return columns, np.fromiter(rows, dtype=np.dtype((np.float64, (len(columns),))))


def _name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def _find_header(file: Iterator[str], path: Path, key: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(file, _MAX_TITLE_LINES), start=1):
        for delimiter in _DELIMITERS:
            names = [_name(cell) for cell in line.split(delimiter)]
            if key in names and len(names) > 1:
                return number, delimiter, names
    raise InputError(
        f"{path} has no header row with the column {key}. Add one, and save the file as CSV in "
        "UTF-8, with commas, semicolons or tabs between the cells."
    )


def _lines(
    file: Iterator[str], delimiter: str, header_line: int, path: Path
) -> Iterator[tuple[str, list[str]]]:
    """Yield each row that is not blank, with its place for messages."""
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if "".join(cells).strip(" \t\xa0\x1a"):
                yield f"{path}, line {header_line + reader.line_num}", cells
    except csv.Error as error:
        line = header_line + reader.line_num
        raise InputError(f"{path}, line {line}: {error}. Save the file again as CSV.") from error


def _rows(
    lines: Iterator[tuple[str, list[str]]], header: list[str], columns: list[str]
) -> Iterator[list[float]]:
    index_of = {name: index for index, name in enumerate(header)}
    indices = [index_of[name] for name in columns]
    previous, needed = -math.inf, max(indices) + 1
    for place, cells in lines:
        if len(cells) < needed or "".join(cells[len(header) :]).strip():
            raise InputError(
                f"{place} has {len(cells)} cells, but the header has {len(header)}. Complete or "
                "delete the row. Decimal commas need semicolons between the cells."
            )
        if previous == -math.inf and _are_units([cells[index] for index in indices]):
            continue
        row = _plain_numbers(cells, indices) or [
            _number(cells[index], place, header[index]) for index in indices
        ]
        if not row[0] > previous:
            raise InputError(
                f"{place}: {columns[0]} is {cells[indices[0]]!r}, but it must rise from row to "
                "row. Sort the rows, keep enough decimals, and delete repeated or unrelated ones."
            )
        previous = row[0]
        yield row


def _are_units(cells: list[str]) -> bool:
    return _name(cells[0]) in _SECONDS and not any(math.isfinite(cell_value(c)) for c in cells)


def _plain_numbers(cells: list[str], indices: list[int]) -> list[float] | None:
    """Return a row that begins with a number and needs none of `cell_value`'s care, or None."""
    try:
        row = [float(cell) if (cell := cells[index]) else math.nan for index in indices]
    except ValueError:
        return None
    return row if min(row) >= -MAX_VALUE and max(row) <= MAX_VALUE else None


def _number(cell: str, place: str, column: str) -> float:
    if math.isinf(value := cell_value(cell)):
        raise InputError(
            f"{place}: {column} is {cell[:40]!r}. Give a plain number, or leave the cell empty."
        )
    return value
