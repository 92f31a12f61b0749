"""BlazePose's second network, which places the joints of the person in a region."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.detect import native
from motion_restore.detect.flow import Flow, Reaches
from motion_restore.detect.network import Model, Network
from motion_restore.detect.reading import Reading, read
from motion_restore.detect.region import Region
from motion_restore.stamped import Stamped

_ALIGNMENT = slice(33, 35)


class Look(NamedTuple):
    """What optical flow carries on from the network's look at a `region`, by landmark."""

    region: Region
    confidence: FloatArray
    relative_m: FloatArray
    flow: Flow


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
        self._size_px = np.array(camera.size_px, float)

    def look(
        self, frame: Frame, region: Region, before: Look | None = None, wary: bool = False
    ) -> Sighting | None:
        """Return the person who fills `region`, if there is one. They were last seen `before`.

        A `wary` look allows half the doubt. It is for a newcomer, whom furniture can pass for.
        """
        presence = (1 + self._min_presence) / 2 if wary else self._min_presence
        crop = region.crop(frame.picture, self._side_px)
        rgb = crop.rgb()
        readings = (read(each, rgb, crop.to_picture, presence) for each in self._networks)
        if not (first := next(readings)):
            return None
        in_crop_px, confidence, in_crop_m = reduce(Reading.merged, filter(None, readings), first)
        hips_px, above_px = region.to_image(in_crop_px[_ALIGNMENT] / self._side_px)
        sight = self._camera.normalise((hips_px + 0.5) * self._size_px / frame.size_px - 0.5)
        relative_m = native.in_camera_m(in_crop_m, sight, region.turn_rad)
        pixels, *fields = native.keypoints(
            in_crop_px, confidence, relative_m, crop.to_picture, self._size_px
        )
        flow = Flow(frame.stamp_ns, crop, in_crop_px, confidence, before and before.flow)
        return Sighting(
            frame.stamp_ns,
            Keypoints(frame.stamp_ns, *fields),
            pixels,
            native.clothing(rgb, in_crop_px),
            Region.around_body(hips_px, above_px),
            Look(region, confidence, relative_m, flow),
        )

    def follow(
        self, frame: Frame, before: Sighting, reaches: Reaches, hurry_s: float
    ) -> Sighting | None:
        """Return the person: by optical flow if that is plain, or afresh in their next region."""
        region, confidence, relative_m, flow = before.look
        if reach_px := flow.reach_px(frame.stamp_ns, reaches, hurry_s):
            crop = region.crop(frame.picture, self._side_px)
            if (in_crop_px := flow.moved_px(frame.stamp_ns, crop.grey(), reach_px)) is not None:
                pixels, *fields = native.keypoints(
                    in_crop_px, confidence, relative_m, crop.to_picture, self._size_px
                )
                keypoints = Keypoints(frame.stamp_ns, *fields)
                return replace(before, stamp_ns=frame.stamp_ns, keypoints=keypoints, pixels=pixels)
        return self.look(frame, before.region, before.look)
