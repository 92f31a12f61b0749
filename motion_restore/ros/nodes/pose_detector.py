"""The `pose_detector` node: the patient's joints in one camera's images, by the pose network."""

import time
from functools import partial
from pathlib import Path
from typing import Any

from sensor_msgs.msg import PointCloud2

from motion_restore.assets.weights import pose_weights
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.detect.network import runtime
from motion_restore.detect.pose import PoseDetector, PoseSettings
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.surveys import survey_from_cloud, survey_rows
from motion_restore.ros.capture.detector import DetectorNode
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.serialised import cloud_bytes

_BETWEEN_30_HZ_S, _BETWEEN_15_HZ_S = 0.025, 0.055

runtime()  # with the other imports, so that cameras which start together share it


class PoseDetectorNode(DetectorNode):
    """From `image_raw` to `keypoints`. The cameras agree on the patient through `people`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("pose_detector", **options)
        settings = self.settings(PoseSettings)
        folder = self.parameter("models", "", "The network's folder. Empty uses the cache.")
        weights = pose_weights(Path(folder) if folder else None)
        self._detector = PoseDetector(weights, self.rig, self.camera_index, settings)
        self._people = self.create_publisher(PointCloud2, "people", qos.RELIABLE)
        for index, name in enumerate(self.rig.names):
            if index != self.camera_index:
                topic = f"{self.rig_namespace}/{name}/people"
                self.subscribe(Cloud, topic, partial(self._on_people, index))

    def detect(self, frame: Frame) -> Keypoints:
        """Return the patient's joints."""
        keypoints = self._detector.step(frame, self._hurry_s())
        if survey := self._detector.news():
            self._people.publish(cloud_bytes(survey_rows(survey), survey.stamp_ns, ""))
        return keypoints

    def _hurry_s(self) -> float:
        """Optical flow also takes the frames that would otherwise be dropped."""
        if self.pace:
            return 0.0
        return _BETWEEN_15_HZ_S if self.workload.strained(time.monotonic()) else _BETWEEN_30_HZ_S

    def _on_people(self, camera_index: int, message: Cloud) -> None:
        self._detector.hear(camera_index, survey_from_cloud(message))


def main() -> None:
    """Run the node."""
    run(PoseDetectorNode)


if __name__ == "__main__":
    main()
