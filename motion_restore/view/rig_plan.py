"""Where a rig's cameras stand, seen from above and from the side, to compare with the room."""

from typing import NamedTuple

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.model import Camera
from motion_restore.camera.rig import Rig

# For each panel: the world directions that point right and up on the page.
_ON_FLOOR = {"above": ("y", "-x"), "side": ("-x", "z")}
_IN_CAMERA = {"above_first": ("x", "z"), "right_of_first": ("z", "-y")}
_CONE_SHARE = 0.3  # the length of a camera's cone, as a share of the rig's size
_SPARE = 1.3


class Panel(NamedTuple):
    """One view, whose title is `rig.<key>`. Places are in metres to the right and upward.

    `cones_m` is [cameras, 5, 2]: each camera, and then the corners of what it sees.
    """

    key: str
    directions: tuple[str, str]
    cones_m: FloatArray


class Plan(NamedTuple):
    """Two panels, and each camera's distance from the first."""

    panels: list[Panel]
    distances_m: dict[str, float]
    on_floor: bool

    def window_m(self, panel: Panel) -> tuple[float, float, float]:
        """Return the left, top and side of a square about a panel. Both get one scale."""
        side_m = _SPARE * max(np.ptp(_corners_m(one), axis=0).max() for one in self.panels)
        across_m, up_m = _corners_m(panel).mean(axis=0)
        return across_m - side_m / 2, up_m + side_m / 2, side_m


def plan_of(rig: Rig) -> Plan:
    """Return a rig's plan. One whose floor was not found is in its first camera's frame."""
    on_floor = not np.allclose(rig.cameras[0].world_to_camera, np.eye(3), atol=1e-6)
    reach_m = _CONE_SHARE * (float(np.linalg.norm(np.ptp(rig.positions_m, axis=0))) or 1.0)
    cones_m = np.array([_cone_m(camera, reach_m) for camera in rig.cameras])
    panels = [
        Panel(key, directions, cones_m @ np.column_stack([*map(_vector, directions)]))
        for key, directions in (_ON_FLOOR if on_floor else _IN_CAMERA).items()
    ]
    distances_m = np.linalg.norm(rig.positions_m - rig.positions_m[0], axis=1)
    return Plan(panels, dict(zip(rig.names, distances_m.tolist(), strict=True)), on_floor)


def _cone_m(camera: Camera, reach_m: float) -> FloatArray:
    corners_px = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * camera.size_px
    # Without the distortion, which is unreliable in the very corners.
    rays = np.c_[corners_px, np.ones(4)] @ np.linalg.inv(camera.matrix).T
    offsets_m = np.vstack([np.zeros(3), reach_m * rays @ camera.world_to_camera])
    return np.asarray(camera.position_m + offsets_m)


def _vector(direction: str) -> FloatArray:
    return np.asarray(np.eye(3)["xyz".index(direction[-1])] * (-1 if "-" in direction else 1))


def _corners_m(panel: Panel) -> FloatArray:
    """Return [2, 2]: the lowest and highest coordinates of the cones and the origin."""
    places_m = np.vstack([panel.cones_m.reshape(-1, 2), np.zeros(2)])
    return np.array([places_m.min(axis=0), places_m.max(axis=0)])
