"""`restore`: the whole skeleton from some 3D points."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.body.absent import motion_without
from motion_restore.body.joints import GIRDLES, JOINT_NAMES
from motion_restore.body.motion import Motion
from motion_restore.body.proportions import HEIGHT_RANGE_M
from motion_restore.cli.flags import options
from motion_restore.cli.flags.motions import add_motion_options, open_motion
from motion_restore.errors import InputError
from motion_restore.formats.output import staged_folder
from motion_restore.ik.fit import ENDS, MIDDLES
from motion_restore.ik.measure import measure
from motion_restore.ik.restoration import restore
from motion_restore.ik.solver import METHODS
from motion_restore.ik.trunk import LOWER_TRUNK, UPPER_TRUNK
from motion_restore.records.results import (
    arrivals_s,
    body_warnings,
    tracked_fraction,
    write_results,
)
from motion_restore.records.session import refuse_session

MAX_FRAMES = 250_000

_HEIGHT_TOLERANCE = 0.15
_SAMPLE_FRAMES = 1000


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "points",
        type=Path,
        metavar="POINTS",
        help="a joints.csv, BVH, TRC or C3D, such as of the pelvis, head, wrists and ankles",
    )
    options.add_out_option(parser)
    options.add_height_option(parser)
    options.add_absent_option(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="how to infer the other joints: with a posture prior, or by the published d1 + d2 "
        "choice (default: %(default)s)",
    )
    add_motion_options(parser)


def run(args: argparse.Namespace) -> int:
    """Solve every frame and write the results."""
    refuse_session(args.out)
    matched = open_motion(args.points, args)
    motion = motion_without(matched.motion, args.absent)
    _require_enough(args.points, motion)
    warnings = list(_size_warnings(args.points, motion, args.height))
    with staged_folder(args.out, filter(None, [args.points, args.map])) as folder:
        solving = restore(motion, args.method, args.height)
        skeletons = list(tqdm(solving, "Solving", len(motion), unit="frame", disable=None))
        frames, new_person_s = [skeleton.points for skeleton in skeletons], arrivals_s(skeletons)
        postures = PostureAnalyzer().run(frames)
        warnings += body_warnings(postures, new_person_s)
        noted, extra = [*matched.warnings, *warnings], {"new_person_s": new_person_s}
        write_results(folder, frames, noted, extra, postures=postures, absent=args.absent)
    for warning in warnings:
        options.warn(warning)
    print(f"Wrote {len(frames)} frames, {tracked_fraction(frames):.0%} tracked: {args.out}")
    return 0


def _require_enough(path: Path, motion: Motion) -> None:
    if len(motion) > MAX_FRAMES:
        raise InputError(
            f"{path} has {len(motion):,} frames. Split it into {MAX_FRAMES:,} or less."
        )
    seen = np.count_nonzero(np.isfinite(motion.positions_m[..., 0]), axis=0) > 0
    lower, upper = seen[LOWER_TRUNK].any(), seen[UPPER_TRUNK].any()
    girdle = any(seen[sides].all() for sides in GIRDLES.values())
    pair_of_ends = seen[ENDS[:2]].all() or seen[ENDS[2:]].all()
    # The trunk needs a line along it and a line across it, or one girdle that carries a limb.
    if not ((lower and upper and pair_of_ends) or (girdle and seen[[*MIDDLES, *ENDS]].any())):
        given = ", ".join(np.array(JOINT_NAMES)[seen]) or "no joint"
        raise InputError(
            f"{path} has positions for {given}. Give at least the pelvis, the head and both wrists "
            "or both ankles; or both shoulders or both hips, and a limb."
        )


def _size_warnings(path: Path, motion: Motion, height_m: float | None) -> Iterator[str]:
    stride = len(motion) // _SAMPLE_FRAMES + 1
    sample = Motion(motion.times_s[::stride], motion.positions_m[::stride])
    measured_m = measure(list(sample.as_points())).height_m
    if not HEIGHT_RANGE_M[0] <= measured_m <= HEIGHT_RANGE_M[1]:
        raise InputError(
            f"The person in {path} is {measured_m:.2f} units tall, which is not from "
            f"{HEIGHT_RANGE_M[0]} to {HEIGHT_RANGE_M[1]}. Give the positions in metres."
        )
    if height_m and abs(height_m / measured_m - 1) > _HEIGHT_TOLERANCE:
        yield (
            f"The points are those of a person of about {measured_m:.2f} m, but --height is "
            f"{height_m:.2f}. Check both: the points are not rescaled."
        )
