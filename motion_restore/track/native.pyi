from motion_restore.arrays import BoolArray, FloatArray

def confidence(weights: FloatArray, /) -> FloatArray:
    """Map the views' weights [..., views] to one confidence [...], from 0 to 1."""

def sure_steps(
    then_px: FloatArray, now_px: FloatArray, sure: BoolArray, longest: float, /
) -> FloatArray:
    """Return [20, 2]: moves as shares of the body's extent. One unsure or too long is 0."""

def view_in_world(
    normalised: FloatArray,
    confidence: FloatArray,
    surest: FloatArray,
    relative_m: FloatArray,
    world_to_camera: FloatArray,
    min_confidence: float,
    /,
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the rays, weights and guesses of `Views`, less the limbs that were only invented."""
