"""One meeting with one user: regression, reconstruction and contact, frame by frame."""

import numpy as np

from motion_restore.analysis.events import Event
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.proportions import Proportions
from motion_restore.partner import keys, shape
from motion_restore.partner.cleaning import Cleaner
from motion_restore.partner.greetings import Greetings, contact
from motion_restore.partner.mapping import Mapping, Regression
from motion_restore.partner.offer import LABEL, Offer
from motion_restore.partner.puppet import Puppet, Reach
from motion_restore.partner.reconstruction import Reconstruction
from motion_restore.partner.settings import WINDOWS_S
from motion_restore.partner.state import State
from motion_restore.partner.touch import Arrival, Grip, gap_m
from motion_restore.partner.user import User

_BLINK_S = 0.4  # a user who is lost for less is taken to stay as they were
_TOUCHING = 1.6  # times the distance at which knuckles touch: a palm meets a hand sooner


class Encounter:
    """The first step must have a user."""

    def __init__(self, mapping: Mapping, body: Proportions, floor_m: float) -> None:
        settings = mapping.settings
        self._mapping, self._body, self._floor_m = mapping, body, floor_m
        self._stature_m = body.height_m
        self._window = keys.Window(WINDOWS_S[settings.window])
        self._reconstruction = Reconstruction(settings.inertia, settings.spread_s)
        self._greetings = Greetings(mapping.labels, mapping.touching)
        self._grips, self._arrival, self._cleaner = (Grip(0), Grip(1)), Arrival(), Cleaner()
        self._user: User
        self._puppet: Puppet | None = None

    def step(
        self,
        time_s: float,
        seen: User | None,
        coming: User | None,
        offer: Offer | None,
        dt_s: float,
    ) -> tuple[FloatArray, FloatArray, list[Event]]:
        """Return the partner's joints, the user's cleaned ones, and what happened."""
        user = self._user = seen or self._user
        present = time_s - user.time_s < _BLINK_S
        found = (
            self._regress(time_s, user, coming) if present and not offer else self._mapping.idle()
        )
        state = State(self._reconstruction.step(time_s, found.state.values, found.velocity))
        puppet = self._puppet = self._puppet or Puppet(
            user, state, self._body, self._floor_m, solid=self._mapping.settings.contact
        )
        reaches: list[Reach] = []
        for grip in self._grips:
            grip.step(state.closeness, dt_s)
            reaches += grip.reaches(user)
        if offer:
            reaches = offer.step(user, puppet.place_m, self._stature_m, dt_s)
        partner_m = puppet.step(user, state, reaches, dt_s)
        holding = any(grip.holding for grip in self._grips)
        events = self._greetings.step(time_s, found.votes, holding, dt_s)
        if not seen:
            return partner_m, np.full((JOINT_COUNT, 3), np.nan), events
        events += self._contacts(partner_m, _TOUCHING * puppet.touch_m, offer, dt_s)
        return partner_m, self._cleaned_m(state, offer), events

    def finish(self, time_s: float) -> list[Event]:
        """Return the event of a greeting that was under way."""
        return self._greetings.finish(time_s)

    def _regress(self, time_s: float, user: User, coming: User | None) -> Regression:
        now = self._features(user)
        ahead = self._features(coming) if coming else now
        return self._mapping.regress(self._window.step(time_s, now, ahead))

    def _features(self, user: User) -> FloatArray:
        return keys.features(user.bones, user.positions_m[Joint.PELVIS, 2] / self._stature_m)

    def _contacts(
        self, partner_m: FloatArray, within_m: float, offer: Offer | None, dt_s: float
    ) -> list[Event]:
        user, events = self._user, []
        arrived = self._arrival.step(user, dt_s)
        heights_m = user.positions_m[shape.HANDS, 2] - self._floor_m

        def met(arm: int, hand: int) -> bool:
            return arrived[hand] and gap_m(partner_m, user, arm, hand) < within_m

        if offer and offer.holding and not offer.touched and met(offer.hand, offer.hand):
            offer.touched = True
            events.append(contact(user.time_s, LABEL, offer.hand, heights_m[offer.hand]))
        for grip in self._grips:
            if grip.holding and met(grip.arm, grip.hand):
                events += self._greetings.touch(user.time_s, grip.hand, heights_m[grip.hand])
        return events

    def _cleaned_m(self, state: State, offer: Offer | None) -> FloatArray:
        """Return the user for display, with a hand that is met just where it was measured."""
        shares = np.zeros(2)
        for grip in self._grips:
            shares[grip.hand] = max(shares[grip.hand], grip.share)
        if offer:
            shares[offer.hand] = 1.0
        pinned = np.zeros(JOINT_COUNT)
        pinned[shape.WRISTS] = pinned[shape.HANDS] = shares
        return self._cleaner.step(self._user, self._stature_m * shape.standard(state.user), pinned)
