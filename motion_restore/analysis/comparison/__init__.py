"""Scoring a repetition against correct examples, and showing them as a ghost."""

from motion_restore.analysis.comparison.ghost import Ghost
from motion_restore.analysis.comparison.reference import PARTS, Comparison, Reference

__all__ = ["PARTS", "Comparison", "Ghost", "Reference"]
