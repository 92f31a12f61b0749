"""What the two detector nodes share: images in, and keypoints and a preview out."""

import time
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, PointCloud2
from std_msgs.msg import String

from motion_restore.analysis.events import encode, event
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.camera.rig import Rig
from motion_restore.camera.sizes import UNKNOWN_SIZE, fit_to_size
from motion_restore.checks.setup import without_person
from motion_restore.checks.steadiness import Steadiness, moved_text
from motion_restore.checks.workload import Workload, slow_text
from motion_restore.errors import InputError
from motion_restore.ros.capture.camera_publisher import CameraPublisher
from motion_restore.ros.capture.image_input import OWN_TOPIC, ImageInput
from motion_restore.ros.capture.preview import Preview
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.watchdog import Watchdog, declare_timeout
from motion_restore.ros.topics.cameras import (
    declare_rig,
    declare_unit,
    optical_frame,
    own_camera_index,
    with_intrinsics,
)
from motion_restore.ros.topics.messages import keypoints_bytes
from motion_restore.stamped import Clock, Tick

_LENS_TOLERANCE = 0.03  # of the focal length


class DetectorNode(StageNode, ABC):
    """From one camera's images to `keypoints`, which are in the calibration's own pixels.

    So a triangulator needs only the calibration, whatever the images' size or intrinsics. Without
    `listen`, the caller passes frames to `hand`.
    """

    def __init__(self, name: str, *, listen: bool = True, **options: Any) -> None:
        super().__init__(name, **options)
        rig = without_person(declare_rig(self), declare_unit(self)).rig
        self.rig = Rig(tuple(map(_with_a_size, rig.cameras)))
        self.camera_index = own_camera_index(self, rig)
        topic = self.parameter("image_topic", OWN_TOPIC, "The images, raw or compressed.")
        previewing = self.parameter("preview", True, "Offer small pictures for the browser view.")
        self._mirrored = self.parameter("mirrored", False, "The images are mirrored, as selfies.")
        self._trusts_info = self.parameter(
            "use_camera_info", False, "Take a raw topic's intrinsics from its camera_info."
        )
        self._calibrated = self._lens = rig.cameras[self.camera_index]
        self._fitted: Camera | None = None
        self._info: tuple[object, ...] = ()
        self._stamps = Clock()
        self._frame_id = optical_frame(self.frame_prefix)
        self._publisher = self.create_publisher(PointCloud2, "keypoints", qos.RELIABLE)
        self.rig_namespace = self.get_namespace().rpartition("/")[0]
        self._events = self.create_publisher(String, f"{self.rig_namespace}/events", qos.EVENTS)
        self._steadiness, self.workload = Steadiness(), Workload()
        self._preview = Preview(self, self._frame_id) if previewing else None
        self._watchdog = Watchdog(
            self,
            declare_timeout(self),
            f"The topic {self.resolve_topic_name(topic)}",
            "Check its name, and that its camera and driver are running.",
        )
        if listen:
            ImageInput(self, topic, self._take)
        else:
            self.hand = self.guard(topic, self._take)
        folder, slash, image = topic.removesuffix("/compressed").rpartition("/")
        self._rectified = "_rect" in image
        # Another driver's images are offered again with our frame and intrinsics, as RViz needs.
        foreign = folder != self.get_namespace() and topic != OWN_TOPIC
        self._relay = CameraPublisher(self) if foreign else None
        if topic != OWN_TOPIC:  # our own driver only repeats the calibration
            self.subscribe(CameraInfo, f"{folder}{slash}camera_info", self._on_info, qos.NEWEST)

    @abstractmethod
    def detect(self, frame: Frame) -> Keypoints:
        """Return the keypoints of a frame, scaled to the size of this camera in `rig`."""

    def _take(self, frame: Frame) -> None:
        start_s = time.monotonic()
        self._watchdog.feed()
        self._detect_and_publish(frame)
        self.workload.step(start_s, time.monotonic())
        if self.workload.slow_hz and not self.pace:
            self.health.warn("slow", slow_text(self._calibrated.name, self.workload.slow_hz))
        else:
            self.health.clear("slow")

    def _detect_and_publish(self, frame: Frame) -> None:
        frame = self._stamped(frame.flipped() if self._mirrored else frame)
        if self._stamps.step(frame.stamp_ns) is Tick.LATE or not (camera := self._camera_of(frame)):
            return
        found, size_px = self.detect(frame), self.rig.cameras[self.camera_index].size_px
        in_image = calibrated = found
        if size_px != frame.size_px:
            scale = np.divide(frame.size_px, size_px)
            in_image = calibrated = found.remapped(lambda pixels: (pixels + 0.5) * scale - 0.5)
        rescaled = camera is not self._lens and (camera.matrix != self._lens.matrix).any()
        if rescaled or self._lens is not self._calibrated:
            calibrated = in_image.remapped(
                lambda pixels: self._calibrated.project(camera.position_m + camera.rays(pixels))
            )
        self._publisher.publish(keypoints_bytes(calibrated, self._frame_id))
        if self._steadiness.step(frame, in_image, frame.size_px):
            self._tell_of_move(frame)
        if self._relay:
            self._relay.publish(frame, camera)
        if self._preview:
            self._preview.offer(frame, in_image)

    def _tell_of_move(self, frame: Frame) -> None:
        name = self._calibrated.name
        self.health.warn("moved", moved_text(name))
        self._events.publish(String(data=encode(event("camera_moved", frame.time_s, camera=name))))

    def _stamped(self, frame: Frame) -> Frame:
        if frame.stamp_ns > 0:
            return frame
        self.health.warn(
            "stamps",
            f"The images of {self._lens.name} have no stamps, so their arrival is taken as their "
            "time. Have the driver stamp them, for better accuracy.",
        )
        return frame.at(self.get_clock().now().nanoseconds or time.time_ns())

    def _camera_of(self, frame: Frame) -> Camera | None:
        """Return the camera that takes images of this size, if the calibration allows one."""
        if self._fitted is None or self._fitted.size_px != frame.size_px:
            try:
                self._fitted, note = fit_to_size(self._lens, frame.size_px)
            except InputError as error:
                self._fitted = None
                self.health.error("size", str(error))
            else:
                self.health.note("size", note) if note else self.health.clear("size")
        return self._fitted

    def _on_info(self, info: CameraInfo) -> None:
        content = (info.width, info.height, *info.k, *info.d)
        if content == self._info:
            return
        self._info, self._lens, self._fitted = content, self._calibrated, None
        self.health.clear("lens")
        if not (self._rectified or self._trusts_info):
            self._compare(info)
        elif lens := with_intrinsics(self._calibrated, info, rectified=self._rectified):
            self._lens = lens

    def _compare(self, info: CameraInfo) -> None:
        """Drivers ship sample intrinsics, so the calibration wins. Say so if the two differ."""
        filed = self.rig.cameras[self.camera_index]
        if not (info.k[0] > 0 and info.width):
            return
        ratio = info.k[0] / info.width * filed.size_px[0] / filed.matrix[0, 0]
        if abs(ratio - 1) > _LENS_TOLERANCE:
            self.health.note(
                "lens",
                f"The focal length in the camera_info of {filed.name} is {ratio:.2f} times the "
                "calibration's, and is not used. To use it, set the parameter use_camera_info.",
            )


def _with_a_size(camera: Camera) -> Camera:
    """Put the optical centre in the middle, where the calibration states no size."""
    width_px, height_px = (round(2 * centre_px) for centre_px in camera.matrix[:2, 2])
    unknown = camera.size_px == UNKNOWN_SIZE
    return replace(camera, size_px=(width_px, height_px)) if unknown else camera
