"""A picture of where the cameras stand, to compare with the room."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motion_restore.arrays import FloatArray
from motion_restore.camera.rig import Rig

# For each panel: its title, and the world directions that point right and up on the page.
_ON_FLOOR = (("From above", "y", "-x"), ("From the side", "-x", "z"))
_IN_CAMERA = (("From above the first camera", "x", "z"), ("From its right", "z", "-y"))
_CONE_SHARE = 0.3  # the length of a camera's cone, as a share of the rig's size


def draw_rig(path: Path, rig: Rig, *, on_floor: bool) -> None:
    """Write a plan and an elevation. A rig not `on_floor` is in its first camera's frame."""
    figure = Figure(figsize=(11, 5), layout="constrained")
    panels = _ON_FLOOR if on_floor else _IN_CAMERA
    for axes, (title, right, up) in zip(figure.subplots(1, 2), panels, strict=True):
        _draw_cameras(axes, rig, np.eye(3)[:, ["xyz".index(right[-1]), "xyz".index(up[-1])]])
        axes.set(title=title, xlabel=f"{right[-1]} (m)", ylabel=f"{up[-1]} (m)")
        axes.xaxis.set_inverted(right[0] == "-")
        axes.yaxis.set_inverted(up[0] == "-")
        axes.set_aspect("equal", adjustable="datalim")
        axes.grid(alpha=0.3)
    if on_floor:
        plan, side = figure.axes
        plan.plot(0, 0, "k+", markersize=14, label="origin, on the floor")
        side.plot(0, 0, "k+", markersize=14)
        side.axhline(0, color="black", linewidth=1)
    distances_m = np.linalg.norm(rig.positions_m - rig.positions_m[0], axis=1)
    for line, name, distance_m in zip(figure.axes[0].lines, rig.names, distances_m, strict=False):
        line.set_label(
            f" {name}: {distance_m:.2f} m from {rig.names[0]}" if distance_m else f" {name}"
        )
    for text in figure.legend(loc="outside lower center", ncols=4, frameon=False).get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=110)


def _draw_cameras(axes: Axes, rig: Rig, to_page: FloatArray) -> None:
    reach_m = _CONE_SHARE * np.linalg.norm(np.ptp(rig.positions_m, axis=0))
    for index, camera in enumerate(rig.cameras):
        corners_px = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * camera.size_px
        # Without the distortion, which is unreliable in the very corners.
        rays = np.c_[corners_px, np.ones(4)] @ np.linalg.inv(camera.matrix).T
        far = (camera.position_m + reach_m * rays @ camera.world_to_camera) @ to_page
        place = camera.position_m @ to_page
        axes.plot(*place, "o", color=f"C{index}")
        for side in zip(far, np.roll(far, 1, axis=0), strict=True):
            axes.fill(*np.array([place, *side]).T, color=f"C{index}", alpha=0.15)
