"""Finding everyone in a frame, whichever way up they are."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from motion_restore.camera.frame import Frame
from motion_restore.detect.finder import PersonFinder
from motion_restore.detect.landmarks import LandmarkNetwork, Sighting
from motion_restore.detect.region import Region

_QUARTER_TURN_RAD = math.pi / 2
_TURNS = (0, 1, 3, 2)  # upright, lying either way, upside down
_SAME_PERSON = 0.12  # between two pelvises, as a share of the region


class Search:
    """Looks where people were last time, and then for faces.

    The finder sees only roughly upright people, but a patient may lie, or a camera be on its side.
    Every search tries the way up that last worked, and a wide one also the next of the others.
    """

    def __init__(self, finder: PersonFinder, landmarks: LandmarkNetwork) -> None:
        self._finder, self._landmarks = finder, landmarks
        self._regions: list[Region] = []
        self._turn, self._searches = 0, 0

    def others(self, frame: Frame, followed: Sighting | None, *, wide: bool) -> list[Sighting]:
        """Return the people besides `followed`."""
        people = [followed] if followed else []
        self._add(frame, self._regions, people)
        for turn in self._turns(wide):
            count = len(people)
            for window in list(_windows(frame, turn))[: None if wide else 1]:
                self._add(frame, self._finder.find(frame.picture, window), people)
            if count == 0 < len(people):
                self._turn = turn
        others = [person for person in people if person is not followed]
        self._regions = [person.region for person in others]
        return others

    def _turns(self, wide: bool) -> Sequence[int]:
        self._searches += 1
        if self._searches == 1:
            return _TURNS
        rest = [turn for turn in _TURNS if turn != self._turn]
        return [self._turn, rest[self._searches % len(rest)]] if wide else [self._turn]

    def _add(self, frame: Frame, regions: Iterable[Region], people: list[Sighting]) -> None:
        for region in regions:
            if _is_known(region, people):
                continue
            # The region is rough, so look again from the first look's.
            first = self._landmarks.look(frame, region)
            if first and not _is_known(first.region, people):
                person = self._landmarks.look(frame, first.region, wary=True)
                if person and not _is_known(person.region, people):
                    people.append(person)


def _windows(frame: Frame, turn: int) -> Iterator[Region]:
    """Yield the middle of the image, where faces come out larger, and then all of it."""
    for side_px in sorted(set(frame.size_px)):
        yield Region(np.array(frame.size_px) / 2, side_px, turn * _QUARTER_TURN_RAD)


def _is_known(region: Region, people: Iterable[Sighting]) -> bool:
    return any(
        math.dist(region.centre_px, person.region.centre_px) < _SAME_PERSON * person.region.side_px
        for person in people
    )
