"""From some observed points to the whole skeleton."""

import math
from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import BoolArray
from motion_restore.body.joints import JOINT_COUNT, LIMBS, Joint
from motion_restore.body.limits import JointGroup
from motion_restore.body.points import Points, Source
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import HEIGHT_RANGE_M, Proportions
from motion_restore.body.skeleton import Skeleton
from motion_restore.errors import InputError
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS, TIPS, pose_from_positions
from motion_restore.ik.learner import Learner
from motion_restore.ik.measure import CAMERA_NOISE_M
from motion_restore.ik.placer import Placer
from motion_restore.ik.trunk import LOWER_TRUNK, TRUNK, UPPER_TRUNK
from motion_restore.settings import Settings, setting

METHODS = ("prior", "published")

_MAX_GAP_S = 0.5
_NEW_PERSON_S = 10.0
_INFERRED_CONFIDENCE = 0.5  # of the seen joints' mean
_ANKLES = JointGroup(ENDS[2:])
_UNSEEN_DORSIFLEXION_RAD = math.radians(-20.0), math.radians(35.0)


@dataclass(frozen=True)
class IkSettings(Settings):
    """Settings of `IkSolver`."""

    method: str = setting(
        METHODS[0],
        "How unseen joints are inferred: by a posture prior, or by the published d1 + d2 choice.",
        choices=METHODS,
    )
    height_m: float = setting(
        0.0, "The person's stature, or 0 if unknown.", within=(0.0, HEIGHT_RANGE_M[1])
    )
    noise_m: float = setting(
        CAMERA_NOISE_M, "Standard deviation of a fully confident point.", within=(1e-4, 0.2)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.height_m < HEIGHT_RANGE_M[0]:
            raise InputError(
                f"height_m is {self.height_m}. Give {HEIGHT_RANGE_M[0]} or more, or 0."
            )


class IkSolver:
    """Gives all 20 joints, with constant bone lengths and within the anatomical limits."""

    def __init__(
        self, settings: IkSettings | None = None, proportions: Proportions | None = None
    ) -> None:
        """Keep the given `proportions`, or else learn them, and anew after a long absence."""
        self._settings = settings or IkSettings()
        self._given = proportions
        self._learner, self._placer = self._new_learner(), self._new_placer()
        self._previous: Points | None = None

    @property
    def settled(self) -> bool:
        """Whether the proportions are good enough to keep."""
        return self._given is not None or self._learner.settled

    def step(self, points: Points) -> Skeleton:
        """Return the skeleton nearest to the points. It is lost if none is on the trunk.

        A seen joint keeps its source and confidence. The others are inferred, and have
        confidence 0 if they were only left at rest.
        """
        if not points.known[TRUNK].any():
            proportions = self._given or self._learner.proportions
            return Skeleton(Points.missing(points.stamp_ns), None, proportions)
        dt_s = points.seconds_since(self._previous) if self._previous else 0.0
        self._previous = points
        if dt_s > _NEW_PERSON_S:
            self._learner = self._new_learner()
        proportions = self._given or self._learner.step(points, dt_s)
        if not 0 < dt_s <= _MAX_GAP_S:
            self._placer, dt_s = self._new_placer(), math.inf
        known = points.known
        pose = pose_from_positions(self._placer.step(points, proportions, dt_s))
        if (unseen_feet := known[ENDS[2:]] & ~known[TIPS[2:]]).any():
            _level_feet(pose, unseen_feet)
        inferred = _INFERRED_CONFIDENCE * points.confidence[known].mean() * (_EVIDENCE @ known)
        solved = Points(
            points.stamp_ns,
            pose.positions_m(proportions),
            np.where(known, points.confidence, inferred),
            np.where(known, points.source, Source.INFERRED).astype(np.uint8),
        )
        return Skeleton(solved, pose, proportions)

    def _new_learner(self) -> Learner:
        return Learner(self._settings.height_m, self._settings.noise_m)

    def _new_placer(self) -> Placer:
        return Placer(self._settings.noise_m, published=self._settings.method == "published")


def _level_feet(pose: Pose, which: BoolArray) -> None:
    """Turn the chosen feet, as far as an ankle easily goes, until their soles are level."""
    shanks = pose.rotations[Joint.PELVIS] @ pose.rotations[ROOTS[2:]] @ pose.rotations[MIDDLES[2:]]
    angles_rad = np.zeros((2, 3))
    angles_rad[:, 0] = np.arctan2(-shanks[:, 2, 0], shanks[:, 2, 2]).clip(*_UNSEEN_DORSIFLEXION_RAD)
    pose.rotations[_ANKLES.joints[which]] = _ANKLES.rotations(angles_rad)[which]


def _evidence() -> BoolArray:
    """Return [20, 20]: whether seeing the column's joint says where the row's is."""
    evidence = np.zeros((JOINT_COUNT, JOINT_COUNT), np.bool_)
    evidence[np.ix_([*LOWER_TRUNK, Joint.SPINE], LOWER_TRUNK)] = True
    evidence[np.ix_(UPPER_TRUNK, UPPER_TRUNK)] = True
    for limb in LIMBS:
        evidence[np.ix_(limb, [limb.end, limb.tip])] = evidence[limb.root, limb.middle] = True
    return evidence


_EVIDENCE = _evidence()
