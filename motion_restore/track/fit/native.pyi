from motion_restore.arrays import BoolArray, FloatArray

def settle(
    sightings: FloatArray,
    noise: float,
    placed: BoolArray,
    alone: BoolArray,
    holds: FloatArray,
    believed: FloatArray,
    information: FloatArray,
    guess_m: FloatArray,
    dt_s: float,
    steps: int,
    /,
) -> tuple[FloatArray, FloatArray]:
    """Return the joints [20, 3] and the build's values, after up to so many steps."""

def review(
    sightings: FloatArray,
    noise: float,
    placed: BoolArray,
    alone: BoolArray,
    holds: FloatArray,
    believed: FloatArray,
    information: FloatArray,
    joints_m: FloatArray,
    values: FloatArray,
    lasting_noise: float,
    sure: float,
    /,
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray, BoolArray]:
    """Return what this instant alone says of a fitted body.

    That is each joint's own covariance [20, 3, 3], the one that all share, the build's covariance
    and best values, and which links point away where the network says towards, or the reverse.
    """
