"""Saying at once when the person is found or lost."""

from motion_restore.analysis.events import Event, event
from motion_restore.body.points import Points


class Presence:
    """Turns a stream of skeletons into `found` and `lost` events, one for each change."""

    def __init__(self, present: bool = False) -> None:
        self.present = present

    def step(self, points: Points) -> list[Event]:
        """Return the event of this frame, if it has one."""
        if self.present != points.lost:
            return []
        self.present = not points.lost
        return [event("found" if self.present else "lost", points.time_s)]
