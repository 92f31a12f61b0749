"""Videos as phones and webcams write them."""

from fractions import Fraction

import av
import numpy as np


def write_video(path, images, times_s, *, tag_deg=0, crf=15, preset="ultrafast"):
    """Store each image at its own time. A player turns it counter-clockwise by `tag_deg`."""
    tick = Fraction(1, 90_000)
    with av.open(str(path), "w") as container:
        options = {"crf": str(crf), "preset": preset}
        stream = container.add_stream("libx264", 30, options=options)
        stream.codec_context.time_base = tick
        if tag_deg:
            stream.set_display_rotation(tag_deg)
        for index, (image, time_s) in enumerate(zip(images, times_s, strict=True)):
            stored = np.ascontiguousarray(np.rot90(image, -tag_deg // 90))
            if index == 0:
                stream.height, stream.width = stored.shape[:2]
            frame = av.VideoFrame.from_ndarray(stored, format="bgr24")
            frame.pts, frame.time_base = round(time_s / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
