"""Colour blobs on HDM05's actors, rendered."""

from benchmark.cmu import RATE_HZ
from benchmark.hdm05 import ACTORS, routine
from benchmark.intervals import LEGEND, Angles
from benchmark.scoring import Errors, table
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.motion import Motion
from motion_restore.camera.rig import Rig
from motion_restore.detect.blobs.detector import BlobDetector
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.sim import film, staging
from motion_restore.sim.scene import Scene

_SIZE_PX = 640, 360  # the detector shrinks larger images to this
_LEAD_IN_S = staging.EMPTY_S + staging.T_POSE_S + staging.BLEND_S


def detect(truth: Motion, seed: int) -> tuple[Rig, list[list[Keypoints]]]:
    """Return two cameras 60 degrees apart, and the blobs that each finds."""
    rig = staging.rig_for(truth, size_px=_SIZE_PX, seed=seed)
    scene = Scene.around(truth, rig, seed)
    return rig, [
        list(map(BlobDetector(rig, index).step, film.frames(truth, camera, scene)))
        for index, camera in enumerate(rig.cameras)
    ]


def main() -> None:
    """Print each actor's errors, for what `process` would give after the lead-in."""
    rows = []
    for seed, actor in enumerate(ACTORS, 41):
        truth = staging.with_lead_in(routine(actor), RATE_HZ)
        rig, tracks = detect(truth, seed)
        skeletons = Chain(detector="blob", hindsight=True).run(rig, pair(tracks))
        frames = [each.points for each in skeletons if each.points.time_s >= _LEAD_IN_S]
        cells = map(Angles.of(frames, truth).cell, ("knee_flexion", "elbow_flexion"))
        rows.append([actor, Errors.of(frames, truth).summary()[0], *cells])
    print(LEGEND, table(["Actor", "Joint, mm", "Knee", "Elbow"], rows), sep="\n")


if __name__ == "__main__":
    main()
