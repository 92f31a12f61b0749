import re
from datetime import datetime

import numpy as np
import pytest

from motion_restore.records.report.plot import WHOLE, Plot, date_ticks, round_ticks


def places(path):
    return np.array(re.findall(r"[\d.]+", path.replace("h0", "")), float).reshape(-1, 2)


def test_a_value_is_drawn_level_with_its_label_and_a_gap_is_left_open():
    plot = Plot(576, (0, 4), round_ticks(0, 4, 4))
    plot.line("left", range(5), [0, 100, np.nan, 40, 60])
    plot.line("target", WHOLE, 80)
    drawn = plot.layout()
    xs, ys = ({text: at for at, text in ticks.items()} for ticks in (drawn.across, drawn.upward))
    (_, curve), (_, target) = drawn.paths
    wanted = ("0", "0"), ("1", "100"), ("3", "40"), ("4", "60")
    assert places(curve).tolist() == [[xs[x], ys[y]] for x, y in wanted]
    assert curve.count("M") == 2
    assert places(target).tolist() == [[xs["0"], ys["80"]], [xs["4"], ys["80"]]]


def test_a_long_motion_stays_small_and_keeps_its_peaks_and_gaps():
    times_s = np.arange(90_001) / 30
    values = 50 + 30 * np.sin(times_s)
    values[[12_345, 70_001, 40_000]] = 140, -20, np.nan
    plot = Plot(576, (0, 3000), {})
    plot.band("left", times_s, values - 5, values + 5)
    plot.line("left", times_s, values)
    band, line = (mark.points[:, 1] for mark in plot.marks)
    assert (np.nanmin(line), np.nanmax(line), np.isnan(line).sum()) == (-20, 140, 1)
    assert (np.nanmin(band), np.nanmax(band)) == (-25, 145)
    assert sum(len(path) for _, path in plot.layout().paths) < 40_000


@pytest.mark.parametrize("value", [np.nan, 0.0, 7.0])
def test_an_empty_or_level_line_has_a_scale(value):
    plot = Plot(576, (0, 1), {})
    plot.line("", [0, 1], value)
    assert len(plot.layout().upward) > 1


@pytest.mark.parametrize(
    ("last", "labels"),
    [
        ("2026-03-01T10:40", ["03-01 09:30", "03-01 10:00", "03-01 10:30"]),
        ("2026-03-05T09:00", [f"2026-03-0{day}" for day in (2, 3, 4, 5)]),
        ("2026-07-05T09:00", [f"2026-0{month}-01" for month in (4, 5, 6, 7)]),
        ("2030-03-05T09:00", [f"{year}-01-01" for year in range(2027, 2031)]),
    ],
)
def test_dates_are_round_and_at_their_times(last, labels):
    def seconds(text):
        return datetime.fromisoformat(f"{text}+00:00").timestamp()

    ticks = date_ticks(seconds("2026-03-01T09:10"), seconds(last))
    assert list(ticks.values()) == labels
    first = f"2026-{labels[0]}" if ":" in labels[0] else f"{labels[0]}T00:00"
    assert min(ticks) == seconds(first)
