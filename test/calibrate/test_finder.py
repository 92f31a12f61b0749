from dataclasses import replace

import numpy as np
import pytest

from motion_restore.calibrate.board import Board
from motion_restore.calibrate.finder import BoardFinder
from motion_restore.camera.frame import Frame
from test.calibrate.boards import BOARD, RIG, corners_px, photograph, waved

CAMERA = RIG.cameras[0]
CHESSBOARD = Board(7, 6, 0.03, markers=False)


def held(board):
    return waved(1.0, board, reach=0.4)


def error_px(corners, board):
    true_px = corners_px(CAMERA, held(board), board)
    return min(np.abs(corners.pixels[order] - true_px).max() for order in board.symmetries)


@pytest.mark.parametrize(
    ("printed", "told"),
    [
        (BOARD, BOARD),
        (Board(5, 4, dictionary="5X5_1000", marker_share=0.7, legacy=True), BOARD),
        (CHESSBOARD, CHESSBOARD),
        (CHESSBOARD, replace(CHESSBOARD, columns=6, rows=5)),
    ],
    ids=["ours", "another tool's", "chessboard", "counted by inner corners"],
)
def test_the_printed_board_is_recognised_and_its_corners_placed(printed, told):
    finder = BoardFinder(told)
    corners = finder.step(Frame.from_bgr(0, photograph(CAMERA, held(printed), printed)))
    assert str(finder.board) == str(printed)
    assert error_px(corners, printed) < 0.7


def test_an_inverted_print_is_read():
    finder = BoardFinder(BOARD)
    corners = finder.step(Frame.from_bgr(0, ~photograph(CAMERA, held(BOARD))))
    assert finder.board.inverted
    assert error_px(corners, BOARD) < 0.7


def test_a_corner_under_a_hand_is_left_out():
    image, true_px = photograph(CAMERA, held(BOARD)), corners_px(CAMERA, held(BOARD))
    x, y = true_px[0].astype(int)
    image[y - 15 : y + 15, x - 15 : x + 15] = (120, 150, 200)
    pixels = BoardFinder(BOARD).step(Frame.from_bgr(0, image)).pixels
    assert np.isnan(pixels[0]).all()
    assert np.nanmax(np.abs(pixels - true_px)) < 0.7


def test_a_board_of_another_layout_is_not_misread():
    other = Board(6, 7, 0.03)
    assert (
        BoardFinder(BOARD).step(Frame.from_bgr(0, photograph(CAMERA, held(other), other))) is None
    )
