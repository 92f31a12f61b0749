"""What a reader must know before relying on the figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from motion_restore.analysis.assessments.gait import CURVES
from motion_restore.analysis.posture import POSTURE_NAMES
from motion_restore.body.joints import SIDES
from motion_restore.records.report import history
from motion_restore.records.report.history import Exercised, Outcome, Summary, Tested
from motion_restore.records.report.phrases import Phrases, number
from motion_restore.records.results import is_body_warning
from motion_restore.view.coaching import sentence

_OFTEN = 0.1
_DOUBTS = ("camera_moved", "height_assumed", "self_calibrated")
_RESTATED = ("Lengths are assumed",)  # how the warnings begin that `capture` stands for
_IN_THE_NATURE = ("straight_limb", "overhead", "absent")


def cautions(summary: Summary, outcomes: Sequence[Outcome], say: Phrases) -> list[str]:
    """Return what went less than well in this recording, with what to change."""
    capture = summary.get("capture") or {}
    found = [
        say("report.new_person", time=number(time_s, "s"))
        for time_s in summary.get("new_person_s", [])
    ]
    found += [say(f"report.{key}") for key in _DOUBTS if capture.get(key)]
    found += [sentence(say, "notice", item) for item in summary.get("notices", [])]
    found += [
        f"{say.title(outcome)}: {say('test_note.poor_view')}"
        for outcome in outcomes
        if isinstance(outcome, Tested) and "poor_view" in outcome.result.get("notes", ())
    ]
    found += _withheld(summary, outcomes, say)
    found += [
        say("report.as_warned", text=text) if (own := say.translated(text)) == text else own
        for text in summary.get("source_warnings", [])
        if not is_body_warning(text) and not (capture and text.startswith(_RESTATED))
    ]
    return list(dict.fromkeys(found))


def needs_care(summary: Summary) -> bool:
    """Whether the report has a caution or an invalid test. `warnings` also has idle joints."""
    invalid = any(not result["valid"] for result in summary.get("assessments", ()))
    return invalid or bool(cautions(summary, history.outcomes(summary), Phrases("en")))


def recording_facts(summary: Summary, say: Phrases) -> Iterator[str]:
    """Yield how the recording was made, and how well the person was tracked."""
    if recording := summary.get("recording"):
        yield say(
            "report.tracked",
            duration=number(recording["duration_s"], "s"),
            rate=number(recording["rate_hz"]),
            share=summary["tracked_fraction"],
        )
        longest = number(recording["longest_gap_s"], "s")
        key = "report.gaps" if recording["gaps"] else "report.no_gaps"
        yield say(key, count=recording["gaps"], longest=longest)
        if not recording["uncertainty_stated"]:
            yield say("report.no_uncertainty")
    capture = summary.get("capture") or {}
    if cameras := capture.get("cameras"):
        yield say("report.one_camera" if cameras == 1 else "report.cameras", count=cameras)
    if capture.get("mirrored") is not None:
        yield say("report.mirrored" if capture["mirrored"] else "report.not_mirrored")
    if absent := summary.get("absent"):
        yield say("report.absent", parts=", ".join(say.name("part", part) for part in absent))


def _withheld(summary: Summary, outcomes: Sequence[Outcome], say: Phrases) -> Iterator[str]:
    """Yield, reason by reason, the angles of interest that were often withheld."""
    wanted, by_reason = _of_interest(outcomes), defaultdict(list)
    for name, item in summary.get("withheld", {}).items():
        reason = item["reason"]
        # The coach's notices already say which exercised joints were out of view.
        told = reason == "unseen" and (not outcomes or summary.get("notices"))
        if name in wanted and item["share"] >= _OFTEN and reason not in _IN_THE_NATURE and not told:
            by_reason[reason].append(f"{say.column(name)} {item['share']:.0%}")
    for reason, names in by_reason.items():
        yield say("report.withheld", names=", ".join(names), why=say(f"withheld.{reason}"))


def _of_interest(outcomes: Sequence[Outcome]) -> set[str]:
    """Return the columns that the report would show. With nothing named, that is all."""
    wanted: set[str] = set() if outcomes else set(POSTURE_NAMES)
    for outcome in outcomes:
        sides: Sequence[str] = SIDES
        if isinstance(outcome, Exercised):
            measures, side = [outcome.first["measure"]], outcome.definition.get("side")
            sides = [side] if side in SIDES else SIDES
        else:
            measures = list(
                CURVES if outcome.name == "gait" else outcome.result.get("ranges") or ()
            )
            wanted.update(outcome.result.get("missed", ()))
        wanted.update(measures, (f"{side}_{measure}" for side in sides for measure in measures))
    return wanted
