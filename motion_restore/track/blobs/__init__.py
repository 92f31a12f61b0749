"""From each camera's colour blobs to joints in space."""

from motion_restore.track.blobs.triangulator import BlobTrackingSettings, BlobTriangulator

__all__ = ["BlobTrackingSettings", "BlobTriangulator"]
