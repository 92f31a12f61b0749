"""A rig's plan as a picture file."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from motion_restore.camera.rig import Rig
from motion_restore.view.rig_plan import plan_of
from motion_restore.view.words import Words


def draw_rig(path: Path, rig: Rig) -> None:
    """Write a plan and an elevation, in English."""
    figure, plan, words = Figure(figsize=(11, 5), layout="constrained"), plan_of(rig), Words("en")
    for axes, (key, (right, up), cones_m) in zip(figure.subplots(1, 2), plan.panels, strict=True):
        signs = [-1 if "-" in direction else 1 for direction in (right, up)]
        for index, (place, *far) in enumerate(cones_m * signs):
            axes.plot(*place, "o", color=f"C{index}")
            for side in zip(far, np.roll(far, 1, axis=0), strict=True):
                axes.fill(*np.array([place, *side]).T, color=f"C{index}", alpha=0.15)
        axes.set(title=words(f"rig.{key}"), xlabel=f"{right[-1]} (m)", ylabel=f"{up[-1]} (m)")
        axes.xaxis.set_inverted(signs[0] < 0)
        axes.yaxis.set_inverted(signs[1] < 0)
        axes.set_aspect("equal", adjustable="datalim")
        axes.grid(alpha=0.3)
    if plan.on_floor:
        above, beside = figure.axes
        above.plot(0, 0, "k+", markersize=14, label=words("rig.origin"))
        beside.plot(0, 0, "k+", markersize=14)
        beside.axhline(0, color="black", linewidth=1)
    for line, (name, away_m) in zip(figure.axes[0].lines, plan.distances_m.items(), strict=False):
        away = words("rig.away", name=name, distance=away_m, first=rig.names[0])
        line.set_label(f" {away if away_m else name}")
    for text in figure.legend(loc="outside lower center", ncols=4, frameon=False).get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=110)
