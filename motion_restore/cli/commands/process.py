"""`process`: recordings to joints and angles."""

import argparse
import sys

from motion_restore.checks.setup import NOBODY
from motion_restore.cli.flags import options
from motion_restore.cli.flags.sources import add_rig_options
from motion_restore.errors import InputError
from motion_restore.pipeline.process import process
from motion_restore.track.views import METHODS


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "sources", nargs="+", metavar="VIDEO", help="a video of each camera, or one bag"
    )
    add_rig_options(parser)
    options.add_out_option(parser)
    options.add_tracking_options(parser)
    parser.add_argument(
        "--heavy",
        action=argparse.BooleanOptionalAction,
        help="add the larger pose network: slower, and more accurate (default: for a single video)",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="fit one body to all the views, or triangulate each joint (default: %(default)s)",
    )
    parser.add_argument(
        "--overlay", action="store_true", help="also write overlay.mp4, to check the result by eye"
    )


def run(args: argparse.Namespace) -> int:
    """Process the sources and write the results."""
    result = process(
        args.sources,
        args.calibration,
        args.out,
        cameras=args.cameras,
        detector=args.detector,
        height_m=args.height,
        absent=args.absent,
        unit=args.unit,
        offsets_s=args.offsets,
        patient=args.patient,
        models=args.models,
        heavy=args.heavy,
        method=args.method,
        mirrored=args.mirrored,
        slow_motion=args.slow_motion,
        overlay=args.overlay,
        progress=sys.stderr.isatty(),
    )
    for warning in result.warnings:
        options.warn(warning)
    if not result.tracked_fraction:
        raise InputError(str(NOBODY))
    print(f"Wrote {len(result.times_s)} frames, {result.tracked_fraction:.0%} tracked: {args.out}")
    return 0
