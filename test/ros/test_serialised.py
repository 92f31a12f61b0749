"""Clouds that are written and read as bytes, against ROS's own serialiser."""

import numpy as np
import pytest
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2

from motion_restore.formats.messages.cloud import Cloud, stamp_of
from motion_restore.ros.topics.serialised import CloudReader, cloud_bytes

STAMP_NS = 1_800_000_000_999_999_999
WIDE, RENAMED = (np.dtype([(name, "<f4") for name in names]) for names in ("xyz", "uvw"))
ODD = np.dtype([("x", "<f4"), ("source", "u1")])


def rows(kind, count, fill=None):
    noise = np.random.default_rng(count).integers(0, 256, count * kind.itemsize, np.uint8)
    return (noise if fill is None else np.full_like(noise, fill)).view(kind)


@pytest.mark.parametrize("frame", ["", "a", "world", "병동/world"])
@pytest.mark.parametrize(("kind", "count"), [(WIDE, 20), (WIDE, 0), (ODD, 1), (ODD, 3)])
def test_ros_reads_what_was_written(kind, count, frame):
    cloud = deserialize_message(cloud_bytes(rows(kind, count), STAMP_NS, frame), PointCloud2)
    assert (stamp_of(cloud), cloud.header.frame_id, cloud.width) == (STAMP_NS, frame, count)
    assert tuple(field.name for field in cloud.fields) == kind.names
    assert cloud.data.tobytes() == rows(kind, count).tobytes()


def test_a_reader_agrees_with_ros_while_the_layout_and_the_frame_change():
    reader, random = CloudReader(), np.random.default_rng(0)
    for index in range(200):
        kind, frame = (WIDE, RENAMED, ODD)[random.integers(3)], random.choice(["left", "rear"])
        count = random.choice([0, 1, 20])
        for fill in random.permutation([0, 255, None]):
            raw = cloud_bytes(rows(kind, count, fill), STAMP_NS + index, str(frame))
            quick, plain = reader.read(raw), Cloud.of(deserialize_message(raw, PointCloud2))
            assert (*quick[:2], quick.data.tobytes()) == (*plain[:2], plain.data.tobytes())
