"""A visit's report as the records stand now: under the right name, and with its corrections."""

from typing import Any

from motion_restore.records.clinic.database import Clinic
from motion_restore.records.clinic.patients import load_patient
from motion_restore.records.clinic.visits import Visit, visits_of
from motion_restore.records.session import About
from motion_restore.records.session_results import session_report
from motion_restore.view.words import RefusalError, Words


def visit_report(clinic: Clinic, visit: Visit, language: str) -> str:
    """Return the report's HTML. Its trend has this patient's earlier visits, and nobody else's."""
    if not (clinic.folder / visit.folder).exists():
        raise RefusalError("no_frames")
    with clinic.transaction() as sql:
        patient = load_patient(sql, visit.patient_id) if visit.patient_id else None
        own = visits_of(sql, patient.id) if patient else [visit]
    earlier = own[: [one.id for one in own].index(visit.id)]
    words = Words(language)
    notes = [visit.wording(one, words) for one in visit.corrections if one.kind != "patient"]
    return session_report(
        clinic.folder / visit.folder,
        About(f"{patient.name} (#{patient.id})" if patient else "", visit.notes, visit.recorded),
        language,
        earlier=[(_summary(one), _corrected(one)) for one in earlier],
        age=patient.age_on(visit.recorded) if patient else None,
        sex=patient.sex if patient else None,
        was_anothers=visit.was_anothers,
        corrected=_corrected(visit),
        notes=[words("visit.was_anothers"), *notes] if visit.was_anothers else notes,
    )


def _summary(visit: Visit) -> dict[str, Any]:
    """Return what a trend needs of a visit's `summary.json`, without opening its folder."""
    done = list(zip(visit.entries, visit.results, strict=True))
    sets = [entry for entry, result in done if not result.is_test]
    return {
        "recorded": visit.recorded,
        "sets": sets,
        "repetitions": [item for entry in sets for item in entry["repetitions"]],
        "ranges": {entry["measure"]: entry["range"] for entry in sets},
        "assessments": [entry for entry, result in done if result.is_test and result.ended],
    }


def _corrected(visit: Visit) -> dict[int, int]:
    sets = [result for result in visit.results if not result.is_test]
    tests = [result for result in visit.results if result.is_test and result.ended]
    return {i: one.corrected for i, one in enumerate(sets + tests) if one.corrected is not None}
