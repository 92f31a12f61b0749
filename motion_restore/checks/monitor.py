"""The checks of a set-up, repeated while its cameras run."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motion_restore.body.keypoints import Keypoints
from motion_restore.body.proportions import DEFAULT_HEIGHT_M
from motion_restore.camera.rig import Rig
from motion_restore.checks.findings import Finding, Verdict
from motion_restore.checks.one_camera import has_pose
from motion_restore.checks.scale import scaled
from motion_restore.checks.setup import Setup, inspect_geometry, without_person
from motion_restore.checks.sync import given_offsets, synchronise
from motion_restore.checks.tracks import Track
from motion_restore.stamped import Clock, Tick

_WINDOW_S = 10.0
_MAX_FRAMES = 1200
_OUTAGE_S = 1.0
_FIRST_SIGHTINGS = 3
_FIRST_PERIOD_S, _LAST_PERIOD_S = 0.25, 8.0  # the time between reviews doubles
_SAMPLES, _SAMPLES_ALONE = 32, 120  # one view is cheap, and a brief stand must not be missed
_PATIENCE_S = 6.0
_REVIEWS_TO_SETTLE = 5
_SAME_HEIGHT_M, _SAME_TILT_RAD = 0.1, math.radians(3)


class SetupMonitor:
    """Keeps `setup` up to date from the last ten seconds of keypoints.

    `setup.rig` is replaced only when the unit or the floor is corrected: in the first seconds with
    a person, or once they stand. While `setup.failure` is set, a skeleton would be wrong. A later
    review may clear it. The arguments are those of `inspect_setup`.
    """

    def __init__(
        self,
        rig: Rig,
        *,
        height_m: float | None = None,
        unit: str | None = None,
        offsets_s: Sequence[float] | None = None,
        known: Rig | None = None,
    ) -> None:
        if len(rig) == 1:
            import scipy.optimize  # noqa: F401 - it places the camera, and must not stall a frame
        self._calibrated, self._height_m, self._unit = rig, height_m, unit
        self._known, self._stood = known, 0
        self._outdated = False
        self._manual = bool(offsets_s)
        self._frames: list[deque[Keypoints]] = [deque(maxlen=_MAX_FRAMES) for _ in rig.cameras]
        self._clocks = [Clock() for _ in rig.cameras]
        self._sightings = [0] * len(rig)
        self._due_s, self._period_s = -math.inf, _FIRST_PERIOD_S
        self._floor: Finding | None = None
        bare = without_person(rig, unit)
        offsets, self._timing = given_offsets(rig, offsets_s) if offsets_s else (bare.offsets_s, [])
        self._geometry = bare.findings
        self.setup = Setup(bare.rig, offsets, (*self._timing, *self._geometry))
        self._told: set[tuple[str, Verdict]] = set()

    def step(self, camera_index: int, keypoints: Keypoints) -> list[Finding]:
        """Take one camera's next keypoints, and return what the user has not been told yet."""
        frames = self._frames[camera_index]
        tick = self._clocks[camera_index].step(keypoints.stamp_ns)
        if tick is Tick.LATE:
            return []
        if tick is Tick.RESTART or self._breaks_off(frames, keypoints):
            self._forget_frames(keypoints.time_s)
        frames.append(keypoints)
        while keypoints.seconds_since(frames[0]) > _WINDOW_S:
            frames.popleft()
        self._sightings[camera_index] += not keypoints.lost
        in_view = min(sorted(self._sightings)[-2:]) >= _FIRST_SIGHTINGS  # of two, or the only one
        if keypoints.time_s < self._due_s or not in_view:
            return []
        self._review()
        self._sightings = [0] * len(self._frames)
        self._due_s = max(history[-1].time_s for history in self._frames if history)
        self._due_s += self._period_s
        told, self._told = self._told, {(f.check, f.verdict) for f in self.setup.findings}
        return [f for f in self.setup.findings if f.notable and (f.check, f.verdict) not in told]

    def camera_moved(self) -> None:
        """Place a single camera afresh. Several would need a new calibration."""
        if len(self._calibrated) == 1:
            self._outdated = True
            self._begin_again()

    def meet(self, height_m: float | None) -> None:
        """Judge by this height from now on. It sets how far away a single camera is."""
        before_m, alone = self._height_m, len(self._calibrated) == 1
        self._height_m = height_m if alone else height_m or before_m
        if not alone or height_m == before_m:
            return
        if height_m and not before_m and self._floor and not has_pose(self._calibrated.cameras[0]):
            self.setup = replace(
                self.setup, rig=scaled(self.setup.rig, height_m / DEFAULT_HEIGHT_M)
            )
        self._begin_again()

    def _begin_again(self) -> None:
        self._stood, self._period_s = 0, _FIRST_PERIOD_S
        if frames := self._frames[0]:
            self._forget_frames(frames[-1].time_s)

    def _forget_frames(self, time_s: float) -> None:
        for history in self._frames:
            history.clear()
        self._due_s = time_s + _FIRST_PERIOD_S

    def _breaks_off(self, frames: deque[Keypoints], keypoints: Keypoints) -> bool:
        """Return whether this camera has missed what the others saw.

        Views of unequal stretches of a repeated movement match best at a false offset.
        """
        if frames:
            return keypoints.seconds_since(frames[-1]) > _OUTAGE_S
        return any(seen[-1].seconds_since(seen[0]) > _OUTAGE_S for seen in self._frames if seen)

    def _review(self) -> None:
        tracks = [Track.from_keypoints(frames) for frames in self._frames]
        offsets_s = self.setup.offsets_s if self._manual else self._synchronise(tracks)
        samples = _SAMPLES if len(tracks) > 1 else _SAMPLES_ALONE
        latest = inspect_geometry(
            self._calibrated, tracks, offsets_s, self._height_m, self._unit, self._known, samples
        )
        settled = self.setup
        unseen = any(finding.check == "person" for finding in latest.findings)
        if not unseen and not latest.failure:
            settled = latest = self._steadied(latest)
        # Views that do not overlap yet may do so once an offset is found.
        patient = min(np.ptp(t.times_s) for t in tracks if len(t.times_s)) > _PATIENCE_S
        if not unseen or patient:
            # Frames are dropped while the nodes start, which says nothing about the cameras.
            self._geometry = tuple(
                f for f in latest.findings if patient or f.check != "frame rates"
            )
        findings = (*self._timing, *self._geometry)
        self.setup = replace(settled, offsets_s=offsets_s, findings=findings)
        # Views that disagree may have an offset that the motion has not shown yet.
        agree = not any(f.check == "reprojection" and f.notable for f in latest.findings)
        timed = all(f.verdict in (Verdict.OK, Verdict.CORRECTED) for f in self._timing)
        sure = agree and timed and latest.floor_known and not latest.failure
        self._period_s = min(2 * self._period_s, _LAST_PERIOD_S if sure else _LAST_PERIOD_S / 4)

    def _steadied(self, latest: Setup) -> Setup:
        """Keep the rig in use and its floor if possible, as every change moves the skeleton."""
        kept = self.setup
        self._stood += latest.stood
        better = self._outdated or (latest.stood and self._stood <= _REVIEWS_TO_SETTLE)
        self._outdated = False
        if self._floor is None or (better and _differs(latest.rig, kept.rig)):
            kept = latest
        if self._floor is None or (better and kept.rig is latest.rig):
            self._floor = next(f for f in latest.findings if f.check == "floor")
        findings = (*(f for f in latest.findings if f.check != "floor"), self._floor)
        return replace(kept, findings=findings)

    def _synchronise(self, tracks: list[Track]) -> tuple[float, ...]:
        """Measure the offsets again. A finding stands until its offset changes or gets surer."""
        old_s = self.setup.offsets_s
        nothing = Track.from_keypoints([])
        current = [
            t if count else nothing for t, count in zip(tracks, self._sightings, strict=True)
        ]
        new_s, findings = synchronise(self._calibrated, current, old_s)
        for index, old in enumerate(self._timing):
            surer = findings[index].verdict in (Verdict.OK, Verdict.CORRECTED)
            if (
                new_s[index + 1] == old_s[index + 1]
                and not surer
                and old.verdict is not Verdict.UNKNOWN
            ):
                findings[index] = old
        self._timing = findings
        return new_s


def _differs(one: Rig, other: Rig) -> bool:
    """Return whether two rigs have another floor. Where on it the origin lies does not matter."""
    ups = [rig.cameras[0].world_to_camera[:, 2] for rig in (one, other)]
    return bool(
        abs(one.tilt_spread_rad - other.tilt_spread_rad) > _SAME_TILT_RAD / 2
        or np.linalg.norm(ups[0] - ups[1]) > _SAME_TILT_RAD
        or np.abs(one.positions_m - other.positions_m)[:, 2].max() > _SAME_HEIGHT_M
    )
