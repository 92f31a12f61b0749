"""The solver's errors on people whom its prior was not fitted to. No video is involved."""

import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from benchmark.cmu import RATE_HZ, T_POSE_FRAMES, TEST_SUBJECTS, trials, with_t_pose
from benchmark.hdm05 import ACTORS, performance
from benchmark.ik_fit import prior_without
from benchmark.scoring import SUMMARY_HEADER, Errors, details_table, table
from motion_restore.analysis.posture import POSTURE_NAMES, PostureAnalyzer
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points
from motion_restore.body.skeleton import Skeleton
from motion_restore.filters.smoother import SmootherSettings
from motion_restore.ik.circles import Circles
from motion_restore.ik.fit import ENDS, MIDDLES
from motion_restore.ik.native import depth_in_torso_m
from motion_restore.ik.restoration import restore
from motion_restore.ik.sizer import MAX_GAP_S
from motion_restore.pipeline.chain import Chain
from motion_restore.vectors import across, dot, unit

SIX = [Joint.PELVIS, Joint.HEAD, *ENDS]
DETECTED = [joint for joint in Joint if joint != Joint.SPINE]

_NOISE_M = np.array([0.018, 0.009, 0.009])  # two cameras side by side see depth worst
_DRIFT_S = 0.4
_HINGES = [i for i, name in enumerate(POSTURE_NAMES) if "elbow" in name or "knee" in name]
_FLIP_RADIUS_M, _IN_TORSO_M = 0.04, 0.005

Solve = Callable[[Motion], Iterable[Skeleton] | Iterable[Points]]


def faults(skeletons: Sequence[Skeleton]) -> tuple[int, int]:
    """Count the elbows and knees inside the torso, and those that flip between frames.

    A flip is a swivel of over 90 degrees by a joint that is 4 cm or more from its limb's axis.
    """
    inside = flips = 0
    last_m, last_s = np.zeros((4, 3)), 0.0
    for skeleton in skeletons:
        last_m *= skeleton.points.time_s - last_s <= MAX_GAP_S
        last_s = skeleton.points.time_s
        joints_m, proportions = skeleton.points.positions_m, skeleton.proportions
        depths_m = depth_in_torso_m(joints_m[MIDDLES], joints_m, proportions.height_m)
        circles = Circles.of(joints_m, proportions)
        bulges_m = (joints_m[MIDDLES] - circles.centres_m) * (circles.radii_m > _FLIP_RADIUS_M)
        inside += int(np.count_nonzero(depths_m > _IN_TORSO_M))
        flips += int(np.count_nonzero(dot(unit(across(last_m, circles.axes)), bulges_m) < 0))
        last_m = bulges_m
    return inside, flips


def seen(truth: Motion, joints: Sequence[int], *, noisy: bool) -> Motion:
    """Return some joints. Their noise is half white, and half a drift that no filter removes."""
    white, drift = np.random.default_rng(len(truth)).normal(size=(2, *truth.positions_m.shape))
    drift = gaussian_filter1d(drift, _DRIFT_S * RATE_HZ, axis=0, mode="wrap")
    positions_m = truth.positions_m + noisy * _NOISE_M * (white + drift / drift.std())
    positions_m[:, ~np.isin(range(JOINT_COUNT), joints)] = np.nan
    return Motion(truth.times_s, positions_m)


def _smoothed(motion: Motion, *settings: SmootherSettings) -> list[Points]:
    return list(Chain(*settings, hindsight=True).smooth(motion.as_points()))


def _kalman(motion: Motion) -> list[Points]:
    return _smoothed(motion, SmootherSettings(spread_s=0.0))


def solve(frames: list[Points]) -> Iterable[Skeleton]:
    """Return the skeletons, as `process` does."""
    return Chain(hindsight=True).solve(frames)


