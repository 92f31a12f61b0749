"""Standard messages, made with rosbags' types so that these tests need no ROS."""

import cv2
import numpy as np
from rosbags.typesys import Stores, get_typestore

from motion_restore.formats.messages.cloud import cloud_layout

STORE = get_typestore(Stores.ROS2_JAZZY)


def message(kind, stamp_ns, **fields):
    stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, 10**9))
    header = STORE.types["std_msgs/msg/Header"](stamp, "camera")
    return STORE.types[f"sensor_msgs/msg/{kind}"](header=header, **fields)


def cloud(rows, stamp_ns=0):
    layout = cloud_layout(rows.dtype, len(rows), STORE.types["sensor_msgs/msg/PointField"])
    return message("PointCloud2", stamp_ns, data=np.frombuffer(rows.tobytes(), np.uint8), **layout)


def image(pixels, encoding="bgr8", stamp_ns=0, padding=0):
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, [(0, 0), (0, padding)], constant_values=77)
    return message(
        "Image",
        stamp_ns,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=int(pixels.dtype.byteorder == ">"),
        step=rows.shape[1],
        data=rows.ravel(),
    )


def compressed(pixels, suffix=".jpg", stamp_ns=0, form="jpeg"):
    data = cv2.imencode(suffix, pixels)[1].ravel()
    return message("CompressedImage", stamp_ns, format=form, data=data)
