"""Vector algebra on the last axis. NumPy's own `cross` and `norm` are slow on small arrays."""

import numpy as np

from motion_restore.vectors import native

FORWARD, LEFT, UP = np.eye(3)

dot, inner, cross, across = native.dot, native.inner, native.cross, native.across
norm, unit, direction = native.norm, native.unit, native.direction
angle_between = native.angle_between
into, out_of, body_frame = native.into, native.out_of, native.body_frame
