"""From points in each view to smooth points in space."""
