"""What can be chosen about the partner."""

from dataclasses import dataclass

from motion_restore.settings import Settings, setting

WINDOWS_S = {"past": (-0.1, -0.25), "current": (), "centred": (-0.2, 0.2)}
"""The instants, from now, that each kind of key covers besides the current frame."""

PUBLISHED_INERTIA = 0.95


@dataclass(frozen=True)
class PartnerSettings(Settings):
    """Settings of `Partner`."""

    window: str = setting(
        "past",
        "The frames that the key covers. Only a recording can be centred.",
        choices=tuple(WINDOWS_S),
    )
    neighbours: int = setting(16, "How many example frames are blended.", within=(1, 200))
    inertia: float = setting(
        0.7,
        "The share of the previous pose, advanced by its velocity, that lasts for 1/30 s.",
        within=(0.0, 0.99),
    )
    spread_s: float = setting(
        0.04, "Standard deviation of the Gaussian filter. 0 turns it off.", within=(0.0, 0.5)
    )
    contact: bool = setting(True, "Make the hands meet, and keep the bodies apart.")
