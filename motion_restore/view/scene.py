"""The live 3D scene: the floor, the patient, the ghost, the partner and the goals."""

from collections.abc import Sequence

import numpy as np
from viser import BoxHandle, IcosphereHandle, ViserServer
from viser.transforms import SO3

from motion_restore.body.points import Points
from motion_restore.view.figure import Figure
from motion_restore.view.stage import Stage
from motion_restore.view.status import Goal

_GHOST_RGB, _PARTNER_RGB = (70, 255, 160), (170, 130, 255)
_GOAL_RGB, _REACHED_RGB = (255, 205, 70), (70, 215, 130)


def set_room(server: ViserServer, distance_m: float, look_at_m: float) -> None:
    """Add a floor, and look at the origin from the front, aiming at the given height."""
    # Two plain lights. Shadows and an environment map are slow without a graphics card.
    server.scene.configure_default_lights(enabled=False, cast_shadow=False)
    server.scene.configure_environment_map(None)
    server.scene.add_light_ambient("/ambient", intensity=0.7)
    server.scene.add_light_directional("/key", intensity=2.6, position=(4.0, -2.5, 4.0))
    server.scene.add_grid(
        "/floor",
        cell_color=(60, 66, 76),
        section_color=(60, 66, 76),
        fade_distance=3.0,
        fade_from="origin",
        shadow_opacity=0.0,
    )
    server.initial_camera.position = (distance_m, 0.0, look_at_m + 0.15 * distance_m)
    server.initial_camera.look_at = (0.0, 0.0, look_at_m)
    server.initial_camera.fov = np.radians(36.0)


class Scene:
    """Everything is placed through one `stage`, so that it stays where it is beside the patient."""

    def __init__(self, server: ViserServer) -> None:
        set_room(server, distance_m=4.3, look_at_m=0.9)
        self.stage = Stage()
        self._scene = server.scene
        self._figures = {
            "patient": Figure(server.scene, "/patient"),
            "ghost": Figure(server.scene, "/ghost", _GHOST_RGB, ghostly=True),
            "partner": Figure(server.scene, "/partner", _PARTNER_RGB),
        }
        self._goals: list[tuple[Goal, BoxHandle | IcosphereHandle]] = []

    def show_body(self, who: str, points: Points) -> None:
        """Draw the `patient`, the `ghost` or the `partner`, or hide them while they are lost."""
        if who == "partner":
            self.stage.shared = not points.lost
        if points.lost:
            self._figures[who].hide()
            return
        if who == "patient":
            self.stage.step(points)
            self._place_goals()
        seen = points.confidence > 0 if who == "patient" else points.known
        self._figures[who].show(self.stage.place(points.positions_m), seen)

    def show_goals(self, goals: Sequence[Goal]) -> None:
        """Draw the goals, green once reached."""
        if [_shape(goal) for goal in goals] == [_shape(goal) for goal, _ in self._goals]:
            handles = [handle for _, handle in self._goals]
        else:
            for _, handle in self._goals:
                handle.remove()
            handles = [self._add_goal(f"/goal{index}", goal) for index, goal in enumerate(goals)]
        self._goals = list(zip(goals, handles, strict=True))
        self._place_goals()

    def _add_goal(self, name: str, goal: Goal) -> BoxHandle | IcosphereHandle:
        if goal.kind == "stair":
            return self._scene.add_box(name, _GOAL_RGB, goal.size_m, opacity=0.7)
        return self._scene.add_icosphere(name, goal.size_m[0] / 2, _GOAL_RGB)

    def _place_goals(self) -> None:
        for goal, handle in self._goals:
            below_m = goal.size_m[2] / 2 if goal.kind == "stair" else 0.0
            handle.position = self.stage.place(np.subtract(goal.position_m, [0.0, 0.0, below_m]))
            handle.wxyz = SO3.from_z_radians(self.stage.yaw_rad(goal.yaw_rad or 0.0)).wxyz
            handle.color = _REACHED_RGB if goal.reached else _GOAL_RGB


def _shape(goal: Goal) -> object:
    return goal.kind, goal.size_m
