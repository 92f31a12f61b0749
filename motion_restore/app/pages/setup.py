"""Choosing the cameras, calibrating them, checking them, and keeping the rig."""

import tempfile
from pathlib import Path

import cv2
from starlette.responses import JSONResponse, Response

from motion_restore.app.jobs import Job, command
from motion_restore.app.page import Page, attachment, get, post
from motion_restore.app.pages.progress import chosen
from motion_restore.app.station import plan_in
from motion_restore.calibrate.board import Board
from motion_restore.sources.attached import list_devices, stable_path
from motion_restore.view.words import RefusalError


def show(page: Page) -> Response:
    """Show the cameras in use, and those to choose from."""
    station = page.site.station
    kept = any(str(station.rig) in flag for flag in station.calibration)
    plan, square_mm = plan_in(station.rig) if kept else None, 1000 * Board().square_m
    return page.show("setup", offered=_offered(page), plan=plan, square_mm=square_mm)


def state(page: Page) -> Response:
    """Send the pictures of the cameras in use, or why there are none."""
    page.site.live.want_previews()
    parts = page.blocks("setup.html", ("previews", "trouble"))
    return JSONResponse({"parts": parts, "running": page.site.station.running})


def still(page: Page) -> Response:
    """Send a picture from one of the offered cameras, by which to tell which it is."""
    if (source := page.text("source")) not in _offered(page) or _is_busy(page):
        raise RefusalError("busy")
    return Response(page.site.station.still(source), media_type="image/jpeg")


def screen_code(page: Page) -> Response:
    """Send the link of the patient's screen as a QR code, which spares typing its key."""
    if not page.site.screen_link:
        raise RefusalError("no_page")
    modules = cv2.QRCodeEncoder.create().encode(page.site.screen_link)
    return Response(cv2.imencode(".png", modules)[1].tobytes(), media_type="image/png")


def board(page: Page) -> Response:
    """Send the board to print."""
    from motion_restore.view.rig_board import draw_board  # matplotlib is slow to import

    with tempfile.TemporaryDirectory() as folder:
        draw_board(Path(folder, "board.pdf"), Board())
        content = Path(folder, "board.pdf").read_bytes()
    return Response(content, media_type="application/pdf", headers=attachment("board.pdf"))


def choose(page: Page) -> Response:
    """Use one camera at once, or calibrate several."""
    sources = [source for source in _offered(page) if source in page.texts("source")]
    if not sources:
        raise RefusalError("no_camera_chosen")
    flags = _calibration_flags(page) if len(sources) > 1 else []
    _free_cameras(page)
    station = page.site.station
    if len(sources) == 1:
        station.keep_rig(sources, None)
        station.start()
        return page.go("/setup")
    folder = page.site.clinic.new_scratch()
    station.candidates[folder] = sources
    names = [f"cam{number}" for number, _ in enumerate(sources, 1)]
    words = ["calibrate", *sources, *flags, "--cameras", *names, "--out", folder]
    return _with_cameras(page, "calibrate", words, folder)


def keep(page: Page) -> Response:
    """Keep the rig that a calibration has found, and start on it."""
    job, station = chosen(page), page.site.station
    if job.state != "done" or job.folder not in station.candidates:
        raise RefusalError("no_job")
    _free_cameras(page)
    station.keep_rig(station.candidates[job.folder], job.folder)
    station.start()
    return page.go("/setup")


def check(page: Page) -> Response:
    """Diagnose the cameras in use, on a person who moves before them."""
    station = page.site.station
    if not station.sources:
        raise RefusalError("no_camera_chosen")
    _free_cameras(page)
    words: list[object] = ["check", *station.sources, *station.calibration]
    return _with_cameras(page, "check", words, page.site.clinic.new_scratch())


def switch(page: Page) -> Response:
    """Switch the cameras off, or on again."""
    was_running = page.site.station.running
    _free_cameras(page)
    if not was_running:
        page.site.station.start()
    return page.go("/setup")


def _offered(page: Page) -> dict[str, str]:
    """Return the attached cameras and the sources given at the start, with their descriptions."""
    station = page.site.station
    known = dict.fromkeys([*station.given, *station.sources], "")
    # Device numbers change at a restart, which would exchange a kept rig's cameras.
    return known | {str(stable_path(path) or path): about for path, about in list_devices()}


def _calibration_flags(page: Page) -> list[str]:
    height_cm, fov_deg, square_mm = map(page.number, ("height_cm", "fov_deg", "square_mm"))
    height = [] if height_cm is None else [f"--height={height_cm / 100}"]
    if page.text("method") == "person":
        if height_cm is None or fov_deg is None:
            raise RefusalError("calibrator")
        return ["--board=none", *height, f"--fov={fov_deg}"]
    return [*height, *([] if square_mm is None else [f"--square-mm={square_mm}"])]


def _is_busy(page: Page) -> bool:
    """Whether a calibration or a check has the cameras."""
    return any(job.running for job in page.site.work_for("/setup"))


def _free_cameras(page: Page) -> None:
    site = page.site
    if not site.station.managed:
        raise RefusalError("cameras_fixed")
    if _is_busy(page):
        raise RefusalError("busy")
    if site.live.status.busy:
        page.confirm("interrupt", name=page.words.name("exercise", site.live.status.exercise or ""))
    site.station.stop()


def _with_cameras(page: Page, kind: str, words: list[object], folder: Path) -> Response:
    """Run a command that needs the cameras, and then give them back to the graph."""
    site = page.site

    def work(job: Job) -> None:
        try:
            flags = site.station.flags_named("models", "size", "network")
            job.run(command(*words, *flags, f"--pictures={folder}"))
        finally:
            for picture in folder.glob("*.jpg"):
                picture.unlink()
            if not site.closed:
                site.station.start()

    return page.follow(Job(kind, work, "/setup", folder))


ROUTES = [
    get("/setup", show),
    get("/setup/state", state),
    get("/setup/still.jpg", still),
    get("/setup/screen.png", screen_code),
    get("/setup/board.pdf", board),
    post("/setup/choose", choose),
    post("/setup/check", check),
    post("/setup/switch", switch),
    post("/progress/{job}/keep", keep),
]