# Each run: the joints seen, whether they are noisy, whether a T-pose comes first, and the stages.
_RUNS: dict[str, tuple[Sequence[int], bool, bool, Solve]] = {
    "Six exact, prior": (SIX, False, True, restore),
    "Six exact, published": (SIX, False, True, lambda motion: restore(motion, "published")),
    "Six exact, prior, no T-pose": (SIX, False, False, restore),
    "Six noisy, IK": (SIX, True, True, lambda motion: solve(list(motion.as_points()))),
    "Six noisy, Kalman, IK": (SIX, True, True, lambda motion: solve(_kalman(motion))),
    "Six noisy, Kalman, NURBS, IK": (SIX, True, True, lambda motion: solve(_smoothed(motion))),
    "19 exact, IK": (DETECTED, False, False, restore),
    "19 noisy": (DETECTED, True, False, Motion.as_points),
    "19 noisy, IK": (DETECTED, True, False, lambda motion: solve(list(motion.as_points()))),
    "19 noisy, Kalman": (DETECTED, True, False, _kalman),
    "19 noisy, Kalman, NURBS": (DETECTED, True, False, _smoothed),
    "19 noisy, Kalman, NURBS, IK": (DETECTED, True, False, lambda motion: solve(_smoothed(motion))),
    "19 noisy, Kalman, NURBS, IK learning live": (
        DETECTED,
        True,
        False,
        lambda motion: Chain().solve(_smoothed(motion)),
    ),
}
_DETAILED = (
    "Six exact, prior",
    "Six exact, published",
    "19 noisy, Kalman, NURBS",
    "19 noisy, Kalman, NURBS, IK",
)


def _run(name: str, motions: Iterable[Motion]) -> tuple[Errors, list[str | float]]:
    """Return a run's errors and its row of the table. The T-pose itself is not scored."""
    joints, noisy, t_pose, stages = _RUNS[name]
    clips, counts, cpu_s, frame_count = [], [], 0.0, 0
    for motion in motions:
        truth = with_t_pose(motion) if t_pose else motion
        points = seen(truth, joints, noisy=noisy)
        cpu_s -= time.process_time()
        results = list(stages(points))[T_POSE_FRAMES * t_pose :]
        cpu_s += time.process_time()
        frame_count += len(truth)
        skeletons = [result for result in results if isinstance(result, Skeleton)]
        frames = [result.points if isinstance(result, Skeleton) else result for result in results]
        clips.append(Errors.of(frames, truth))
        counts += [faults(skeletons)] if skeletons else []
    errors = Errors.pooled(clips)
    totals = [str(total) for total in np.sum(counts, axis=0)] if counts else ["", ""]
    return errors, [name, *errors.summary()[:4], *totals, 1000 * cpu_s / frame_count]


def left_out(actor: str, stride: int = 1) -> list[float]:
    """Score six exact points of an HDM05 actor, with a prior that was fitted without them.

    Return the errors of joints, knees and elbows; the percentages of knee and elbow angles that
    are given, and of those within their intervals; and the `faults`.
    """
    truth = performance(actor, stride)
    with prior_without(actor):
        skeletons = list(restore(seen(truth, SIX, noisy=False)))
    frames = [skeleton.points for skeleton in skeletons]
    errors = Errors.of(frames, truth)
    widths = np.array([each.readable_half_widths for each in PostureAnalyzer().run(frames)])
    misses, widths = errors.posture[:, _HINGES], widths[:, _HINGES]
    given = np.isfinite(misses)
    shares = given.mean(), (misses <= widths)[given].mean()
    return [*errors.summary()[:3], *(100 * share for share in shares), *faults(skeletons)]


def main() -> None:
    """Print the actors left out, every run, then each joint and angle of the main runs."""
    actors = ("HDM05 actor", *SUMMARY_HEADER[:3], "Given, %", "Within, %", "In torso", "Flips")
    print(table(actors, [(actor, *left_out(actor)) for actor in ACTORS]))
    motions = trials(TEST_SUBJECTS).values()
    runs = {name: _run(name, motions) for name in _RUNS}
    header = ("Points and stages", *SUMMARY_HEADER[:4], "In torso", "Flips", "CPU, ms")
    print(table(header, [row for _, row in runs.values()]))
    print(details_table({name: runs[name][0] for name in _DETAILED}), end="")


if __name__ == "__main__":
    main()
