"""From a picture of parts to the six features, as keypoints."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import BoolArray, ByteArray, FloatArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, Joint, Limb
from motion_restore.detect.blobs import trunk
from motion_restore.detect.blobs.colours import Part
from motion_restore.detect.blobs.extremities import Kind, find_pair, trace_limbs
from motion_restore.detect.blobs.runs import find_blobs
from motion_restore.detect.blobs.silhouette import PartImage
from motion_restore.detect.blobs.t_pose import TPose
from motion_restore.detect.blobs.trunk import having
from motion_restore.detect.keypoints import TRACE_CONFIDENCE

_MEMORY_S = 0.5
_SCALE_TIME_CONSTANT_S = 0.5
_SCALE_RANGE = (0.5, 2.0)
_T_POSE_EXPOSURE = 0.93  # other poses hide some of the body behind itself
_HAND_AREA_RANGE, _FOOT_AREA_RANGE = (0.0015, 0.005), (0.002, 0.008)


@dataclass(frozen=True)
class Build:
    """The person in the T-pose's image. Areas are shares of the squared height."""

    height_px: float
    body_area: float
    hand_area: float
    foot_area: float
    bare_arms: bool
    bare_legs: bool

    @classmethod
    def measured(cls, parts: PartImage, t_pose: TPose) -> "Build":
        """Measure the labelled picture of a T-pose."""
        pixels = np.argwhere(parts.labels)[:, ::-1] + parts.origin_px
        labels, height_px, joints = (
            parts.labels[parts.labels > 0],
            t_pose.height_px,
            t_pose.joints_px,
        )

        def area(part: Part, places: FloatArray, radius: float) -> float:
            gaps = np.linalg.norm(pixels - places[:, None], axis=2).min(axis=0)
            return float(having(labels[gaps < radius * height_px], part).sum()) / height_px**2 / 2

        arms, legs = (joints[np.array(list(limbs.values())).T] for limbs in (ARMS, LEGS))
        forearms, shanks = 0.7 * arms[1] + 0.3 * arms[2], (legs[1] + legs[2]) / 2
        bare_arms = area(Part.SKIN, forearms, 0.02) > area(Part.SHIRT, forearms, 0.02)
        return cls(
            height_px,
            len(pixels) / height_px**2,
            float(
                np.clip(area(Part.SKIN, arms[3], 0.05 if bare_arms else 0.09), *_HAND_AREA_RANGE)
            ),
            float(np.clip(area(Part.SHOE, legs[3], 0.1), *_FOOT_AREA_RANGE)),
            bare_arms,
            area(Part.SKIN, shanks, 0.03) > area(Part.TROUSERS, shanks, 0.03),
        )


class FeatureFinder:
    """Finds the features in each picture, preferring candidates near the last ones.

    The pelvis is the root, and the spine the torso's middle. A hand or foot is its blob's centre,
    the wrist or ankle is where the blob meets its limb, and the elbow or knee is further along.
    Left and right only follow on from the last picture: the views together decide which is which.
    """

    def __init__(self, build: Build, joints_px: FloatArray | None = None) -> None:
        self._build = build
        self._hands = Kind(build.hand_area, 0.8, 0.145, 0.023, build.bare_arms)
        self._feet = Kind(build.foot_area, 0.9, 0.243, 0.033)
        self._height_px = build.height_px
        self._last_px = np.full((JOINT_COUNT, 2), np.nan) if joints_px is None else joints_px.copy()
        self._unseen_s = np.zeros(JOINT_COUNT)

    def step(self, parts: PartImage | None, dt_s: float) -> tuple[FloatArray, FloatArray]:
        """Return pixels [20, 2] and confidences [20]."""
        self._unseen_s += dt_s
        self._last_px[self._unseen_s > _MEMORY_S] = np.nan
        found = np.tile([np.nan, np.nan, 0.0], (JOINT_COUNT, 1))
        if parts is not None:
            self._rescale(parts.labels, dt_s)
            self._find(parts.labels, self._last_px - parts.origin_px, found)
            found[:, :2] += parts.origin_px
        seen = np.isfinite(found[:, 0]) & (found[:, 2] > 0)
        self._last_px[seen], self._unseen_s[seen] = found[seen, :2], 0.0
        return np.where(seen[:, None], found[:, :2], np.nan), np.where(seen, found[:, 2], 0.0)

    def _rescale(self, labels: ByteArray, dt_s: float) -> None:
        """Follow the person's size as they come nearer or go further."""
        build = self._build
        height_px = np.sqrt(np.count_nonzero(labels) / build.body_area / _T_POSE_EXPOSURE)
        height_px = np.clip(height_px, *np.multiply(_SCALE_RANGE, build.height_px))
        self._height_px += min(dt_s / _SCALE_TIME_CONSTANT_S, 1.0) * (height_px - self._height_px)

    def _find(self, labels: ByteArray, before: FloatArray, found: FloatArray) -> None:
        height_px = self._height_px
        shirt = trunk.find_shirt(labels, before[Joint.SPINE], height_px)
        if shirt is None:
            return
        head = trunk.find_head(labels, shirt.centre, before[Joint.HEAD], height_px)
        labels = trunk.without_head(labels, head, shirt.centre, height_px)
        if (torso := trunk.find_torso(labels, shirt, height_px)) is None:
            return
        for joint, pixel in zip(_TRUNK, (torso.root, torso.middle, head), strict=True):
            found[joint] = *pixel, 1.0
        skin, trousers = having(labels, Part.SKIN), having(labels, Part.TROUSERS)
        shoes = having(labels, Part.SHOE)
        shoes[shirt.index] = False
        if self._build.bare_legs:
            legs = _bare_legs(skin, shoes, height_px)
            skin, trousers = skin & ~legs, trousers | legs
        for limbs, own, cloth, kind in (
            (ARMS, skin, having(labels, Part.SHIRT), self._hands),
            (LEGS, shoes, trousers, self._feet),
        ):
            self._find_limbs(list(limbs.values()), own, cloth, kind, before, found)

    def _find_limbs(
        self,
        limbs: list[Limb],
        own: BoolArray,
        cloth: BoolArray,
        kind: Kind,
        before: FloatArray,
        found: FloatArray,
    ) -> None:
        last = before[[limb.tip for limb in limbs]]
        pair = find_pair(own, cloth, kind, found[Joint.SPINE, :2], last, self._height_px)
        traces = trace_limbs(pair, own, cloth, kind, self._height_px)
        centres = np.reshape([candidate.blob.centre for candidate in pair], (-1, 1, 2))
        moves = np.nan_to_num(np.linalg.norm(centres - last, axis=2), nan=0.3 * self._height_px)
        if moves[:, ::-1].trace() < moves.trace():
            limbs = limbs[::-1]
        for limb, candidate, trace in zip(limbs, pair, traces, strict=False):
            found[limb.tip] = *candidate.blob.centre, candidate.merit
            found[limb.end] = *trace.cuff, candidate.merit
            found[limb.middle] = *trace.further, TRACE_CONFIDENCE * trace.clarity


_TRUNK = (Joint.PELVIS, Joint.SPINE, Joint.HEAD)


def _bare_legs(skin: BoolArray, shoes: BoolArray, height_px: float) -> BoolArray:
    """Return the skin that reaches down to a shoe."""
    near_shoe = trunk.thickness(~shoes) < 0.04 * height_px
    legs = np.zeros_like(skin)
    for blob in find_blobs(skin):
        legs[blob.index] = near_shoe[blob.index].any()
    return legs
