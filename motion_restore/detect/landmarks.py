"""BlazePose's second network, which places the joints of the person in a region."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, LIMBS, SIDES, Joint, sided
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.detect import native
from motion_restore.detect.flow import reach_px, shifts_px
from motion_restore.detect.network import Model, Network
from motion_restore.detect.reading import COUNT, Reading, read
from motion_restore.detect.region import Crop, Region
from motion_restore.stamped import NS_PER_S, Stamped
from motion_restore.vectors import across, cross, unit

_ALIGNMENT = [33, 34]
_OUR_LANDMARKS = [0, 2, 5, 7, 8, 29, 30, 31, 32]  # in the order of `Landmark`
_BEND_GAIN = 0.06  # the network draws bent limbs this much too straight, against rendered truth

# Our joints as blends of BlazePose's left landmarks. Each right one follows its left twin.
_SIDE_BLENDS = {
    "shoulder": {11: 1.0},
    "elbow": {13: 1.0},
    "wrist": {15: 1.0},
    "hand": {17: 0.5, 19: 0.5},  # the knuckles of the little and index fingers
    "hip": {23: 1.0},
    "knee": {25: 1.0},
    "ankle": {27: 1.0},
    "foot": {27: 0.25, 31: 0.75},  # the ball, most of the way from the ankle to the toes
}
_TRUNK_BLENDS = {
    Joint.PELVIS: {23: 0.5, 24: 0.5},
    Joint.NECK: {11: 0.5, 12: 0.5},
    Joint.HEAD: {7: 0.5, 8: 0.5},  # the ears
}


def _blend() -> FloatArray:
    blend = np.zeros((JOINT_COUNT, COUNT))
    for joint, shares in _TRUNK_BLENDS.items():
        blend[joint, list(shares)] = list(shares.values())
    for offset, side in enumerate(SIDES):
        for part, shares in _SIDE_BLENDS.items():
            blend[sided(side, part), np.add(list(shares), offset)] = list(shares.values())
    return blend


def _deepen_bends() -> FloatArray:
    """Move each elbow and knee away from the middle of its limb, which leaves a straight one."""
    deepen = np.eye(JOINT_COUNT)
    for root, middle, end, _ in LIMBS:
        deepen[middle, [root, middle, end]] += _BEND_GAIN * np.array([-0.5, 1.0, -0.5])
    return deepen


_LANDMARKS_TO_JOINTS = _blend()
_DEEPEN_BENDS = _deepen_bends()
_FOLLOWED = _LANDMARKS_TO_JOINTS.any(axis=0)


class Look(NamedTuple):
    """What the network made of a `region`, whose crop was `grey`. The rest is by landmark."""

    stamp_ns: int
    region: Region
    grey: ByteArray
    in_crop_px: FloatArray
    confidence: FloatArray
    relative_m: FloatArray


@dataclass(frozen=True, eq=False)
class Sighting(Stamped):
    """One person in one image: keypoints in the calibration's pixels, and where to look next.

    Hidden joints have the network's guess with a low confidence. The spine has confidence 0.
    `pixels` [20, 2] has the guess even where it lies outside the image. `clothing` [2, 3] is the
    colours of the trunk and the thighs.
    """

    keypoints: Keypoints
    pixels: FloatArray
    clothing: FloatArray
    region: Region
    look: Look

    @property
    def sure_pixels(self) -> FloatArray:
        """[20, 2]: NaN where the network is unsure."""
        return np.where(self.keypoints.confidence[:, None] > 0.5, self.pixels, np.nan)


class LandmarkNetwork:
    """Places one person's joints, by one network or by the mean of two that see the same crop."""

    def __init__(self, models: Sequence[Model], camera: Camera, min_presence: float) -> None:
        self._networks = list(map(Network, models))
        self._side_px = self._networks[0].side_px
        self._camera, self._min_presence = camera, min_presence

    def look(self, frame: Frame, region: Region) -> Sighting | None:
        """Return the person who fills `region`, if there is one."""
        return self._run(frame, region, region.crop(frame.picture, self._side_px))

    def follow(self, frame: Frame, before: Sighting, hurry_s: float) -> Sighting | None:
        """Return the person in their next region: by optical flow if that is plain, or afresh."""
        look, region, side_px = before.look, before.region, self._side_px
        crop = region.crop(frame.picture, side_px)
        if within_px := reach_px((frame.stamp_ns - look.stamp_ns) / NS_PER_S, hurry_s):
            before_px = look.region.to_image(look.in_crop_px / side_px)
            unmoved_px = region.from_image(before_px) * side_px
            points_px = look.in_crop_px - 0.5, unmoved_px - 0.5
            needed = (look.confidence > 0.5) & _FOLLOWED
            moves_px = shifts_px((look.grey, crop.grey()), points_px, needed, within_px)
            if moves_px is not None:
                pixels = region.to_image((unmoved_px + moves_px) / side_px)
                return self._moved(frame, before, pixels)
        return self._run(frame, region, crop)

    def _run(self, frame: Frame, region: Region, crop: Crop) -> Sighting | None:
        rgb = crop.rgb()
        readings = (read(each, rgb, crop.to_picture, self._min_presence) for each in self._networks)
        if not (first := next(readings)):
            return None
        in_crop_px, confidence, in_crop_m = reduce(Reading.merged, filter(None, readings), first)
        pixels = region.to_image(in_crop_px / self._side_px)
        calibrated_px = self._calibrated(pixels, frame)
        crop_to_camera = self._crop_to_camera(region, calibrated_px[_ALIGNMENT[0]])
        relative_m = in_crop_m @ crop_to_camera.T
        return Sighting(
            frame.stamp_ns,
            _keypoints(frame.stamp_ns, calibrated_px, confidence, relative_m),
            _LANDMARKS_TO_JOINTS @ calibrated_px,
            native.clothing(rgb, _LANDMARKS_TO_JOINTS @ in_crop_px),
            Region.around_body(*pixels[_ALIGNMENT]),
            Look(frame.stamp_ns, region, crop.grey(), in_crop_px, confidence, relative_m),
        )

    def _moved(self, frame: Frame, before: Sighting, pixels: FloatArray) -> Sighting:
        look = before.look
        calibrated_px = self._calibrated(pixels, frame)
        keypoints = _keypoints(frame.stamp_ns, calibrated_px, look.confidence, look.relative_m)
        joints_px = _LANDMARKS_TO_JOINTS @ calibrated_px
        return replace(before, stamp_ns=frame.stamp_ns, keypoints=keypoints, pixels=joints_px)

    def _calibrated(self, pixels: FloatArray, frame: Frame) -> FloatArray:
        return np.asarray((pixels + 0.5) * self._camera.size_px / frame.size_px - 0.5)

    def _crop_to_camera(self, region: Region, hips_px: FloatArray) -> FloatArray:
        """Return the axes of the 3D guess, as columns. Its z is the line of sight to the hips."""
        ahead = unit(np.append(self._camera.normalise(hips_px), 1.0))
        right = unit(across(np.append(region.axes[0], 0.0), ahead))
        return np.column_stack([right, cross(ahead, right), ahead])


def _keypoints(
    stamp_ns: int, pixels: FloatArray, confidence: FloatArray, relative_m: FloatArray
) -> Keypoints:
    """Map BlazePose's 39 landmarks to our joints and landmarks."""
    joint_pixels = _DEEPEN_BENDS @ (_LANDMARKS_TO_JOINTS @ pixels)
    joint_confidence = _LANDMARKS_TO_JOINTS @ confidence
    relative_m = relative_m - _LANDMARKS_TO_JOINTS[Joint.PELVIS] @ relative_m
    joints_m = _LANDMARKS_TO_JOINTS @ relative_m
    joints_m[Joint.SPINE] = np.nan
    return Keypoints(
        stamp_ns,
        np.where(joint_confidence[:, None] > 0, joint_pixels, np.nan),
        joint_confidence,
        joints_m,
        np.where(confidence[:, None] > 0, pixels, np.nan)[_OUR_LANDMARKS],
        confidence[_OUR_LANDMARKS],
        relative_m[_OUR_LANDMARKS],
    )
