"""A patient's programme: one form, whose every button also saves what has been typed."""

from dataclasses import replace

from starlette.responses import Response

from motion_restore.analysis.exercise import EXERCISE_SIDES, Exercise
from motion_restore.analysis.measures import AXIAL_MEASURES
from motion_restore.analysis.ranges import RANGE_LABELS
from motion_restore.app import activities
from motion_restore.app.page import Page, get, post
from motion_restore.app.pages.patients import chosen
from motion_restore.app.pages.room import begin_visit
from motion_restore.body.joints import SIDES
from motion_restore.errors import InputError
from motion_restore.formats.exercise_fields import NearStartError, OutOfRangeError
from motion_restore.records.clinic.patients import Order, Patient, save_patient
from motion_restore.records.clinic.visits import visits_of
from motion_restore.view.quantities import factor, symbol
from motion_restore.view.words import RefusalError


def show(page: Page) -> Response:
    """Show the programme beside the catalogue."""
    patient = chosen(page)
    lines = [
        {
            "order": order,
            "exercise": None if "test" in order else activities.activity_of(order),
            "options": activities.options_of(order["test"]) if "test" in order else [],
        }
        for order in patient.programme
    ]
    return page.show(
        "programme",
        patient=patient,
        lines=lines,
        reusable=bool(_last_programme(page, patient)),
        sides=EXERCISE_SIDES,
        joints=RANGE_LABELS,
        axial=AXIAL_MEASURES,
        factor=factor,
    )


def change(page: Page) -> Response:
    """Save the lines as typed, after `add`, `remove`, `up` or `reuse`, and maybe `begin`."""
    patient = chosen(page)
    if page.texts("line") != list(map(activities.name_of, patient.programme)):
        raise RefusalError("changed_elsewhere")
    removed = page.whole("remove")
    lines = enumerate(patient.programme)
    programme = [_as_typed(page, index, order) for index, order in lines if index != removed]
    if name := page.text("add"):
        programme.append(_new_line(name, patient))
    elif 0 < (index := page.whole("up") or 0) < len(programme):
        programme.insert(index - 1, programme.pop(index))
    elif page.text("reuse"):
        programme = _last_programme(page, patient)
    patient = replace(patient, programme=programme)
    with page.site.clinic.transaction() as sql:
        save_patient(sql, patient)
    if page.text("begin"):
        return begin_visit(page, patient)
    return page.go(f"/patients/{patient.id}" + ("" if page.text("done") else "/programme"))


def _last_programme(page: Page, patient: Patient) -> list[Order]:
    with page.site.clinic.transaction() as sql:
        earlier = [visit.programme for visit in visits_of(sql, patient.id) if visit.programme]
    return earlier[-1] if earlier else []


def _new_line(name: str, patient: Patient) -> Order:
    """Return a line as it ships, on the affected side where it leaves the side open."""
    order = activities.order_for(name)
    activity = activities.activity_of(order)
    if isinstance(activity, Exercise) and activity.side == "either":
        return order | ({"side": patient.affected_side} if patient.affected_side in SIDES else {})
    return order


def _as_typed(page: Page, index: int, before: Order) -> Order:
    name = activities.name_of(before)
    try:
        typed = {
            "side": page.text(f"side{index}") or None,
            "joints": page.texts(f"joints{index}") or None,
            "repetitions": page.whole(f"repetitions{index}"),
            "sets": page.whole(f"sets{index}"),
            "rest_s": page.number(f"rest{index}"),
            **_target(page, index, activities.activity_of(activities.order_for(name))),
        }
        order = activities.order_for(name) | {k: v for k, v in typed.items() if v is not None}
        activities.activity_of(order)
    except InputError as error:
        title = page.words.name("exercise", name)
        raise RefusalError("line", name=title, reason=_reason(page, index, error)) from error
    return order


def _reason(page: Page, index: int, error: InputError) -> str:
    """Word a refused value by its label here, and not by its key in an exercise's file."""
    if isinstance(error, NearStartError):
        return page.words("refusal.near_start")
    if not isinstance(error, OutOfRangeError):
        return page.reason(error)
    field, _, suffix = error.key.partition("_")
    unit = suffix if field == "target" else None
    least, most = factor(unit) * error.lowest, factor(unit) * error.highest
    if unit and least <= (page.number(f"target{index}") or 0.0) <= most:
        field = "limit"  # which a file has under the target's key
    label = page.words(f"programme.{field}", unit=symbol(unit).strip())
    return page.words("refusal.range", label=label, least=least, most=most)


def _target(page: Page, index: int, shipped: object) -> Order:
    """Return the target, unless it is as it ships: then a goal such as a stair still sets it."""
    if not isinstance(shipped, Exercise):
        return {}
    typed = (page.number(f"{end}{index}") for end in ("target", "limit"))
    target, limit = (x if x is None else round(x / factor(shipped.unit), 6) for x in typed)
    if target is None or (target, limit) == (shipped.target, shipped.limit):
        return {}
    if limit is not None and shipped.progress(limit) <= shipped.progress(target):
        raise RefusalError("limit")
    return {f"target_{shipped.unit}": target if limit is None else sorted([target, limit])}


ROUTES = [get("/patients/{id:int}/programme", show), post("/patients/{id:int}/programme", change)]
