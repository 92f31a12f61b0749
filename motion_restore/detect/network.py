"""BlazePose's two networks on LiteRT."""

from typing import NamedTuple


class PoseWeights(NamedTuple):
    """The contents of the two `.tflite` files."""

    finder: bytes
    landmarks: bytes
