"""`calibrate`: print a board, or make a calibration from one or from a moving person."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motion_restore.calibrate.board import Board
from motion_restore.camera.rig import Rig
from motion_restore.cli.console import calibrating
from motion_restore.cli.console.findings import print_findings, print_rig
from motion_restore.cli.flags import options
from motion_restore.cli.flags.sources import (
    LIVE_SOURCES,
    add_network_option,
    add_pictures_option,
    add_size_option,
    request_from,
)
from motion_restore.errors import InputError
from motion_restore.formats.calibration import write_calibration
from motion_restore.formats.output import staged_folder
from motion_restore.limits import require_offsets
from motion_restore.ros.graph.inputs import open_topic
from motion_restore.sources.footage import footage_of
from motion_restore.sources.opening import View, open_views
from motion_restore.view.rig import draw_rig
from motion_restore.view.rig_board import draw_board

_SQUARES_RANGE = (4, 30)
_SQUARE_RANGE_MM = (2.0, 1000.0)
_FOV_RANGE_DEG = (20.0, 140.0)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help=f"for each camera, {LIVE_SOURCES}, or an image folder; or one bag "
        "(none: print a board)",
    )
    options.add_out_option(parser)
    add(
        "--board",
        type=str.lower,
        choices=("charuco", "chessboard", "none"),
        default="charuco",
        help="the kind of board, or none to use a moving person (default: %(default)s)",
    )
    add("--squares", type=_squares, metavar="CxR", help="the board's squares (default: 4x5)")
    add("--square-mm", type=options.number, metavar="MM", help="a square's side (default: 48)")
    add(
        "--floor",
        choices=("person", "board", "none"),
        default="person",
        help="what is on the floor at the end (default: %(default)s)",
    )
    add(
        "--calibration",
        type=Path,
        action="append",
        metavar="FILE",
        help="an earlier calibration whose lenses are kept; repeat it if there are several files",
    )
    add("--fov", type=options.number, metavar="DEGREES", help="the lenses' rough diagonal view")
    add("--cameras", nargs="+", metavar="NAME", help="each source's camera (default: its stem)")
    options.add_height_option(parser)
    add_size_option(parser)
    add_network_option(parser)
    add_pictures_option(parser)
    add("--models", type=Path, metavar="DIR", help="a folder with the pose network's files")
    add(
        "--offsets",
        type=options.number,
        nargs="+",
        metavar="SECONDS",
        help="how much later than the first each source began (default: found from the motion)",
    )


def run(args: argparse.Namespace) -> int:
    """Write `board.pdf`, or `calibration.toml` and `rig.png`."""
    board = _board(args)
    if not args.sources:
        with staged_folder(args.out) as staging:
            paper = draw_board(staging / "board.pdf", board)
        print(f"Print {args.out / 'board.pdf'} on {paper} at 100%, and glue it to something flat.")
        return 0
    _check_lens_options(args)
    _check_out(args)
    with (
        staged_folder(args.out) as staging,
        open_views(
            request_from(args), lambda topic, _: open_topic(topic, args.network), lenses_only=True
        ) as opened,
    ):
        views, notes = opened
        if len(views) < 2:
            raise InputError("One camera needs no calibration. To calibrate, give two or more.")
        require_offsets(args.offsets, len(views))
        footage = footage_of(views, args.pictures)
        lenses = [view.camera for view in views] if args.calibration else []
        print_findings(filter(None, (each.granted for each in footage)))
        for note in notes:
            print(note)
        if args.board == "none":
            rig, findings = calibrating.with_person(args, footage, lenses)
        else:
            rig, findings = calibrating.with_board(args, footage, lenses, board)
        rig = _with_devices(rig, views)
        write_calibration(staging / "calibration.toml", rig)
        draw_rig(staging / "rig.png", rig)
    for damage in filter(None, (each.damage for each in footage)):
        options.warn(damage)
    print_rig(rig)
    print_findings(findings)
    print(f"\nWrote {args.out / 'calibration.toml'}. Compare {args.out / 'rig.png'} with the room.")
    return 0


def _with_devices(rig: Rig, views: Sequence[View]) -> Rig:
    """Remember each webcam by its stable path, since device numbers change at a restart."""
    pairs = zip(rig.cameras, views, strict=True)
    cameras = tuple(replace(camera, device=view.address.stable_path) for camera, view in pairs)
    return replace(rig, cameras=cameras)


def _board(args: argparse.Namespace) -> Board:
    board = Board(markers=args.board != "chessboard")
    if args.squares:
        if args.sources and args.square_mm is None:
            raise InputError("The board's size sets the scale. Measure a square: give --square-mm.")
        board = replace(board, columns=args.squares[0], rows=args.squares[1])
    if args.square_mm is not None:
        _require_within("--square-mm", args.square_mm, _SQUARE_RANGE_MM, "millimetres")
        board = replace(board, square_m=args.square_mm / 1000)
    return board


def _check_lens_options(args: argparse.Namespace) -> None:
    if args.fov is not None:
        _require_within("--fov", args.fov, _FOV_RANGE_DEG, "degrees")
    if args.board == "none" and not (args.height and (args.fov or args.calibration)):
        raise InputError(
            "With no board, give the person's --height, and the lenses: --fov from the cameras' "
            "data sheet, or an earlier --calibration."
        )


def _check_out(args: argparse.Namespace) -> None:
    """Refuse now, and not after the user has waved the board for minutes."""
    target = (args.out / "calibration.toml").resolve()
    given = [path.resolve() for path in args.calibration or ()]
    if target.exists() and (target in given or target.parent in given):
        raise InputError(f"{target} is an input. Choose another place for the results.")


def _require_within(flag: str, value: float, limits: tuple[float, float], unit: str) -> None:
    if not limits[0] <= value <= limits[1]:
        raise InputError(f"{flag} is {value:g}. Give {limits[0]:g} to {limits[1]:g} {unit}.")


def _squares(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,3})\s*[xX\u00d7*,]\s*(\d{1,3})\s*", text)
    low, high = _SQUARES_RANGE
    if not match or not all(low <= int(count) <= high for count in match.groups()):
        raise argparse.ArgumentTypeError(f"Give {low} to {high} squares each way, like 4x5.")
    return int(match[1]), int(match[2])
