"""Cameras: projection, calibration and synchronisation."""
