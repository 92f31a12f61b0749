"""From pictures to the skeleton, through the places where blobs merge or hide."""

import numpy as np
import pytest

from benchmark.ik import faults
from benchmark.scoring import Errors
from motion_restore.animation.script import both, one
from motion_restore.body.joints import MIRROR, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.motion import Motion
from motion_restore.detect.blobs.detector import BlobDetector
from motion_restore.ik.fit import ENDS, MIDDLES, TIPS
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.sim.rigs import front_rig
from motion_restore.stamped import to_ns
from motion_restore.track.blobs import BlobTriangulator
from test.detect.scenes import LEAD_IN, RATE_HZ, RIG, images, performance
from test.ik.bodies import STANDING_M

STANCES = {
    "crossed hands": both(shoulder_flexion=60, shoulder_abduction=-45, elbow_flexion=30),
    "a hand before the face": one(
        "right", shoulder_flexion=75, shoulder_abduction=-25, elbow_flexion=100
    ),
    "feet together": both(hip_abduction=-3.5),
    "a hand behind the back": one(
        "left", shoulder_flexion=-35, shoulder_rotation=-80, elbow_flexion=80
    ),
    "a raised knee": one("left", hip_flexion=80, knee_flexion=90),
}


def detect(motion):
    return [list(map(BlobDetector(RIG, i).step, images(motion, i))) for i in range(len(RIG))]


def assert_followed(tracks, motion):
    skeletons = list(Chain(detector="blob", hindsight=True).run(RIG, pair(tracks)))[LEAD_IN:]
    frames = [skeleton.points for skeleton in skeletons]
    joint_mm, knee_deg, elbow_deg, _, found = Errors.of(frames, motion).summary()
    assert joint_mm <= 70
    assert knee_deg <= 10
    assert elbow_deg <= 20
    assert found == 100
    assert faults(skeletons) == (0, 0)
    ends_m, true_m = Motion.from_points(frames).positions_m[-1, ENDS], motion.positions_m[-1]
    own_m, other_m = (np.linalg.norm(ends_m - true_m[j], axis=1) for j in (ENDS, MIRROR[ENDS]))
    assert (own_m < other_m / 2).all()
    restored = Motion.from_points(frames)
    misses_m = np.linalg.norm(restored.positions_m - motion.positions_m[LEAD_IN:], axis=2)
    reaches_m = 2 * np.sqrt(restored.covariances_m2.trace(axis1=2, axis2=3))
    assert (misses_m < reaches_m)[:, [*MIDDLES, *ENDS]].mean() >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("stance", STANCES)
def test_identities_survive(stance):
    motion = performance(STANCES[stance])
    assert_followed(detect(motion), motion)


@pytest.mark.slow
@pytest.mark.parametrize("views", [[0], [0, 1]], ids=["one view", "both views"])
def test_a_hand_that_is_hidden_as_it_moves_is_found_again(views):
    motion = performance(one("left", shoulder_abduction=80))
    tracks = detect(motion)
    start = LEAD_IN + round(1.4 * RATE_HZ)
    for view in views:
        for frame in range(start, start + RATE_HZ // 2):
            old = tracks[view][frame]
            true_px = RIG.cameras[view].project(motion.positions_m[frame])[Joint.LEFT_HAND]
            hands = [Joint.LEFT_HAND, Joint.RIGHT_HAND]
            hand = hands[np.linalg.norm(old.pixels[hands] - true_px, axis=1).argmin()]
            pixels, confidence = old.pixels.copy(), old.confidence.copy()
            pixels[hand - 2 : hand + 1], confidence[hand - 2 : hand + 1] = np.nan, 0.0
            tracks[view][frame] = Keypoints(old.stamp_ns, pixels, confidence)
    assert_followed(tracks, motion)


def test_feet_that_the_views_pair_crosswise_are_set_right():
    rig = front_rig((30.0, -30.0), centre_m=(0.0, 0.0, 0.9), size_px=(640, 360))
    pixels = rig.project(STANDING_M)
    pixels[:, np.setdiff1d(range(20), [Joint.PELVIS, Joint.HEAD, *TIPS, *ENDS])] = np.nan
    crossed = pixels.copy()
    crossed[0, TIPS[2:]] = pixels[0, TIPS[:1:-1]]
    # Blobs that merge in one view lead the feet slowly over to the wrong pairing.
    path = [pixels] * 5 + list(np.linspace(pixels, crossed, 8)) + [crossed] * 10
    step = BlobTriangulator(rig).step
    for frame, views in enumerate(path):
        points = step([Keypoints(to_ns(frame / 30), v, 1.0 * np.isfinite(v[:, 0])) for v in views])
    np.testing.assert_allclose(points.positions_m[TIPS[2:]], STANDING_M[TIPS[2:]], atol=0.02)
