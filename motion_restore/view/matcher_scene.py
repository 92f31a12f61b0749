"""Our skeleton beside a foreign one, with joints that can be clicked."""

from collections.abc import Callable

import numpy as np
from viser import BatchedMeshHandle, ViserServer

from motion_restore.arrays import ByteArray, FloatArray, IntArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, PARENTS, Joint
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import Proportions
from motion_restore.matching.capture import Capture, Matches
from motion_restore.matching.match import LIMB_JOINTS
from motion_restore.view.figure import joint_colours, linear_colours
from motion_restore.view.scene import set_room
from motion_restore.view.shapes import sphere_mesh

_OUR_PLACE_M, _THEIR_PLACE_M = np.array([0.0, -0.75, 0.0]), np.array([0.0, 0.65, 0.0])

_FREE_RGB, _LACKING_RGB, _SELECTED_RGB = (110, 116, 128), (255, 60, 60), (255, 235, 60)
_BONE_RGB = (130, 138, 150)
_OUR_RADIUS_M, _THEIR_RADIUS_M = 0.032, 0.02


def _our_joints_m() -> FloatArray:
    """Return [20, 3]: our skeleton where it is shown, spread so that no joint hides another."""
    proportions = Proportions.from_height()
    joints_m = Pose.standing(proportions).positions_m(proportions)
    for limbs, spread in ((ARMS, 0.5), (LEGS, 0.08)):
        for outward, limb in zip((1, -1), limbs.values(), strict=True):
            joints_m[[*limb], 1] += (
                outward * spread * (joints_m[limb.root, 2] - joints_m[[*limb], 2])
            )
    joints_m[[leg.tip for leg in LEGS.values()], 1] *= 1.5
    return np.asarray(joints_m + _OUR_PLACE_M)


class MatcherScene:
    """Both skeletons face the viewer. The callbacks get the index of what was clicked."""

    def __init__(
        self,
        server: ViserServer,
        capture: Capture,
        on_joint: Callable[[int], None],
        on_point: Callable[[int], None],
    ) -> None:
        set_room(server, distance_m=3.7, look_at_m=0.85)
        self._scene, self._parents = server.scene, capture.parents
        self._ours = self._add_balls("/ours", _our_joints_m(), on_joint)
        self._theirs = self._add_balls("/theirs", np.zeros((len(capture.names), 3)), on_point)
        self._labels = [
            self._scene.add_label(f"/name{i}", name, visible=False)
            for i, name in enumerate(capture.short_names())
        ]
        self._draw_bones("/our_bones", _our_joints_m(), PARENTS)

    def show(self, points_m: FloatArray, matches: Matches, selected: Joint, named: bool) -> None:
        """Colour the matched points like their joints, and join the selected pair with a line."""
        present = np.isfinite(points_m[:, 0])
        points_m = np.nan_to_num(points_m) + _THEIR_PLACE_M
        chosen = [point for point in matches.get(selected, ()) if present[point]]
        ours, theirs = _colours(matches, selected, len(points_m))
        self._ours.batched_colors = linear_colours(ours)
        self._theirs.batched_colors = linear_colours(theirs)
        self._theirs.batched_positions = points_m
        # Where points coincide, the matched one must be the one that shows.
        self._theirs.batched_scales = present * np.where(
            (theirs == _FREE_RGB).all(axis=1), 0.85 * _THEIR_RADIUS_M, _THEIR_RADIUS_M
        )
        links_m = np.array([[_our_joints_m()[selected], points_m[point]] for point in chosen])
        self._scene.add_line_segments(
            "/links", links_m.reshape(-1, 2, 3), _SELECTED_RGB, thickness=0.005
        )
        if self._parents is not None:
            self._draw_bones("/their_bones", points_m, self._parents)
        for point, label in enumerate(self._labels):
            label.position = points_m[point] + [0.0, _THEIR_RADIUS_M, 0.0]
            label.visible = bool(present[point]) and (named or point in chosen)

    def _add_balls(
        self, name: str, centres_m: FloatArray, on_click: Callable[[int], None]
    ) -> BatchedMeshHandle:
        balls = self._scene.add_batched_meshes_simple(
            name,
            *sphere_mesh(),
            np.tile([1.0, 0.0, 0.0, 0.0], (len(centres_m), 1)),
            centres_m,
            batched_scales=np.full(len(centres_m), _OUR_RADIUS_M),
            lod="off",
        )
        balls.on_click(lambda event: on_click(event.instance_index or 0))
        return balls

    def _draw_bones(self, name: str, joints_m: FloatArray, parents: IntArray) -> None:
        bones_m = np.stack([joints_m, joints_m[parents]], axis=1)[parents >= 0]
        self._scene.add_line_segments(name, bones_m, _BONE_RGB)


def _colours(matches: Matches, selected: Joint, point_count: int) -> tuple[ByteArray, ByteArray]:
    ours = np.full((JOINT_COUNT, 3), _FREE_RGB, np.uint8)
    theirs = np.full((point_count, 3), _FREE_RGB, np.uint8)
    ours[[*LIMB_JOINTS]] = _LACKING_RGB
    for joint, points in matches.items():
        ours[joint] = theirs[[*points]] = joint_colours()[joint]
    ours[selected] = theirs[[*matches.get(selected, ())]] = _SELECTED_RGB
    return ours, theirs
