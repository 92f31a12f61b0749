"""Time on the data that flows between stages."""

from dataclasses import dataclass, replace
from typing import TypeVar

NS_PER_S = 1_000_000_000

StampedT = TypeVar("StampedT", bound="Stamped")


def to_ns(time_s: float) -> int:
    """Round seconds to whole nanoseconds."""
    return round(time_s * NS_PER_S)


@dataclass(frozen=True, eq=False)
class Stamped:
    """Something that describes one instant.

    The stamp is an integer so that it passes through ROS unchanged, and so that differences
    between stamps do not depend on when the clock started.
    """

    stamp_ns: int

    @property
    def time_s(self) -> float:
        """The capture time in seconds."""
        return self.stamp_ns / NS_PER_S

    def seconds_since(self, earlier: "Stamped") -> float:
        """Return the time from `earlier` to this instant; negative if time went back."""
        return (self.stamp_ns - earlier.stamp_ns) / NS_PER_S

    def at(self: StampedT, stamp_ns: int) -> StampedT:
        """Return the same data under another stamp."""
        return self if stamp_ns == self.stamp_ns else replace(self, stamp_ns=stamp_ns)
