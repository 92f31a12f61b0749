"""Telling the patient from other people: by where they are, and by who has been followed.

Clothes only break ties. They never drop someone whose movement is continuous.
"""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.camera.rig import Rig
from motion_restore.detect.landmarks import Sighting
from motion_restore.detect.stage import Stage
from motion_restore.detect.survey import Pairing, Survey, pair_people

_SAME_CLOTHING = 22.0
_CLOTHING_TIME_CONSTANT_S, _PLACE_TIME_CONSTANT_S = 1.0, 0.2
_JUMP_M, _JUMP_S = 0.45, 0.5
_ANKLES, _KNEES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE], [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
_SETTLED_S = 1.0
_NEWS_S = 2.5  # another camera's survey counts for this long
_TAKE_OVER_S = 1.9  # someone passing through the spot does not stay that long

# What each consideration is worth, as a distance from the spot.
_FOLLOWED_M, _OTHER_CLOTHES_M, _UNPAIRED_M, _CLEARLY_NEARER_M = 0.5, 1.0, 0.7, 0.5


class Memory:
    """Where the patient was and what they wore, when they last looked like themselves.

    `changed` says that the followed person's clothes look different. If they also jumped as that
    began, `replaced` says that the network has probably slid on to someone else.
    """

    def __init__(self, person: Sighting, offset_m: FloatArray) -> None:
        self.clothing, self.offset_m = person.clothing, offset_m
        self._velocity_m_s: FloatArray = np.zeros(3)
        self.since_s = self.seen_s = self.alike_s = person.time_s
        self._alike, self._changed_s = person, -math.inf
        self.changed = self.replaced = False

    def differs(self, person: Sighting) -> float:
        """Return how unlike the patient's someone's clothes are. Above 1, they are others."""
        trunk, thighs = map(math.dist, self.clothing.tolist(), person.clothing.tolist())
        return (2 * trunk + thighs) / 3 / _SAME_CLOTHING

    def step(self, person: Sighting, offset_m: FloatArray) -> None:
        """Take the followed person's next sighting."""
        was_changed, self.changed = self.changed, self.differs(person) > 1
        self.seen_s = person.time_s
        if self.changed:
            self._changed_s = self._changed_s if was_changed else person.time_s
            just_now = person.time_s - self._changed_s < _JUMP_S
            jumped = self._jump_m(offset_m, person.time_s) > _JUMP_M
            self.replaced |= just_now and jumped and not _same_footing(self._alike, person)
            return
        self._alike = person
        dt_s, self.alike_s, self.replaced = person.time_s - self.alike_s, person.time_s, False
        share = min(dt_s / _CLOTHING_TIME_CONSTANT_S, 0.2)
        self.clothing = self.clothing + share * (person.clothing - self.clothing)
        move_m = min(dt_s / _PLACE_TIME_CONSTANT_S, 1.0) * (offset_m - self.offset_m)
        self.offset_m = self.offset_m + move_m
        self._velocity_m_s += (move_m - dt_s * self._velocity_m_s) / max(dt_s, _JUMP_S)

    def accept(self, person: Sighting, offset_m: FloatArray) -> None:
        """Take this to be how the patient looks now."""
        self.clothing, self.offset_m, self.alike_s = person.clothing, offset_m, person.time_s
        self._alike = person
        self.changed = self.replaced = False

    def _jump_m(self, offset_m: FloatArray, time_s: float) -> float:
        """Return how far this is from where the patient stopped, or would have walked on to."""
        onward_m = self._velocity_m_s * (time_s - self.alike_s + _PLACE_TIME_CONSTANT_S)
        return min(math.dist(offset_m, self.offset_m + way_m) for way_m in (0.0, onward_m))


def _same_footing(before: Sighting, now: Sighting) -> bool:
    """Return whether the ankles are seen within half a shank of where they were.

    A squat changes the apparent size, and so the range, as much as a step towards the camera does.
    """
    before_px, now_px = before.sure_pixels[_ANKLES], now.sure_pixels[_ANKLES]
    shank_px = np.hypot(*(now.pixels[_KNEES] - now_px).T).mean()
    return bool(math.dist(before_px.mean(axis=0), now_px.mean(axis=0)) < shank_px / 2)


class Patient:
    """One view's choice of the patient. `survey` is what to tell the other views."""

    def __init__(self, rig: Rig, camera_index: int, place: str, memory_s: float) -> None:
        self._rig, self._index, self._memory_s = rig, camera_index, memory_s
        self._stage = Stage(rig, camera_index, place)
        self._memory: Memory | None = None
        self._people: list[Sighting] = []
        self._heard: dict[int, tuple[float, Survey]] = {}
        self._challenge: tuple[float, FloatArray] | None = None
        self._agreed = self._disputed = self._bystander = False
        self.survey: Survey | None = None

    @property
    def withheld(self) -> bool:
        """Whether the followed person is probably someone else, while the patient is hidden."""
        return self._bystander or bool(self._memory and self._memory.replaced)

    @property
    def in_doubt(self) -> bool:
        """Whether it is worth looking for other people at once."""
        company = len(self._people) > 1 or any(len(s) > 1 for _, s in self._heard.values())
        return self.withheld or (company and (self._disputed or self._changed))

    @property
    def unrivalled(self) -> bool:
        """Whether the followed person is alone, looks the same, and is the other views' too."""
        return not (self._changed or self._disputed or len(self._people) > 1)

    @property
    def off_the_spot(self) -> bool:
        """Whether there is room for someone else to be clearly nearer the spot."""
        return self._memory is None or math.hypot(*self._memory.offset_m) > _CLEARLY_NEARER_M

    def seen_elsewhere(self, time_s: float) -> bool:
        """Return whether another view has lately told of the same person."""
        return not self._disputed and bool(self._news(time_s))

    def follow(self, person: Sighting) -> None:
        """Take the followed person's sighting in each frame."""
        offset_m = self._stage.offset_m(person.pixels)
        self._memory = self._memory or Memory(person, offset_m)
        self._memory.step(person, offset_m)
        if person.time_s - self._memory.alike_s > self._memory_s:
            self._memory.accept(person, offset_m)

    def review(self, followed: Sighting | None, others: list[Sighting]) -> Sighting:
        """Return whom to follow, of at least one person in a frame."""
        people = [followed, *others] if followed else others
        if self._memory and people[0].time_s - self._memory.seen_s > self._memory_s:
            self._memory, self._agreed = None, False
        if followed is None:
            people = sorted(people, key=self._cost_m)
        self._list(people)
        self._choose()
        return self._people[0]

    def hear(self, camera_index: int, survey: Survey, time_s: float) -> Sighting | None:
        """Take another view's survey. Return whom to follow instead, if that changes the choice."""
        self._heard[camera_index] = time_s, survey
        if not self._people or time_s - self._people[0].time_s > _NEWS_S:
            return None
        followed = self._people[0]
        self._choose()
        return None if self._people[0] is followed else self._people[0]

    @property
    def _changed(self) -> bool:
        return bool(self._memory and self._memory.changed)

    @property
    def _settled(self) -> bool:
        """Whether the choice is more than a first guess."""
        memory = self._memory
        return bool(memory and (self._agreed or memory.seen_s - memory.since_s >= _SETTLED_S))

    def _cost_m(self, person: Sighting) -> float:
        offset_m = self._stage.offset_m(person.pixels)
        distance_m = math.hypot(*offset_m)
        if self._memory is None or not self._settled:
            return distance_m
        clothes_m = _OTHER_CLOTHES_M * min(max(self._memory.differs(person) - 0.5, 0.0), 1.0)
        return (distance_m + math.dist(offset_m, self._memory.offset_m)) / 2 + clothes_m

    def _list(self, people: list[Sighting]) -> None:
        costs_m = np.array([self._cost_m(person) for person in people])
        costs_m[0] -= _FOLLOWED_M * self._settled
        self._people = people
        self.survey = Survey(
            people[0].stamp_ns,
            np.array([person.sure_pixels for person in people]),
            np.array([math.hypot(*self._stage.offset_m(person.pixels)) for person in people]),
            costs_m,
            sure=self._memory is None or self._memory.differs(people[0]) <= 1,
        )

    def _news(self, time_s: float) -> dict[int, Survey]:
        return {i: survey for i, (at_s, survey) in self._heard.items() if time_s - at_s < _NEWS_S}

    def _choose(self) -> None:
        assert self.survey is not None
        own, time_s = self.survey, self.survey.time_s
        news = self._news(time_s)
        # Once the patient is known, that another view lacks them only means that they are hidden.
        lone_cost_m = 0.0 if self._settled else _UNPAIRED_M
        pairings = [
            pair_people(self._pair(index), own, survey, lone_cost_m)
            for index, survey in news.items()
        ] or [Pairing(np.full(len(own), -1), own.distances_m, own.costs_m)]
        partners, distances_m, costs_m = map(np.array, zip(*pairings, strict=True))
        backed = (partners == 0).any(axis=0)  # who is followed in another view
        best = int(costs_m.mean(axis=0).argmin())
        looks_right = self._memory is not None and self._memory.differs(self._people[best]) <= 1
        if not self._settled or backed[best] > backed[0] or (looks_right and not own.sure):
            chosen = best
        else:
            chosen = self._challenger(distances_m.mean(axis=0))
        self._disputed = bool(news) and not backed[chosen]
        self._bystander = self._disputed and any(
            partner > 0 and survey.sure and survey.costs_m[0] + lone_cost_m < cost_m
            for survey, partner, cost_m in zip(
                news.values(), partners[:, chosen], costs_m[:, chosen], strict=False
            )
        )
        vouched = any(
            s.sure and p == 0 for s, p in zip(news.values(), partners[:, chosen], strict=False)
        )
        self._take(chosen, vouched)

    def _challenger(self, distances_m: FloatArray) -> int:
        """Return someone who stays clearly nearer the spot while the patient stays away, or 0."""
        nearest, followed = int(distances_m.argmin()), self._people[0]
        offset_m = self._stage.offset_m(followed.pixels)
        if distances_m[nearest] > distances_m[0] - _CLEARLY_NEARER_M:
            self._challenge = None
        elif self._challenge is None or math.dist(offset_m, self._challenge[1]) > _JUMP_M:
            self._challenge = followed.time_s, offset_m  # a patient who walks is not given up
        elif followed.time_s - self._challenge[0] > _TAKE_OVER_S:
            return nearest
        return 0

    def _take(self, chosen: int, vouched: bool) -> None:
        """Follow this person. `vouched` says that another view knows them for the patient."""
        person, self._agreed = self._people[chosen], self._agreed or vouched
        if self._memory and (chosen or (vouched and self._changed)):
            self._memory.accept(person, self._stage.offset_m(person.pixels))
        if chosen:
            self._challenge = None
            self._list([person, *(other for other in self._people if other is not person)])

    def _pair(self, other_index: int) -> Rig:
        return Rig((self._rig.cameras[self._index], self._rig.cameras[other_index]))
