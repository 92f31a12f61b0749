"""Measurements of accuracy and speed. Run one with `python -m benchmark.NAME`."""
