"""Video files, read with each frame's own time."""

import math
import re
from collections import deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import InputContainer

from motion_restore.arrays import ByteArray
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.camera.sizes import UNKNOWN_SIZE, fits
from motion_restore.errors import InputError
from motion_restore.formats.decoded import picture_of
from motion_restore.formats.files import MEGABYTE, require_file
from motion_restore.limits import require_span
from motion_restore.stamped import NS_PER_S

MAX_FILE_BYTES = 200_000 * MEGABYTE
MAX_SIDE_PX = 8192

_CAPTURE_RATE = "com.android.capture.fps", 1.0, 2000.0
_FOCAL_35MM = "com.apple.quicktime.camera.focal_length.35mm_equivalent", 10.0, 300.0
_MAX_REORDERED = 18
_FILM_DIAGONAL_MM = 43.27


class Video:
    """A video file. Iterating gives its frames as a player shows them, timed from the first.

    A phone stores frames as the sensor lies and tags how to turn them; `as_stored` ignores that
    tag, and that of pixels that are not square. Slow motion gets its true times, by the file's
    tag or by `slow_motion`, how many times slower than life it plays. `focal_px` is the lens that
    the file states. `frame_count` is the header's claim, or an estimate. Frames that do not decode
    are skipped, and `damage` then says how much was read.
    """

    def __init__(self, path: Path, *, as_stored: bool = False, slow_motion: float = 0.0) -> None:
        require_file(path, "video", MAX_FILE_BYTES)
        self.path = path
        self.damage: str | None = None
        with self._open() as container:
            stream = container.streams.video[0]
            if max(stream.width, stream.height) > MAX_SIDE_PX:
                raise InputError(
                    f"The video {path} is {stream.width}x{stream.height}, and the limit is "
                    f"{MAX_SIDE_PX} pixels a side. Record or export it smaller."
                )
            first = next(self._decode(container), None)
            if first is None:
                raise self._unreadable("no frame decodes")
            tags = {**container.metadata, **stream.metadata}
            played_hz = float(stream.average_rate or stream.guessed_rate or 30)
            self.slow_motion = slow_motion or max(round(_tag(tags, _CAPTURE_RATE) / played_hz), 1)
            self.rate_hz = played_hz * self.slow_motion
            self._claimed_s = _duration_s(container) / self.slow_motion
            aspect = 1 if as_stored else stream.sample_aspect_ratio or 1
            self.frame_count = stream.frames or round(self._claimed_s * self.rate_hz)
        require_span(self._claimed_s, f"The video {path}")
        self._origin_ns, self._seekable = self._clock_ns(first, 0), first.pts is not None
        self.quarter_turns = 0 if as_stored else round(first.rotation / 90) % 4
        self._stored_px = (min(max(round(first.width * aspect), 1), MAX_SIDE_PX), first.height)
        self.size_px = self._stored_px[::-1] if self.quarter_turns % 2 else self._stored_px
        self.focal_px = _tag(tags, _FOCAL_35MM) / _FILM_DIAGONAL_MM * math.hypot(*self.size_px)

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(
        self, start_ns: int = 0, wanted: Callable[[int], bool] = lambda _: True, every: int = 1
    ) -> Iterator[Frame]:
        """Yield the frames from `start_ns` on whose stamps are `wanted`.

        Only one frame in `every`, counted from each key frame, is sure to be offered. The others
        are not even decoded, unless one is built on them.
        """
        self.damage = None
        count, stamp_ns = 0, -1
        with self._open() as container:
            if start_ns > 0 and self._seekable:
                played_ns = round((self._origin_ns + start_ns) * self.slow_motion)
                container.seek(played_ns * av.time_base // NS_PER_S)
            for index, frame in enumerate(self._decode(container, every)):
                frame_ns = self._clock_ns(frame, index) - self._origin_ns
                if frame_ns > stamp_ns:
                    passed = round((frame_ns - stamp_ns) * self.rate_hz / NS_PER_S)
                    count, stamp_ns = count + min(max(passed, 1), every), frame_ns
                    if stamp_ns >= start_ns and wanted(stamp_ns):
                        picture = picture_of(frame, self._stored_px)
                        yield Frame(stamp_ns, picture.turned(self.quarter_turns))
        read_s = stamp_ns / NS_PER_S + 1 / self.rate_hz
        # Some containers state where the file ends instead of how long it is.
        end_s = read_s + max(self._origin_ns, 0) / NS_PER_S
        if self.damage or end_s < 0.95 * self._claimed_s - (1 + every) / self.rate_hz:
            self.damage = (
                f"The video {self.path.name} is cut short or damaged: read {count} of "
                f"{self.frame_count} frames, up to {read_s:.1f} s."
            )

    def _clock_ns(self, frame: av.VideoFrame, index: int) -> int:
        if frame.pts is None or (tick_s := frame.time_base) is None:  # a raw stream has no times
            return round(index * NS_PER_S / self.rate_hz)
        return round(
            frame.pts * tick_s.numerator * NS_PER_S / tick_s.denominator / self.slow_motion
        )

    def _open(self) -> InputContainer:
        try:
            # The prefix stops FFmpeg from taking a name with a colon for a network address.
            container = av.open(f"file:{self.path}", metadata_errors="replace")
        except av.FFmpegError as error:
            raise self._unreadable(str(error.strerror)) from error
        if not container.streams.video or container.format.name == "tty":
            container.close()
            raise self._unreadable("it holds no pictures")
        return container

    def _decode(self, container: InputContainer, every: int = 1) -> Iterator[av.VideoFrame]:
        codec = container.streams.video[0].codec_context
        codec.thread_count = 1  # the cameras already run side by side
        # AVI numbers these codecs' frames as they are stored, and they come out in another order.
        restamped = container.format.name == "avi" and codec.name in ("h264", "hevc")
        stamps: deque[int | None] = deque(maxlen=_MAX_REORDERED)
        try:
            for packet in self._packets(container, every):
                try:
                    frames = packet.decode()
                except av.FFmpegError as error:
                    self.damage = str(error)
                    continue
                stamps.append(packet.dts)
                for frame in frames:
                    if restamped and stamps:
                        frame.pts = stamps.popleft()
                    yield frame
        except av.FFmpegError as error:
            self.damage = str(error)

    def _packets(self, container: InputContainer, every: int) -> Iterator[Any]:
        """Yield the packets, having told the decoder whether it may pass each over."""
        stream, key_pts = container.streams.video[0], 0
        # In HEVC, a higher layer may build on a frame that is marked as no reference. And only MP4
        # tells how long each frame really lasts.
        may_skip = stream.codec_context.name == "h264" and "mp4" in container.format.name
        for packet in container.demux(stream):
            if may_skip and every > 1 and packet.pts is not None:
                key_pts = packet.pts if packet.is_keyframe else key_pts
                spare = self._is_between(packet, packet.pts - key_pts, every)
                stream.codec_context.skip_frame = "NONREF" if spare else "DEFAULT"
            yield packet

    def _is_between(self, packet: Any, ticks_from_key: int, every: int) -> bool:
        """Return whether a frame is off the beat. One that lasts long, as in dim light, is not."""
        frames_a_tick = float(packet.time_base) * self.rate_hz / self.slow_motion
        brief = round((packet.duration or 0) * frames_a_tick) == 1
        return brief and round(ticks_from_key * frames_a_tick) % every > 0

    def _unreadable(self, reason: str) -> InputError:
        return InputError(
            f"The video {self.path} cannot be read: {reason}. Check that it plays, and that it "
            "was copied whole."
        )


def open_video(path: Path, camera: Camera | None, slow_motion: float = 0.0) -> Video:
    """Open a video in the shape that its camera was calibrated in.

    Some calibration tools follow a file's tags and some ignore them. The shape tells which.
    """
    video = Video(path, slow_motion=slow_motion)
    if camera is None or camera.size_px == UNKNOWN_SIZE or fits(camera, video.size_px):
        return video
    stored = Video(path, as_stored=True, slow_motion=slow_motion)
    return stored if fits(camera, stored.size_px) else video


def _tag(tags: dict[str, str], name: tuple[str, float, float]) -> float:
    """Return the number under a tag, or 0 if there is none in its range."""
    key, lowest, highest = name
    texts = (text for found, text in tags.items() if found.startswith(key))
    number = re.match(r"\d+(\.\d+)?", next(texts, ""))
    return float(number[0]) if number and lowest <= float(number[0]) <= highest else 0.0


def _duration_s(container: InputContainer) -> float:
    stream = container.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


class VideoWriter:
    """Writes H.264 at a constant rate. Use it as a context manager."""

    def __init__(self, path: Path, rate_hz: float, *, crf: int = 20) -> None:
        self._container = av.open(f"file:{path}", "w")
        self._stream = self._container.add_stream(
            "libx264",
            rate=Fraction(rate_hz).limit_denominator(1001),
            options={"crf": str(crf), "preset": "superfast"},
        )
        self._count = 0

    def write(self, image_bgr: ByteArray) -> None:
        """Add one image. An odd last row or column is dropped, because H.264 needs even sizes."""
        height, width = image_bgr.shape[0] // 2 * 2, image_bgr.shape[1] // 2 * 2
        if self._count == 0:
            self._stream.width, self._stream.height = width, height
        planes = cv2.cvtColor(image_bgr[:height, :width], cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), format="yuv420p")
        frame.pts = self._count
        self._container.mux(self._stream.encode(frame))
        self._count += 1

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(self, *_: object) -> None:
        if self._count:
            self._container.mux(self._stream.encode())
        self._container.close()
