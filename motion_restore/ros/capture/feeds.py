"""A live camera or a video as a stream of frames that arrive when they are due."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.errors import InputError
from motion_restore.ros.capture.gate import Gate
from motion_restore.ros.capture.playback import MAX_LATE_NS, Playback
from motion_restore.ros.runtime.node import StageNode
from motion_restore.sources.address import Address, Kind
from motion_restore.sources.device import open_device
from motion_restore.sources.stream import Stream
from motion_restore.sources.video import open_video
from motion_restore.stamped import to_ns

_RETRY_S = 0.5
_ON_TIME_NS = to_ns(0.06)
_LATE_GAP_NS = to_ns(0.15)
_MAX_LEAD_NS = to_ns(8.0)


def camera_frames(
    node: StageNode, source: str, camera: Camera, gate: Gate, rate_hz: float | None
) -> Callable[[], Iterator[Frame | None]]:
    """Return a function that opens a device, a network camera or a video, and yields frames.

    A device is asked for `rate_hz`. While it is gone there is None, so the caller can give up.
    """
    address = Address.from_text(source)
    size_px = node.list_parameter("size_px", 0, "The width and height asked of a device.")
    if address.kind not in (Kind.DEVICE, Kind.STREAM):
        return VideoFeed(node, Path(source), camera, gate).__iter__
    asked_px = (size_px[0], size_px[1]) if len(size_px) == 2 else None
    return partial(_live_frames, node, address, camera, gate, asked_px, rate_hz)


def _live_frames(
    node: StageNode,
    address: Address,
    camera: Camera,
    gate: Gate,
    size_px: tuple[int, int] | None,
    rate_hz: float | None,
) -> Iterator[Frame | None]:
    """Yield a live camera's frames, and open it again whenever it has disappeared."""
    while not node.closing.is_set():
        try:
            live = (
                open_device(address.path, camera, size_px, rate_hz)
                if address.kind is Kind.DEVICE
                else Stream(address)
            )
            with closing(live):
                for frame in live.frames(gate.passes):
                    node.health.note("device", f"{camera.name}: {live.description}")
                    yield frame
        except InputError as error:
            node.health.error("device", f"Camera {camera.name} is gone. {error}")
        node.closing.wait(_RETRY_S)
        yield None


class VideoFeed:
    """A video as if it were a camera: a frame's stamp is the time at which it is due."""

    def __init__(self, node: StageNode, path: Path, camera: Camera, gate: Gate) -> None:
        self._node, self._gate = node, gate
        slow = node.parameter("slow_motion", 0.0, "How many times slower than life a video plays.")
        self._video = open_video(path, camera, slow)
        self._playback = Playback(node)
        duration_s = node.parameter("duration_s", 0.0, "How much of a video is played. 0 is all.")
        self._duration_ns = to_ns(duration_s or self._video.frame_count / self._video.rate_hz)
        self._follow_clock = node.parameter(
            "follow_clock", False, "Loop as if since time 0, to be in step with other machines."
        )
        self._lead_ns = 0
        self._joining = False

    def __iter__(self) -> Iterator[Frame]:
        start_ns = 0 if self._follow_clock else self._playback.start_ns()
        # After a restart it takes a slow seek to catch up, which says nothing about the video.
        self._joining = self._playback.now_ns() - start_ns > MAX_LATE_NS
        while not self._node.closing.is_set():
            played_ns = max(self._playback.now_ns() + self._lead_ns - start_ns, 0)
            laps, position_ns = divmod(played_ns, self._duration_ns)
            if laps and not self._playback.loop:
                self._playback.finish()
                return
            yield from self._lap(start_ns + laps * self._duration_ns, position_ns)

    def _lap(self, origin_ns: int, position_ns: int) -> Iterator[Frame]:
        """Play on from a position. Return early, to seek ahead, if decoding falls far behind."""
        first_ns = position_ns if position_ns > _ON_TIME_NS + self._lead_ns else 0
        stride = self._gate.stride(self._video.rate_hz)
        for frame in self._video.frames(first_ns, lambda ns: self._wanted(origin_ns + ns), stride):
            due_ns = origin_ns + frame.stamp_ns
            if frame.stamp_ns >= self._duration_ns:
                break
            if (late_ns := self._playback.now_ns() - due_ns) > MAX_LATE_NS:
                self._lead_ns = min(2 * self._lead_ns + MAX_LATE_NS, _MAX_LEAD_NS)
                if not self._joining or self._lead_ns == _MAX_LEAD_NS:
                    self._node.health.warn(
                        "speed",
                        f"{self._video.path.name} was not decoded as fast as it plays, so parts "
                        "were skipped. Export it smaller, or use `process`.",
                    )
                return
            if late_ns <= _ON_TIME_NS:
                self._lead_ns, self._joining = 0, False
            if not self._playback.wait_until(due_ns):
                return
            yield frame.at(due_ns)
        if self._video.damage and not first_ns:
            self._node.health.warn("damage", self._video.damage)
        self._lead_ns = 0
        self._playback.wait_until(origin_ns + self._duration_ns)

    def _wanted(self, due_ns: int) -> bool:
        """Pass few frames on while behind, which is the cheapest way to catch up."""
        early_ns = due_ns - self._playback.now_ns()
        return self._gate.passes(due_ns, early_ns, _LATE_GAP_NS if -early_ns > _ON_TIME_NS else 0)
