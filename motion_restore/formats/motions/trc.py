"""TRC, the table of markers that OpenSim and Motion Analysis use. Its y is usually up."""

import csv
from itertools import islice
from pathlib import Path

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES
from motion_restore.body.motion import Motion
from motion_restore.errors import InputError
from motion_restore.formats.motions.text import Lines, numbered_lines, parse_numbers, require_frames
from motion_restore.formats.motions.timing import frame_rate_hz
from motion_restore.matching.capture import UP_AXES, Capture
from motion_restore.matching.placement import UNITS_M

_TRC_TO_WORLD = UP_AXES["y"]
_MAX_HEADER_LINES = 50


def read_trc(path: Path) -> Capture:
    """Return every marker. Empty cells are gaps."""
    lines = numbered_lines(path)
    header, names, delimiter = _read_header(lines)
    rate_hz, count = parse_numbers([header.get("datarate", ""), header.get("numframes", "")], 3)
    rows: list[FloatArray] = []
    for number, line in lines:
        cells = _cells(line, delimiter)
        if rows or "".join(cells).upper()[:1] != "X":  # the row of X1, Y1, Z1 and so on
            rows.append(_read_row(cells, 2 + 3 * len(names), number, delimiter))
    require_frames(len(rows), count)
    table = np.array(rows)
    positions = table[:, 2:].reshape(len(table), len(names), 3)
    positions[np.isnan(positions.sum(axis=2))] = np.nan
    times_s = _times_s(table[:, 0], table[:, 1], rate_hz)
    unit_m = UNITS_M.get(header.get("units", "").lower())
    return Capture(names, times_s, positions, _TRC_TO_WORLD, unit_m)


def write_trc(path: Path, motion: Motion) -> None:
    """Write the 20 joints in millimetres, with OpenSim's axes: x forward, y up, z right."""
    rate, count = f"{frame_rate_hz(motion.times_s):.6g}", len(motion)
    header = {
        "DataRate": rate,
        "CameraRate": rate,
        "NumFrames": count,
        "NumMarkers": JOINT_COUNT,
        "Units": "mm",
        "OrigDataRate": rate,
        "OrigDataStartFrame": 1,
        "OrigNumFrames": count,
    }
    positions_mm = (motion.positions_m @ _TRC_TO_WORLD * 1000).reshape(count, -1)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([["PathFileType", 4, "(X/Y/Z)", path.name], header, header.values()])
        writer.writerow(["Frame#", "Time", *(cell for n in JOINT_NAMES for cell in (n, "", ""))])
        writer.writerow(["", "", *(f"{a}{i + 1}" for i in range(JOINT_COUNT) for a in "XYZ")])
        writer.writerow([])
        for index, (time_s, row) in enumerate(zip(motion.times_s, positions_mm, strict=True)):
            cells = (f"{value:.3f}".replace("nan", "NaN") for value in row.tolist())
            writer.writerow([index + 1, f"{time_s:.6f}", *cells])


def _cells(line: str, delimiter: str) -> list[str]:
    cells = line.split() if delimiter == " " else next(csv.reader([line], delimiter=delimiter))
    return [cell.strip(" \xa0\x1a") for cell in cells]


def _read_header(lines: Lines) -> tuple[dict[str, str], tuple[str, ...], str]:
    """Return the header's fields in lower case, the markers' names and the delimiter."""
    earlier: list[str] = []
    for _, line in islice(lines, _MAX_HEADER_LINES):
        delimiter = next((mark for mark in "\t;," if mark in line), " ")
        cells = _cells(line, delimiter)
        if cells[0].lower().startswith("frame") and cells[2:] and len(earlier) >= 2:
            keys, values = (_cells(text, delimiter) for text in earlier[-2:])
            header = dict(zip(map(str.lower, keys), values, strict=False))
            return header, _marker_names(cells[2:], delimiter), delimiter
        earlier.append(line)
    raise InputError("It lacks TRC's row of Frame#, Time and markers. Export it again as UTF-8.")


def _marker_names(cells: list[str], delimiter: str) -> tuple[str, ...]:
    while cells and not cells[-1]:
        cells.pop()
    # Each name stands above its x. A marker without a name still has its three columns.
    spaced = delimiter != " " and not any(cells[1::3]) and not any(cells[2::3])
    names = cells[::3] if spaced else [cell for cell in cells if cell]
    if not names:
        raise InputError("It names no markers. Export it again with their labels.")
    return tuple(name or f"#{index + 1}" for index, name in enumerate(names))


def _read_row(cells: list[str], width: int, line: int, delimiter: str) -> FloatArray:
    # Exporters may leave out the empty cells at a row's end. Spaces would hide inner ones.
    short = len(cells) < width and (delimiter == " " or len(cells) < 2)
    if short or any(cells[width:]):
        raise InputError(
            f"Line {line} has {len(cells)} cells, but the markers need {width}. Export the file "
            "again, with tabs between the cells."
        )
    return parse_numbers((cells + [""] * width)[:width], line)


def _times_s(frames: FloatArray, times_s: FloatArray, rate_hz: float) -> FloatArray:
    """Return the Time column, or the frames' times where it is too coarse or not in seconds."""
    counted_s = (frames - frames[0]) / rate_hz if rate_hz > 0 else times_s - times_s[0]
    in_seconds = not times_s[-1] - times_s[0] > 100 * counted_s[-1] > 0
    for candidate in (times_s if in_seconds else counted_s, counted_s):
        if np.isfinite(candidate).all() and (np.diff(candidate) > 0).all():
            return candidate
    raise InputError("Neither Time nor Frame# rises from row to row. Sort the rows.")
