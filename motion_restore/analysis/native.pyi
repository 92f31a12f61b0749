from motion_restore.arrays import FloatArray

def axes_from_up(up: FloatArray, roughly_left: FloatArray, /) -> FloatArray:
    """Return [..., 3, 3]: the frame with exactly this up, by rows."""

def segments(joints_m: FloatArray, /) -> tuple[FloatArray, ...]:
    """Return the trunk, hips and shoulders [..., 3], and the heading, pelvis and thorax by rows."""

def rising_planes(frames_m: FloatArray, before: FloatArray, /) -> FloatArray:
    """Return [frames, 2, 4]: the plane in which each arm rose. Start from zeros [2, 4]."""

def measure(
    joints_m: FloatArray,
    velocities_m_s: FloatArray,
    covariances_m2: FloatArray,
    landmarks_m: FloatArray,
    planes: FloatArray,
    foot: FloatArray,
    groups: FloatArray,
    /,
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return values, rates and variances: the left limbs', the right limbs', then the axial."""
