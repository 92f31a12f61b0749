"""The page of any long work: an upload, a calibration or a check."""

from starlette.responses import JSONResponse, Response

from motion_restore.app.jobs import Job
from motion_restore.app.page import Page, get, post
from motion_restore.app.station import plan_in
from motion_restore.view.words import RefusalError


def chosen(page: Page) -> Job:
    """Return the job that the path names."""
    if job := page.site.jobs.get(page.request.path_params["job"]):
        return job
    raise RefusalError("no_job")


def show(page: Page) -> Response:
    """Show a job. Its page asks for `state` until it has ended."""
    return page.show("progress", job=chosen(page))


def state(page: Page) -> Response:
    """Send how far a job has come, with its cameras' newest pictures."""
    job = chosen(page)
    running = job.running
    job.seen = not running
    paths = sorted(job.folder.glob("*.jpg")) if job.folder and running else []
    pictures = {path.stem: path.read_bytes() for path in paths}
    plan = plan_in(job.folder) if job.folder and job.state == "done" else None
    names = ("pictures", "state", "actions")
    parts = page.blocks("progress_parts.html", names, job=job, pictures=pictures, plan=plan)
    return JSONResponse({"parts": parts, "running": running})


def cancel(page: Page) -> Response:
    """End a job, or with `enough`, let a calibration make do with what it has seen."""
    job = chosen(page)
    job.interrupt() if page.text("enough") else job.stop()
    return page.go()


ROUTES = [
    get("/progress/{job}", show),
    get("/progress/{job}/state", state),
    post("/progress/{job}/cancel", cancel),
]
