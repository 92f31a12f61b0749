"""Video4Linux cameras, through OpenCV."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.camera.sizes import UNKNOWN_SIZE, fits
from motion_restore.errors import InputError
from motion_restore.formats.messages.images import decode_picture
from motion_restore.sources.attached import require_camera
from motion_restore.sources.live import LiveCamera
from motion_restore.stamped import NS_PER_S

DEFAULT_SIZE_PX = (1280, 720)
DEFAULT_RATE_HZ = 30.0

_MJPEG = "MJPG"
_MAX_BAD_FRAMES = 30  # in a row
_MAX_AGE_NS = 2 * NS_PER_S

_SMALLER_SIZES_PX = ((1280, 720), (960, 540), (848, 480), (640, 480), (640, 360))
_NEARLY = 0.95


class Device(LiveCamera):
    """An open camera, whose frames are stamped on the wall clock when captured.

    A driver grants the nearest mode that it has. If that is too slow, the largest smaller one that
    reaches the rate and that `suits` is taken instead.
    """

    def __init__(
        self,
        path: Path,
        size_px: tuple[int, int] | None = None,
        rate_hz: float | None = None,
        suits: Callable[[tuple[int, int]], bool] = lambda _: False,
    ) -> None:
        require_camera(path)
        self.path = path
        size_px, rate_hz = size_px or DEFAULT_SIZE_PX, rate_hz or DEFAULT_RATE_HZ
        self._capture = _open(path)
        self._choose_mode(size_px, rate_hz, suits)
        pixel_format = int(self._capture.get(cv2.CAP_PROP_FOURCC)).to_bytes(4, "little")
        self.pixel_format = pixel_format.decode("latin-1")
        self.shortfalls = shortfalls(
            (size_px, rate_hz), (self.size_px, self.rate_hz), self.pixel_format
        )
        width, height = self.size_px
        granted = f"{path} gives {width}x{height} {self.pixel_format} at {self.rate_hz:g} Hz."
        self.description = " ".join([granted, *self.shortfalls])
        if self.pixel_format == _MJPEG:  # OpenCV's own decoding hides a frame that is cut short
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)

    def frames(self, wanted: Callable[[int], bool] = lambda _: True) -> Iterator[Frame]:
        """Yield the frames. One whose stamp is not `wanted` is not decoded."""
        bad_frames = 0
        while bad_frames < _MAX_BAD_FRAMES and self._capture.grab():
            driver_ms = self._capture.get(cv2.CAP_PROP_POS_MSEC)
            stamp_ns = capture_time_ns(driver_ms, time.monotonic_ns(), time.time_ns())
            if not wanted(stamp_ns):
                continue
            frame = self._retrieve(stamp_ns)
            bad_frames = 0 if frame else bad_frames + 1
            if frame:
                yield frame
        raise InputError(
            f"The camera {self.path} gives no images. Check its cable, and plug the cameras into "
            "separate USB controllers."
        )

    def close(self) -> None:
        """Free the camera for other programs."""
        self._capture.release()

    def _choose_mode(
        self, size_px: tuple[int, int], rate_hz: float, suits: Callable[[tuple[int, int]], bool]
    ) -> None:
        if self._ask(size_px, rate_hz):
            return
        for smaller_px in _SMALLER_SIZES_PX:
            worth_asking = math.prod(smaller_px) < math.prod(size_px) and suits(smaller_px)
            if worth_asking and self._ask(smaller_px, rate_hz) and suits(self.size_px):
                return
        self._ask(size_px, rate_hz)

    def _ask(self, size_px: tuple[int, int], rate_hz: float) -> bool:
        """Ask for a mode, note what was granted, and return whether it reaches the rate."""
        get, put = self._capture.get, self._capture.set
        # In this order: the format limits the sizes, and the size limits the rates.
        put(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*_MJPEG))
        put(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
        put(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
        put(cv2.CAP_PROP_FPS, rate_hz)
        self.size_px = int(get(cv2.CAP_PROP_FRAME_WIDTH)), int(get(cv2.CAP_PROP_FRAME_HEIGHT))
        granted_hz = get(cv2.CAP_PROP_FPS)  # -1 if the driver will not say
        self.rate_hz = granted_hz if 0 < granted_hz < np.inf else rate_hz
        return self.rate_hz >= _NEARLY * rate_hz

    def _retrieve(self, stamp_ns: int) -> Frame | None:
        try:
            got, data = self._capture.retrieve()
            if not got:
                return None
            if self.pixel_format == _MJPEG:
                return Frame(stamp_ns, decode_picture(data.tobytes()))
            return Frame.from_bgr(stamp_ns, np.asarray(data, np.uint8))
        except (InputError, cv2.error):
            return None


def open_device(
    path: Path, lens: Camera | None, size_px: tuple[int, int] | None, rate_hz: float | None = None
) -> Device:
    """Open a webcam at the size asked for, or else in the best mode that suits its calibration."""
    if size_px or not lens:
        return Device(path, size_px, rate_hz, suits=lambda _: not size_px)
    if lens.size_px == UNKNOWN_SIZE:
        return Device(path, None, rate_hz)
    return Device(path, lens.size_px, rate_hz, suits=lambda size_px: fits(lens, size_px))


def capture_time_ns(driver_ms: float, monotonic_ns: int, wall_ns: int) -> int:
    """Move a driver's stamp from the monotonic clock to the wall clock, given both clocks now.

    A frame may have waited in the driver's queue, so now is only the fallback, for a driver that
    gives no stamp or uses another clock.
    """
    age_ns = monotonic_ns - round(driver_ms * 1e6)
    return wall_ns - age_ns if 0 <= age_ns <= _MAX_AGE_NS else wall_ns


def shortfalls(
    asked: tuple[tuple[int, int], float], granted: tuple[tuple[int, int], float], pixel_format: str
) -> list[str]:
    """Compare two modes, each a size and a rate. Return a sentence for each thing not granted."""
    (width, height), rate_hz = asked
    notes = []
    if granted[0] != (width, height):
        notes.append(f"It has no {width}x{height} mode at {rate_hz:g} Hz.")
    if granted[1] < _NEARLY * rate_hz:
        notes.append(f"It does not reach {rate_hz:g} Hz; a smaller --size may.")
    if pixel_format != _MJPEG:
        notes.append("It has no MJPEG, so two such cameras may not fit on one USB controller.")
    return notes


def _open(path: Path) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(str(path), cv2.CAP_V4L2)
    if not capture.isOpened():
        raise InputError(
            f"The camera {path} is busy, or has no format that OpenCV reads. Close other programs "
            "that use it."
        )
    return capture
