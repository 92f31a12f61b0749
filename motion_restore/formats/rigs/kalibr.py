"""Kalibr's camchain YAML, in which each camera is placed from the one before."""

import itertools

import numpy as np

from motion_restore.camera.model import Camera
from motion_restore.formats.rigs.fields import UNPLACED, Fields

_DISTORTIONS = ("radtan", "equidistant", "none")


def cameras(document: Fields) -> list[Camera]:
    """Return the cameras in the frame of `cam0`."""
    tables = document.tables()
    rotation, translation = np.eye(3), np.zeros(3)
    chain: list[Camera] = []
    for name in itertools.takewhile(tables.__contains__, map("cam{}".format, itertools.count())):
        table = tables[name]
        if chain and "T_cn_cnm1" in table:
            step = table.numbers("T_cn_cnm1", 16).reshape(4, 4)
            turn = table.as_rotation("T_cn_cnm1", step[:3, :3])
            rotation, translation = turn @ rotation, turn @ translation + step[:3, 3]
        elif chain:
            translation = UNPLACED
        fisheye = _is_fisheye(table)
        fu, fv, pu, pv = table.numbers("intrinsics", 4)
        matrix = np.array([[fu, 0, pu], [0, fv, pv], [0, 0, 1]])
        distortions = table.distortions("distortion_coeffs", fisheye=fisheye)
        size_px = table.size("resolution")
        camera = Camera(name, size_px, matrix, distortions, rotation, translation, fisheye)
        chain.append(table.checked(camera))
    return chain


def _is_fisheye(table: Fields) -> bool:
    fix = "Calibrate with pinhole-radtan or pinhole-equi."
    model = table.text("camera_model", "pinhole").lower()
    if model != "pinhole":
        raise table.fault(f"the camera model is {model!r}", fix)
    distortion = table.text("distortion_model", "").lower()
    if distortion not in _DISTORTIONS:
        raise table.fault(f"the distortion model is {distortion!r}", fix)
    return distortion == "equidistant"
