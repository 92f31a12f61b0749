"""Network cameras and phones, over RTSP or HTTP."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from motion_restore.camera.frame import Frame
from motion_restore.errors import InputError
from motion_restore.formats.decoded import picture_of
from motion_restore.sources.address import Address
from motion_restore.sources.live import LiveCamera, Newest
from motion_restore.sources.video import MAX_SIDE_PX

_TIMEOUT_S, _RETRY_S = 4.0, 0.5
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,rtp",  # a server cannot have a local file read
    "rtsp_transport": "tcp",  # over UDP, a lost packet smears the picture
    "analyzeduration": "200000",
    "tls_verify": "1",
}
_FIX = "Check the address and the password, and that the camera is on this network."


class Stream(LiveCamera):
    """Frames are stamped on arrival. A broken connection is made again."""

    def __init__(self, address: Address) -> None:
        self._address, self._closed = address, threading.Event()
        silence = f"The network camera {address} gives no images. {_FIX}"
        self._newest = Newest[tuple[int, av.VideoFrame]](silence)
        container = self._connect()
        self.rate_hz = float(container.streams.video[0].guessed_rate or 30)
        self._reader = threading.Thread(target=self._read, args=(container,), daemon=True)
        self._reader.start()
        try:
            self.size_px = next(self.frames()).size_px
        except InputError:
            self.close()
            raise
        self.description = f"{address} gives {self.size_px[0]}x{self.size_px[1]}."

    def frames(self, wanted: Callable[[int], bool] = lambda _: True) -> Iterator[Frame]:
        """Yield the newest frame each time, if its stamp is `wanted`."""
        for stamp_ns, picture in iter(self._newest.take, None):
            if wanted(stamp_ns):
                yield Frame(stamp_ns, picture_of(picture))

    def close(self) -> None:
        """Hang up."""
        self._closed.set()
        self._reader.join(_TIMEOUT_S)

    def _connect(self) -> InputContainer:
        try:
            container = av.open(self._address.text, options=_OPTIONS, timeout=_TIMEOUT_S)
        except av.FFmpegError as error:
            # Not chained: FFmpeg's own message holds the password.
            raise InputError(
                f"The network camera {self._address} does not open: {error.strerror}. {_FIX}"
            ) from None
        if not container.streams.video:
            container.close()
            raise InputError(f"{self._address} sends no pictures. Give the video's own address.")
        return container

    def _read(self, container: InputContainer) -> None:
        self._decode(container)
        while not self._closed.wait(_RETRY_S):
            with suppress(InputError):
                self._decode(self._connect())

    def _decode(self, container: InputContainer) -> None:
        stream = container.streams.video[0]
        stream.codec_context.thread_count = 1  # each further thread would hold a frame back
        stream.codec_context.options = {"max_pixels": str(MAX_SIDE_PX**2)}
        with container, suppress(av.FFmpegError):
            for picture in container.decode(stream):
                if self._closed.is_set():
                    return
                self._newest.put((time.time_ns(), picture))
