"""`report.html`: one printable file, with no script and nothing to fetch."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from motion_restore.analysis.assessments.figures import figures
from motion_restore.analysis.assessments.norms import SOURCES, Norm, norms_for
from motion_restore.analysis.exercise import GOAL_REACHED_M
from motion_restore.analysis.posture import AXIAL_MEASURES, POSTURE_NAMES, Posture, as_readable
from motion_restore.analysis.ranges import neutral_zero
from motion_restore.body.joints import SIDES
from motion_restore.records.report import charts, phrases
from motion_restore.records.report.cautions import cautions, recording_facts
from motion_restore.records.report.history import (
    Exercised,
    History,
    Outcome,
    Set,
    Summary,
    Tested,
    outcomes,
    when,
)
from motion_restore.records.report.phrases import Phrases
from motion_restore.records.report.plot import Plot
from motion_restore.view.coaching import explain

_LISTED_VISITS = 30
_HEADER_CHARACTERS = 60


class Trend(NamedTuple):
    """One figure of an exercise or a test at each visit, ending with this one."""

    visits: list[Outcome]
    key: str
    unit: str

    @property
    def sides(self) -> list[str | None]:
        """The sides that ever had the figure."""
        found = {f.side for visit in self.visits for f in visit.figures if f.key == self.key}
        return [side for side in (*SIDES, None) if side in found] or [None]


def render_report(
    summary: Summary,
    postures: Sequence[Posture] = (),
    earlier: Iterable[Summary] = (),
    language: str = "en",
    remarks: Sequence[str] = (),
) -> str:
    """Return the page of a visit, given its `summary.json`.

    `postures` give the exercises' curves. `earlier` are the person's other summaries, from the
    first written to the last, and `remarks` are further notes to print.
    """
    say, history, done = Phrases(language), History(summary, earlier), outcomes(summary)
    tests = [outcome for outcome in done if isinstance(outcome, Tested)]
    exercises = [outcome for outcome in done if isinstance(outcome, Exercised)]
    norms = {test: _norms(summary, test) for test in tests if test.result["valid"]}
    cited = [norm.source for found in norms.values() for norm in found]
    cited += ["aaos" for test in tests if test.result.get("ranges")]
    return template().render(
        summary=summary,
        say=say,
        history=history,
        tests=tests,
        exercises=exercises,
        norms=norms,
        sources={key: SOURCES[key] for key in cited},
        remarks=[text for text in (summary["notes"], *remarks) if text],
        cautions=cautions(summary, done, say),
        facts=list(recording_facts(summary, say)),
        trends=_trends(done, history),
        set_chart=lambda each: _set_chart(each, postures),
    )


def _norms(summary: Summary, test: Tested) -> list[Norm]:
    age, sex = (summary.get(key) or test.result.get(key) for key in ("age", "sex"))
    return norms_for(test.name, age, sex)


def _trends(done: Sequence[Outcome], history: History) -> list[Trend]:
    """Return a trend for each figure of what was done today and also before."""
    trends = []
    for subject in dict.fromkeys(outcome.subject for outcome in done):
        today = [outcome for outcome in done if outcome.subject == subject]
        if before := history.before(today[0]):
            visits = [*before, *today]
            shown = today if any(outcome.figures for outcome in today) else visits
            units = {figure.key: figure.unit for visit in shown for figure in visit.figures}
            units = {key: unit for key, unit in units.items() if not key.startswith("lowest.")}
            if isinstance(today[0], Exercised):
                units = {"report.mean_peak": today[0].first["unit"]}
            trends += [Trend(visits, key, unit) for key, unit in units.items()]
    return trends


def _set_chart(done: Set, postures: Sequence[Posture]) -> Plot | None:
    during = [p for p in postures if done.entry["start_s"] - 1e-6 <= p.time_s <= done.end_s + 1e-6]
    if not during:
        return None
    values = as_readable([posture.values for posture in during])
    half_widths = as_readable([posture.half_widths for posture in during])
    measure, asked = done.entry["measure"], (done.entry.get("definition") or {}).get("side")
    curves: dict[str | None, charts.Curve] = {}
    for side in [asked] if asked in SIDES else SIDES:
        column = POSTURE_NAMES.index(measure if measure in AXIAL_MEASURES else f"{side}_{measure}")
        curve = values[:, column]
        if measure in AXIAL_MEASURES and not measure.endswith("flexion"):
            curve = np.maximum(curve if side == "left" else -curve, 0.0)  # each side's own bend
        curves[side] = curve, half_widths[:, column]
    if measure in AXIAL_MEASURES and measure.endswith("flexion"):
        curves = {None: next(iter(curves.values()))}
    return charts.curve_chart(done, np.array([posture.time_s for posture in during]), curves)


def _tested_rows(ranges: Mapping[str, Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    return {name: row for name, row in ranges.items() if any(map(row.get, (*SIDES, "trunk")))}


def _css_string(text: str) -> str:
    """Return text as a CSS string, with nothing in it that CSS or HTML would act on."""
    short = text if len(text) <= _HEADER_CHARACTERS else text[:_HEADER_CHARACTERS] + "…"
    return '"' + "".join(c if c.isalnum() else f"\\{ord(c):06x} " for c in short) + '"'


@cache
def template() -> jinja2.Template:
    """Return the page's template, with every part of it compiled."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": phrases.number,
        "margin": phrases.margin,
        "day": phrases.day,
        "minute": phrases.minute,
        "when": when,
        "css_string": _css_string,
        "tested_rows": _tested_rows,
    }
    environment.globals |= {
        "SIDES": SIDES,
        "GOAL_REACHED_M": GOAL_REACHED_M,
        "LISTED_VISITS": _LISTED_VISITS,
        "charts": charts,
        "explain": explain,
        "figures": figures,
        "neutral_zero": neutral_zero,
    }
    for name in environment.list_templates(["jinja"]):
        environment.get_template(name)
    return environment.get_template("report.html.jinja")
