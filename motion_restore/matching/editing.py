"""A joint map while somebody edits it."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import ARMS, LEGS, Joint
from motion_restore.matching.capture import Capture, JointMap
from motion_restore.matching.match import LIMB_JOINTS, apply_matches, match_joints

_SHOWN_SIZE_M = 1.7
_TWINS = [(limbs["left"].root, limbs["right"].root) for limbs in (ARMS, LEGS)]


class MapEditor:
    """Starts from the automatic matches, with those of `joint_map` on top."""

    def __init__(self, capture: Capture, joint_map: JointMap) -> None:
        self.capture = capture
        self.point_names = capture.short_names()
        self.matches = match_joints(capture, joint_map)
        self.up = joint_map.up
        self._unit_m = joint_map.unit_m

    def pair(self, joint: Joint, point: int, *, average: bool = False) -> None:
        """Put the joint at the point, or at the mean of its present points and that one."""
        present = self.matches.get(joint, ()) if average else ()
        self.matches[joint] = tuple(dict.fromkeys((*present, point)))

    def delete(self, joint: Joint) -> None:
        """Leave the joint unmatched."""
        self.matches.pop(joint, None)

    @property
    def lacking(self) -> list[Joint]:
        """The unmatched limb joints, which will be empty in the motion."""
        return [joint for joint in LIMB_JOINTS if joint not in self.matches]

    def names(self, joint: Joint) -> tuple[str, ...]:
        """Return the names of a joint's points."""
        return tuple(self.point_names[point] for point in self.matches.get(joint, ()))

    def as_map(self) -> JointMap:
        """Return a map that decides every joint, so that it reads the same in later versions."""
        return JointMap({joint: self.names(joint) for joint in Joint}, self._unit_m, self.up)

    def shown_points_m(self, frame: int) -> FloatArray:
        """Return a frame's points [points, 3] at a person's size, on the origin and facing +x."""
        joint_map = JointMap(unit_m=self._unit_m or self.capture.unit_m or 1.0, up=self.up)
        file_to_world = apply_matches(self.capture, joint_map, self.matches).file_to_world
        points = self.capture.positions[frame] @ file_to_world.T
        if self.capture.parents is None:
            points[(points == 0).all(axis=1)] = np.nan
        left = sum(
            np.nan_to_num(points[self.matches[a][0]] - points[self.matches[b][0]])
            for a, b in _TWINS
            if a in self.matches and b in self.matches
        ) + np.zeros(3)
        level = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * np.arctan2(left[0], left[1]))
        points = np.column_stack([level.real, level.imag, points[:, 2]])
        low, high = np.fmin.reduce(points), np.fmax.reduce(points)
        base = np.append((low + high)[:2] / 2, low[2])
        return np.asarray((points - base) * _SHOWN_SIZE_M / max((high - low).max(), 1e-9))
