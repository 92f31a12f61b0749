"""`sensor_msgs/Image` and `CompressedImage` as frames, from rclpy's messages or rosbags'."""

from typing import Any

import cv2
import numpy as np
from rosbags.image.image import ENCODINGMAP, convert_color

from motion_restore.arrays import ByteArray
from motion_restore.camera.frame import Frame
from motion_restore.camera.picture import Picture
from motion_restore.errors import ChoiceError, InputError
from motion_restore.formats.messages.cloud import stamp_of

MAX_SIDE_PX = 8192

_UNNAMED_COLOURS = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"}
_PLANAR = ("nv12", "nv21")  # half as many rows again hold the colour
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"


def frame_from_image(message: Any) -> Frame:
    """Read a raw or compressed image. A `bgr8` frame shares the message's memory."""
    if not hasattr(message, "format"):
        return Frame.from_bgr(stamp_of(message), _unpack(message))
    picture = decode_picture(bytes(message.data))
    if "compressed rgb" in message.format:  # the encoder was handed red first
        picture = Picture.from_bgr(np.ascontiguousarray(picture.as_bgr()[..., ::-1]))
    return Frame(stamp_of(message), picture)


def decode_picture(data: bytes) -> Picture:
    """Return a JPEG or PNG as the sensor lies. One that is cut short is refused."""
    # A decoder would fill the missing rows with grey.
    cut_short = data.startswith(_JPEG_START) and data.rfind(_JPEG_END) <= data.rfind(_JPEG_SCAN)
    decode = _decode_jpeg if data.startswith(_JPEG_START) else _decode_other
    picture = None if cut_short else decode(data)
    if picture is None:
        raise InputError("The image is not a whole JPEG or PNG. Check the camera and its cable.")
    _check_size(*picture.size_px)
    return picture


def _decode_jpeg(data: bytes) -> Picture | None:
    """Use FFmpeg: OpenCV's libjpeg prints a line for each padded frame of a Logitech camera."""
    import av

    from motion_restore.formats.decoded import picture_of

    codec = av.CodecContext.create("mjpeg", "r")
    codec.thread_count, codec.options = 1, {"max_pixels": str(MAX_SIDE_PX**2)}
    try:
        return picture_of(codec.decode(av.Packet(data))[0])
    except (av.FFmpegError, IndexError):
        return None


def _decode_other(data: bytes) -> Picture | None:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        return None
    return None if image is None else Picture.from_bgr(np.asarray(image, np.uint8))


def _unpack(message: Any) -> ByteArray:
    encoding = _UNNAMED_COLOURS.get(message.encoding, message.encoding)
    if encoding not in ENCODINGMAP:
        raise ChoiceError("image encoding", encoding, ENCODINGMAP)
    _check_size(message.width, message.height)
    *_, sample_name, channels = ENCODINGMAP[encoding]
    sample = np.dtype(sample_name)
    row_count = message.height * 3 // 2 if encoding in _PLANAR else message.height
    rows = _rows(message, row_count, message.width * channels * sample.itemsize)
    stored = rows.view(sample.newbyteorder(">" if message.is_bigendian else "<"))
    pixels = stored.astype(sample, copy=False).reshape(row_count, message.width, channels)
    impossible = f"A {encoding} image cannot be {message.width}x{message.height}. Check its driver."
    if channels == 2 and message.width % 2:  # OpenCV 4.6 would read past the last pair of pixels
        raise InputError(impossible)
    try:
        return np.ascontiguousarray(convert_color(pixels, encoding, "bgr8"), np.uint8)
    except cv2.error as error:
        raise InputError(impossible) from error


def _rows(message: Any, row_count: int, row_bytes: int) -> ByteArray:
    """Return [row_count, row_bytes], without the padding that may end each row."""
    data = np.frombuffer(message.data, np.uint8)
    step = max(message.step, row_bytes)  # some publishers leave it at 0, or count pixels
    expected = row_count * step
    if data.size < expected or (data.size > expected and step != message.step):
        raise InputError(
            f"The {message.width}x{message.height} {message.encoding} image has {data.size} bytes "
            f"instead of {expected}. Check the camera and its driver."
        )
    return np.ascontiguousarray(data[:expected].reshape(row_count, step)[:, :row_bytes])


def _check_size(width_px: int, height_px: int) -> None:
    if not (0 < width_px <= MAX_SIDE_PX and 0 < height_px <= MAX_SIDE_PX):
        raise InputError(
            f"The image is {width_px}x{height_px}. Give 1 to {MAX_SIDE_PX} pixels a side."
        )
