"""Stored motions: their features, search by example, recognition and blending."""
