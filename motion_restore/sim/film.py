"""Filming a motion: a video for each camera, with the calibration and the true joints."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from motion_restore.body.motion import Motion
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.camera.names import ros_names
from motion_restore.camera.rig import Rig
from motion_restore.formats.calibration import write_calibration
from motion_restore.formats.joints_csv import write_joints
from motion_restore.sim.render import Renderer
from motion_restore.sim.scene import Scene
from motion_restore.sources.video import VideoWriter
from motion_restore.stamped import to_ns

_CRF = 23


def frames(
    motion: Motion, camera: Camera, scene: Scene, others: Sequence[Motion] = ()
) -> Iterator[Frame]:
    """Yield one camera's image of each frame. `others` are more people, frame for frame."""
    renderer = Renderer(scene, camera)
    for index, time_s in enumerate(motion.times_s):
        people_m = [person.positions_m[index] for person in (motion, *others)]
        yield Frame.from_bgr(to_ns(time_s), renderer.draw(people_m, time_s))


def film(
    motion: Motion,
    rig: Rig,
    folder: Path,
    scene: Scene | None = None,
    *,
    others: Sequence[Motion] = (),
    on_frame: Callable[[], object] = lambda: None,
) -> list[Path]:
    """Write `<camera>.mp4`, `calibration.toml` and `joints.csv`, and return the videos.

    The motion's frames must be evenly spaced, as `staging.resampled` makes them.
    """
    scene = scene or Scene.around(motion, rig)
    rate_hz = (len(motion) - 1) / float(np.ptp(motion.times_s)) if len(motion) > 1 else 30.0
    folder.mkdir(parents=True, exist_ok=True)
    videos = [folder / f"{name}.mp4" for name in ros_names(rig.names)]
    for camera, path in zip(rig.cameras, videos, strict=True):
        with VideoWriter(path, rate_hz, crf=_CRF) as video:
            for frame in frames(motion, camera, scene, others):
                video.write(frame.image_bgr)
                on_frame()
    write_calibration(folder / "calibration.toml", rig)
    write_joints(folder / "joints.csv", motion)
    return videos
