from motion_restore.arrays import FloatArray

def dot(a: FloatArray, b: FloatArray, /) -> FloatArray:
    """Return [..., 1]: the scalar products, ready to scale vectors."""

def inner(a: FloatArray, b: FloatArray, /) -> FloatArray:
    """Return [...]: the scalar products, in any number of dimensions."""

def norm(a: FloatArray, /) -> FloatArray:
    """Return [..., 1]: the lengths."""

def unit(a: FloatArray, /) -> FloatArray:
    """Return the directions, in any number of dimensions. A zero vector stays zero."""

def direction(a: FloatArray, /) -> FloatArray:
    """Return the directions, or NaN where a vector is too short to have one."""

def angle_between(a: FloatArray, b: FloatArray, /) -> FloatArray:
    """Return [...]: the angles in radians, from 0 to pi."""

def cross(a: FloatArray, b: FloatArray, /) -> FloatArray:
    """Return the vector products."""

def across(a: FloatArray, axis: FloatArray, /) -> FloatArray:
    """Return the part of `a` at right angles to the unit vector `axis`."""

def into(frame_to_world: FloatArray, a: FloatArray, /) -> FloatArray:
    """Express world vectors [..., 3] in the frames [..., 3, 3]."""

def out_of(frame_to_world: FloatArray, a: FloatArray, /) -> FloatArray:
    """Express vectors [..., 3] of the frames [..., 3, 3] in the world."""

def body_frame(left: FloatArray, up: FloatArray, /) -> FloatArray:
    """Return the rotations [..., 3, 3] whose y is along `left`, and whose z is nearest to `up`."""
