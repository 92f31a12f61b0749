from motion_restore.arrays import BoolArray, FloatArray

def depth_in_torso_m(points_m: FloatArray, joints_m: FloatArray, height_m: float, /) -> FloatArray:
    """Return [..., 4]: how far points [..., 4, 3] are inside the torso's box, or 0."""

def out_of_torso_m(points_m: FloatArray, joints_m: FloatArray, height_m: float, /) -> FloatArray:
    """Return the points [..., 4, 3], with those in the box moved out by its front, back or side."""

def place(
    guesses_m: FloatArray,
    deviations_m: FloatArray,
    known: BoolArray,
    lengths_m: FloatArray,
    spans_m: FloatArray,
    spine_doubt_m: float,
    /,
) -> FloatArray:
    """Return the body [..., 20, 3] nearest to the guesses whose bones have their lengths."""

def root_angles(table: FloatArray, uppers: FloatArray, lowers: FloatArray, /) -> FloatArray:
    """Map the limbs' unit bones [..., 4, 3], in their carriers' frames, to their roots' angles."""

def rotations(table: FloatArray, joints_m: FloatArray, /) -> FloatArray:
    """Map joints [..., 20, 3] to each one's frame into its parent's."""
