"""The `bag_player` node: a bag's cameras at their own speed, as images or as keypoints."""

import heapq
from collections.abc import Iterator
from pathlib import Path

from sensor_msgs.msg import PointCloud2

from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.errors import ChoiceError, InputError
from motion_restore.ros.capture.camera_publisher import CameraPublisher
from motion_restore.ros.capture.playback import Playback
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.cameras import declare_rig, optical_frame
from motion_restore.ros.topics.messages import keypoints_bytes
from motion_restore.sources.bag_cameras import BagCamera, bag_cameras
from motion_restore.stamped import to_ns

_SAME_CLOCK_NS = to_ns(10.0)


class _Channel:
    """One recorded camera and its publishers."""

    def __init__(self, node: StageNode, camera: Camera, recorded: BagCamera) -> None:
        self.recorded, self._camera = recorded, camera
        self._frame_id = optical_frame(f"{node.frame_prefix}{camera.name}/")
        name = camera.name
        if recorded.size_px:
            self._images = CameraPublisher(node, f"{name}/")
        else:
            self._keypoints = node.create_publisher(PointCloud2, f"{name}/keypoints", qos.RELIABLE)

    def items(self, first_ns: int) -> Iterator[tuple[int, Frame | Keypoints, "_Channel"]]:
        """Yield each item with its time in the bag, which begins at `first_ns`."""
        if self.recorded.start_ns - first_ns > _SAME_CLOCK_NS:
            first_ns = self.recorded.start_ns
        items = self.recorded.frames() if self.recorded.size_px else self.recorded.keypoints()
        return ((item.stamp_ns - first_ns, item, self) for item in items)

    def publish(self, item: Frame | Keypoints) -> None:
        if isinstance(item, Keypoints):
            self._keypoints.publish(keypoints_bytes(item, self._frame_id))
        else:
            self._images.publish(item, self._camera)


class BagPlayerNode(StageNode):
    """Keeps the recorded stamps. Each lap of a loop follows on from the last.

    After a restart it skips to where it should be.
    """

    def __init__(self) -> None:
        super().__init__("bag_player")
        rig = declare_rig(self)
        path = self.parameter("bag", "", "The bag's folder or file.")
        topics = self.list_parameter("topics", "", "The recorded topic of each camera.")
        recorded = {camera.topic: camera for camera in bag_cameras(Path(path))}
        if len(topics) != len(rig):
            raise InputError(f"Give the parameter topics one for each of {', '.join(rig.names)}.")
        if unknown := set(topics) - recorded.keys():
            raise ChoiceError("topic", unknown.pop(), recorded)
        self._channels = [
            _Channel(self, camera, recorded[topic])
            for camera, topic in zip(rig.cameras, topics, strict=True)
        ]
        self._playback = Playback(self)
        self.in_thread(self._play)

    def _play(self) -> None:
        start_ns = self._playback.start_ns()
        resume_ns, shift_ns = self._playback.now_ns(), 0
        while not self.closing.is_set():
            shift_ns += self._lap(start_ns, shift_ns, resume_ns)
            for channel in self._channels:
                if channel.recorded.damage:
                    self.health.warn(channel.recorded.topic, channel.recorded.damage)
            if not self._playback.loop:
                self._playback.finish()
                self.finished = True
                return

    def _lap(self, start_ns: int, shift_ns: int, resume_ns: int) -> int:
        """Play the bag once, and return how long it is."""
        first_ns = min(channel.recorded.start_ns for channel in self._channels)
        streams = [channel.items(first_ns) for channel in self._channels]
        position_ns = 0
        for position_ns, item, channel in heapq.merge(*streams, key=lambda entry: entry[0]):
            due_ns = start_ns + shift_ns + position_ns
            if not self._playback.wait_until(due_ns):
                break
            if due_ns >= resume_ns:
                channel.publish(item.at(item.stamp_ns + shift_ns))
        return position_ns + to_ns(1 / self._channels[0].recorded.rate_hz)


def main() -> None:
    """Run the node."""
    run(BagPlayerNode)


if __name__ == "__main__":
    main()
