"""Videos or motion files, turned into a patient's visits by `process`, `analyze` and `assess`."""

import json
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from starlette.responses import Response

from motion_restore.app import activities
from motion_restore.app.jobs import Job, command
from motion_restore.app.page import Page, as_chosen, get, post
from motion_restore.app.pages.patients import chosen
from motion_restore.app.station import CALIBRATION
from motion_restore.errors import InputError
from motion_restore.formats.provenance_csv import PROVENANCE
from motion_restore.records.clinic.database import Clinic, timestamp
from motion_restore.records.clinic.intake import UPLOADS
from motion_restore.records.clinic.patients import Order, Patient
from motion_restore.records.clinic.visits import add_visit, refresh_visit
from motion_restore.records.folders import stored_summary
from motion_restore.records.report.cautions import needs_care
from motion_restore.records.session import JOINTS
from motion_restore.view.words import RefusalError

_MOTIONS = (".csv", ".bvh", ".trc", ".c3d")


@dataclass(frozen=True)
class _Upload:
    """Each take is one visit: a motion file, a video, or the videos of a calibrated rig."""

    clinic: Clinic
    patient: Patient
    scratch: Path
    takes: list[list[Path]]
    order: Order | None
    recorded: str
    tracking_flags: list[str]
    reading_flags: list[str]

    def work(self, job: Job) -> None:
        """Make the visits. A take that fails does not hold up the rest, and no video is kept."""
        failures = []
        try:
            for take in self.takes:
                job.subject = ", ".join(path.name for path in take)
                try:
                    with as_chosen(self.scratch):
                        self._take_in(job, take)
                except InputError as error:
                    reason = str(error)
                    failures += [reason] if job.subject in reason else [f"{job.subject}:", reason]
        finally:
            shutil.rmtree(self.scratch)
        if failures:
            raise InputError("\n".join(failures))

    def _take_in(self, job: Job, take: list[Path]) -> None:
        job.lines.clear()
        motion, out = take[0], take[0].parent / "results"
        if motion.suffix.lower() not in _MOTIONS:
            motion = take[0].parent / "tracked" / JOINTS
            job.run(command("process", *take, *self.tracking_flags, "--out", motion.parent))
        flags = [*self.reading_flags, f"--date={self.recorded}", f"--out={out}"]
        name, *options = self._measuring()
        job.run(command(name, motion, *options, *flags))
        folder = self.clinic.new_folder(UPLOADS)
        with self.clinic.transaction() as sql:
            visit_id = add_visit(sql, self.patient.id, self.clinic.relative(folder), self.recorded)
            refresh_visit(sql, visit_id, out.rename(folder))
        job.made.append((job.subject, visit_id, needs_care(stored_summary(folder))))

    def _measuring(self) -> list[str]:
        if self.order is None:
            return ["analyze"]
        if "test" in self.order:
            known = {"age": self.patient.age_on(self.recorded), "sex": self.patient.sex}
            known["side"] = self.order.get("side")
            flags = [f"--{name}={value}" for name, value in known.items() if value is not None]
            flags += ["--joints", *self.order["joints"]] if "joints" in self.order else []
            return ["assess", f"--test={self.order['test']}", *flags]
        if len(self.order) == 1:
            return ["analyze", f"--exercise={self.order['exercise']}"]
        prescribed = self.scratch / f"{self.order['exercise']}.yaml"
        prescribed.write_text(json.dumps(self.order | {"sets": 1}), "utf-8")
        return ["analyze", f"--exercise={prescribed}"]


def show(page: Page) -> Response:
    """Show the form."""
    has_rig = (page.site.station.rig / CALIBRATION).exists()
    return page.show("upload", patient=chosen(page), has_rig=has_rig, now=timestamp()[:16])


def upload(page: Page) -> Response:
    """Keep the files, and begin to work on them."""
    patient, clinic, recorded = chosen(page), page.site.clinic, _recorded(page)
    order, together = _order(page, patient), bool(page.text("together"))
    slow_motion = page.number("slow_motion")
    suffixes = [Path(file.filename or "").suffix.lower() for file in page.files("files")]
    if not suffixes:
        raise RefusalError("no_file")
    filmed = any(suffix not in _MOTIONS for suffix in suffixes)
    if filmed and not together and patient.height_m is None:
        raise RefusalError("needs_height")
    kept = page.site.station.rig / CALIBRATION
    if together and not (page.files("calibration") or kept.exists()):
        raise RefusalError("needs_rig")
    scratch = clinic.new_scratch()
    try:
        paths = _with_provenance_beside(page.save_files("files", scratch))
        maps = page.save_files("map", scratch)
        rigs = page.save_files("calibration", scratch) or ([kept] if together else [])
    except OSError:
        shutil.rmtree(scratch)
        raise
    tracking = [f"--calibration={path}" for path in rigs]
    tracking += [f"--height={patient.height_m}"] if patient.height_m else []
    absent = ["--absent", *patient.absent] if patient.absent else []
    tracking += [*absent, *page.site.station.flags_named("models")]
    tracking += ["--mirrored"] if page.text("mirrored") else []
    tracking += [] if slow_motion is None else [f"--slow-motion={slow_motion:g}"]
    takes = [paths] if together and filmed else [[path] for path in paths]
    reading = [*absent, *(f"--map={path}" for path in maps)]
    plan = _Upload(clinic, patient, scratch, takes, order, recorded, tracking, reading)
    return page.follow(Job("upload", plan.work, f"/patients/{patient.id}"))


def _with_provenance_beside(paths: list[Path]) -> list[Path]:
    """Return the files that are visits. A result's uncertainty goes with its joints."""
    names = [path.name for path in paths]
    if names.count(PROVENANCE) == names.count(JOINTS) == 1:
        folder = paths[names.index(JOINTS)].parent
        paths.pop(names.index(PROVENANCE)).rename(folder / PROVENANCE)
    return paths


def _order(page: Page, patient: Patient) -> Order | None:
    """Return what the recording shows, as the patient's programme has it if it does."""
    if not (name := page.text("activity")):
        return None
    prescribed = (order for order in patient.programme if activities.name_of(order) == name)
    order = next(prescribed, activities.order_for(name))
    activities.activity_of(order)
    return order


def _recorded(page: Page) -> str:
    try:
        return timestamp(datetime.fromisoformat(page.text("recorded") or timestamp()))
    except (ValueError, OverflowError) as error:
        raise RefusalError("date", text=page.text("recorded")) from error


ROUTES = [get("/patients/{id:int}/upload", show), post("/patients/{id:int}/upload", upload)]
