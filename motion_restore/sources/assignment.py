"""Which source is which camera of a calibration."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from motion_restore.camera.model import Camera
from motion_restore.camera.names import camera_named, match_cameras
from motion_restore.errors import InputError
from motion_restore.sources.address import Address, Kind

if TYPE_CHECKING:
    from motion_restore.sources.bag_cameras import BagCamera

SKIP = "-"
"""In --cameras, one of a bag's cameras that is not used."""


def follow_devices(
    addresses: Sequence[Address], cameras: Sequence[Camera]
) -> tuple[list[Address], list[str]]:
    """Return the sources, and a note if the calibration's own webcams are taken in their place.

    They are when all are attached, and as many devices were named, or no source at all.
    """
    own = [
        Address(Kind.DEVICE, camera.device)
        for camera in cameras
        if Path(camera.device).is_char_device()
    ]
    devices = all(address.kind is Kind.DEVICE for address in addresses)
    if not devices or len(own) != len(cameras) or len(addresses) not in (0, len(own)):
        return list(addresses), []
    if addresses and all(any(map(address.same_as, own)) for address in addresses):
        return list(addresses), []
    places = ", ".join(f"{c.name} at {a.path.resolve()}" for c, a in zip(cameras, own, strict=True))
    return own, [f"Using the cameras that were calibrated: {places}."]


def assign(
    addresses: Sequence[Address], cameras: Sequence[Camera], chosen: Sequence[str] | None
) -> list[Camera]:
    """Return each source's camera."""
    names, labels = [camera.name for camera in cameras], list(map(str, addresses))
    indices = match_cameras(names, labels, chosen)
    if not chosen and all(address.kind is Kind.DEVICE for address in addresses):
        known = [_calibrated_as(address, cameras) for address in addresses]
        if None not in known:
            return [camera for camera in known if camera]
        indices.sort()  # a device's number says nothing after a restart, so their order decides
    backwards = [len(names) - 1 - index for index in match_cameras(names[::-1], labels, chosen)]
    if len(addresses) == 1 and backwards != indices:
        raise InputError(
            f"Which camera is {labels[0]}? Name a video after its camera, or add --cameras NAME, "
            f"with one of: {', '.join(names)}."
        )
    return [cameras[index] for index in indices]


def pick_from_bag(
    recorded: Sequence["BagCamera"], names: Sequence[str], chosen: Sequence[str] | None
) -> tuple[list["BagCamera"], Sequence[str] | None]:
    """Return the rig's cameras among all that a bag holds, and the names chosen for them.

    Images are preferred to keypoints, unless fewer of them have the calibration's `names`.
    """
    if chosen and len(chosen) == len(recorded):
        kept = [(each, name) for each, name in zip(recorded, chosen, strict=True) if name != SKIP]
        return [each for each, _ in kept], [name for _, name in kept]
    wanted = chosen or names

    def named(group: list["BagCamera"]) -> list["BagCamera"]:
        return [each for each in group if camera_named(wanted, each.name) is not None]

    groups = [[each for each in recorded if each.has_images == kind] for kind in (True, False)]
    group = max(filter(None, groups), key=lambda group: len(named(group)))
    if not wanted or len(group) <= len(wanted):
        return group, chosen
    if min(len(wanted), 2) <= len(named(group)) <= len(wanted):
        return named(group), None
    raise InputError(
        f"The bag holds {', '.join(each.topic for each in recorded)}. Say which camera each is, in "
        f"that order, with --cameras: one of {', '.join(wanted)}, or {SKIP} to leave it out."
    )


def _calibrated_as(address: Address, cameras: Sequence[Camera]) -> Camera | None:
    own = (c for c in cameras if c.device and address.same_as(Address(Kind.DEVICE, c.device)))
    return next(own, None)
