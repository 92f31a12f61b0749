from motion_restore.arrays import ByteArray, FloatArray

def number_at(
    data: ByteArray, offsets: FloatArray, codes: FloatArray, big_endian: bool, /
) -> FloatArray:
    """Return the numbers at these offsets, of these `PointField` types. NaN if there is none."""

def keypoint(rows: FloatArray, /) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Split rows of `u v confidence x y z` into usable pixels, confidence and the 3D guess."""

def point(rows: FloatArray, /) -> tuple[FloatArray, ...]:
    """Split rows [..., 30] into the usable values of the fields of `Points`, in their order."""
