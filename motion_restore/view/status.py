"""The coach's state, as it arrives on `coach/status`. Any program may have sent it."""

import msgspec

from motion_restore.errors import InputError


class Goal(msgspec.Struct, frozen=True):
    """A stair, placed by the centre of its top, or a point to reach for."""

    kind: str
    position_m: tuple[float, float, float]
    size_m: tuple[float, float, float]
    yaw_rad: float | None = None
    distance_m: float | None = None
    nearest_m: float | None = None
    reached: bool = False


class Status(msgspec.Struct, frozen=True):
    """What the page shows of it. The defaults are those of a graph without a coach."""

    state: str = "idle"
    exercises: tuple[str, ...] = ()
    exercise: str | None = None
    step: int | None = None
    steps: int | None = None
    side: str | None = None
    measure: str | None = None
    unit: str | None = None
    value: float | None = None
    target: tuple[float | None, float | None] | None = None
    count: int | None = None
    repetitions: int | None = None
    hold_s: float | None = None
    held_s: float | None = None
    score: float | None = None
    cue: str | None = None
    goals: tuple[Goal, ...] | None = None
    kind: str | None = None
    set: int | None = None
    sets: int | None = None
    elapsed_s: float | None = None
    remaining_s: float | None = None
    uncertainty: float | None = None
    inferred: bool = False
    withheld: str | None = None
    posture: str | None = None
    view: str | None = None
    instructions: dict[str, str] | None = None
    tests: tuple[str, ...] = ()

    @property
    def busy(self) -> bool:
        """Whether an exercise or a test is under way, its rests and pauses included."""
        return self.state in ("running", "resting", "paused")


def parse_status(text: str) -> Status:
    """Return the status in a line of JSON."""
    try:
        return msgspec.json.decode(text, type=Status)
    except msgspec.DecodeError as error:
        raise InputError(f"It is no coach status: {error}.") from error
