"""Matching another program's skeleton to ours: click a pair, change or delete it, and save."""

import tempfile
from pathlib import Path

from starlette.responses import RedirectResponse, Response

from motion_restore.app.matching import Matching, on_page, our_joints_m
from motion_restore.app.page import Page, as_chosen, attachment, get, post
from motion_restore.body.joints import PARENTS, Joint
from motion_restore.formats.motion import read_capture
from motion_restore.formats.motions.joint_map import write_joint_map
from motion_restore.formats.output import staged_file
from motion_restore.matching.capture import UP_AXES, JointMap
from motion_restore.matching.editing import MapEditor
from motion_restore.matching.faults import Fault
from motion_restore.view.words import RefusalError


def show(page: Page) -> Response:
    """Show both skeletons with the map's faults, or ask for a file."""
    if (matching := page.site.matching) is None:
        return page.show("matcher_open")
    editor, frame = matching.editor, page.whole("frame")
    frames = len(editor.capture.times_s)
    frame = matching.fullest_frame if frame is None else min(max(frame, 0), frames - 1)
    turn_deg = page.number("turn") or 0.0
    return page.show(
        "matcher",
        matching=matching,
        editor=editor,
        joints=list(Joint),
        parents=PARENTS,
        selected=_selected(page, editor),
        ours=on_page(our_joints_m()),
        theirs=on_page(editor.shown_points_m(frame), turn_deg),
        view={"frame": frame, "frames": frames, "turn": turn_deg, "names": page.text("names")},
        axes=UP_AXES,
        faults=[(fault.fatal, _wording(page, fault)) for fault in editor.faults()],
    )


def open_file(page: Page) -> Response:
    """Begin on a file, with the matches that are found by themselves."""
    with tempfile.TemporaryDirectory() as folder, as_chosen(folder):
        if not (paths := page.save_files("file", Path(folder))):
            raise RefusalError("no_file")
        editor = MapEditor(read_capture(paths[0]), JointMap(subject=page.text("subject") or None))
    page.site.matching = Matching(editor, paths[0].name)
    return page.go("/matcher")


def edit(page: Page) -> Response:
    """Pair the selected joint with a `point`, or `delete` its pair, and keep the view."""
    editor = _matching(page).editor
    joint, point = _selected(page, editor), page.whole("point")
    editor.up = page.text("up") if page.text("up") in UP_AXES else None
    if page.text("delete"):
        editor.delete(joint)
    elif point is not None and 0 <= point < len(editor.point_names):
        editor.pair(joint, point, average=bool(page.text("average")))
    view = {name: page.whole(name) or 0 for name in ("frame", "turn")}
    view["joint"] = joint if page.whole("select") is None else page.whole("select") or 0
    query = "&".join(f"{name}={value:d}" for name, value in view.items())
    return page.go(f"/matcher?{query}{'&names=1' * bool(page.text('names'))}")


def save(page: Page) -> Response:
    """Save the map, unless it is unusable. One that is only doubtful is questioned."""
    matching = _matching(page)
    faults = matching.editor.faults()
    text = " ".join(_wording(page, fault) for fault in faults)
    if any(fault.fatal for fault in faults):
        raise RefusalError("bad_map", faults=text)
    if faults:
        page.confirm("doubtful_map", faults=text)
    if matching.target is None:
        return page.download("/matcher/map.yaml", "matcher.downloaded")
    with staged_file(matching.target) as path:
        write_joint_map(path, matching.editor.as_map())
    matching.saved.set()
    return page.update("matcher_saved.html", "main", target=matching.target)


def download(page: Page) -> Response:
    """Send the map."""
    matching = _matching(page)
    with tempfile.NamedTemporaryFile() as file:
        write_joint_map(Path(file.name), matching.editor.as_map())
        content = Path(file.name).read_bytes()
    headers = attachment(f"{Path(matching.source).stem}.yaml")
    return Response(content, media_type="application/yaml", headers=headers)


def close(page: Page) -> Response:
    """Forget the file."""
    page.site.matching = None
    return page.go("/matcher")


def _matching(page: Page) -> Matching:
    if page.site.matching is None:
        raise RefusalError("no_file")
    return page.site.matching


def _selected(page: Page, editor: MapEditor) -> Joint:
    index = page.whole("joint")
    return [*editor.lacking, Joint.HEAD][0] if index is None else Joint(index % len(Joint))


def _wording(page: Page, fault: Fault) -> str:
    joints = ", ".join(map(page.words.joint, fault.joints))
    return page.words(f"map_fault.{fault.kind}", joints=joints)


_EDITING = [get("/matcher", show), post("/matcher/edit", edit), post("/matcher/save", save)]
ALONE = [get("/", lambda _: RedirectResponse("/matcher")), *_EDITING]
"""The routes of `convert`, which opens no records."""

ROUTES = [
    *_EDITING,
    get("/matcher/map.yaml", download),
    post("/matcher/upload", open_file),
    post("/matcher/close", close),
]
