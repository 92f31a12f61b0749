"""Match a skeleton's points to joints by its shape, whatever they are called."""

from itertools import combinations

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, LIMBS, MIRROR, Joint
from motion_restore.matching.capture import Matches
from motion_restore.matching.placement import handedness

# Where a limb's three joints lie, as shares of the way from the trunk to its far end.
_ARM_SHARES = (0.22, 0.55, 0.82)
_LEG_SHARES = (0.10, 0.48, 0.85)
_SPINE_SHARE = 0.43  # of the way from pelvis to neck
_MAX_FRAMES = 200
_MAX_LIMB_POINTS = 16


class Tree:
    """A skeleton's branches and their lengths. `positions` is [frames, points, 3]."""

    def __init__(self, parents: IntArray, positions: FloatArray) -> None:
        self._parents = parents
        self._positions = positions[:: 1 + len(positions) // _MAX_FRAMES]
        points = range(len(parents))
        self._children = [np.flatnonzero(parents == point).tolist() for point in points]
        self._lengths = np.array([self._distance(i, max(parents[i], 0)) for i in points])
        self._reach = self._lengths.copy()  # from a point's parent to its farthest descendant
        for point in reversed(points):
            self._reach[point] += max(self._reach[self._children[point]], default=0.0)

    def limbs(self) -> Matches:
        """Return the 12 limb joints, or nothing unless the shape has two arms and two legs."""
        starts = sorted(self._limb_starts(), key=lambda start: self._reach[start])
        parents = self._parents[starts]
        if len(starts) != len(LIMBS) or parents[0] != parents[1] or parents[2] != parents[3]:
            return {}
        matches: Matches = {}
        for limb, start in zip(LIMBS, starts, strict=True):
            shares = _ARM_SHARES if limb in ARMS.values() else _LEG_SHARES
            triple = self._limb_joints(self._chain(start), shares)
            matches.update({joint: (point,) for joint, point in zip(limb, triple, strict=False)})
        return self._with_true_sides(matches) if len(matches) == 3 * len(LIMBS) else {}

    def extras(self, matches: Matches) -> Matches:
        """Return the spine, head, hands and feet that go with the 12 matched limb joints."""
        extras = self._tips(matches)
        pelvis, neck = (
            [matches[limb.root][0] for limb in limbs.values()] for limbs in (LEGS, ARMS)
        )
        trunk = [point for point in self._ancestors(neck[0]) if point in self._ancestors(neck[1])]
        if not trunk:
            return extras
        low, high = (self._positions[:, pair].mean(axis=1) for pair in (pelvis, neck))
        wanted = low + _SPINE_SHARE * (high - low)
        errors = _norm(self._positions[:, trunk] - wanted[:, None]).mean(axis=0)
        if errors.min() < 0.2 * _norm(high - low).mean():
            extras[Joint.SPINE] = (trunk[errors.argmin()],)
        if head := self._head(matches, trunk[0], neck):
            extras[Joint.HEAD] = head
        return extras

    def _distance(self, first: int, second: int) -> float:
        return float(np.median(_norm(self._positions[:, first] - self._positions[:, second])))

    def _ancestors(self, point: int) -> list[int]:
        line = []
        while (point := int(self._parents[point])) >= 0:
            line.append(point)
        return line

    def _chain(self, start: int) -> list[int]:
        """Return the points from `start` to its farthest descendant."""
        chain = [start]
        while children := self._children[chain[-1]]:
            chain.append(max(children, key=lambda child: self._reach[child]))
        return chain

    def _limb_starts(self) -> list[int]:
        """Return the first point of each long branch that does not fork into long ones again."""
        seconds = [sorted(self._reach[group])[-2] for group in self._children if len(group) > 1]
        least = 0.5 * max(seconds, default=np.inf)  # half a leg: more than a head or a finger
        long = [
            [child for child in group if self._reach[child] > least] for group in self._children
        ]
        forks = [point for point, group in enumerate(long) if len(group) > 1]
        trunk = {point for fork in forks for point in (fork, *self._ancestors(fork))}
        return [child for fork in forks for child in long[fork] if child not in trunk]

    def _limb_joints(self, chain: list[int], shares: tuple[float, ...]) -> list[int]:
        """Return the ends of two rigid bones, about equally long and where a limb has them."""
        chain = chain[:_MAX_LIMB_POINTS]
        along = np.cumsum(self._lengths[chain]) / self._reach[chain[0]]

        def slack(first: int, last: int) -> float:
            # A twist joint lies inside a bone, so skipping it cuts no corner.
            points = self._positions[:, chain[first : last + 1]]
            path = _norm(np.diff(points, axis=1)).sum(axis=1)
            return float((path - _norm(points[:, -1] - points[:, 0])).max() / self._reach[chain[0]])

        def cost(triple: tuple[int, int, int]) -> float:
            upper, lower = np.diff(along[[*triple]])
            misplaced = np.abs(along[[*triple]] - shares).sum()
            bent = slack(*triple[:2]) + slack(*triple[1:])
            return float(misplaced + 2 * abs(upper - 1.1 * lower) + 50 * bent)

        return [chain[i] for i in min(combinations(range(len(chain)), 3), key=cost, default=())]

    def _with_true_sides(self, matches: Matches) -> Matches:
        """Put the arms on the same sides as the legs, then left where the feet say it is."""
        body = np.full((len(self._positions), JOINT_COUNT, 3), np.nan)
        for joint, points in (matches | self._tips(matches)).items():
            body[:, joint] = self._positions[:, points[0]]
        across = body - body[:, MIRROR]
        crossed = (across[:, Joint.LEFT_SHOULDER] * across[:, Joint.LEFT_HIP]).sum() < 0
        legs_swapped = handedness(body) < 0
        swapped = {*ARMS["left"], *ARMS["right"]} if crossed != legs_swapped else set()
        swapped |= {*LEGS["left"], *LEGS["right"]} if legs_swapped else set()
        return {j: matches[Joint(MIRROR[j]) if j in swapped else j] for j in matches}

    def _tips(self, matches: Matches) -> Matches:
        tips: Matches = {}
        for limb in LIMBS:
            end = matches[limb.end][0]
            bone = self._distance(matches[limb.middle][0], end)
            beyond = [i for i in self._chain(end) if self._distance(end, i) > 0.15 * bone]
            if beyond:
                fingertip = limb in ARMS.values() and self._distance(end, beyond[0]) > 0.55 * bone
                tips[limb.tip] = (end, beyond[0]) if fingertip else (beyond[0],)
        return tips

    def _head(self, matches: Matches, chest: int, shoulders: list[int]) -> tuple[int, ...]:
        """Return the base and the top of the skull, whose mean is the head's centre."""
        if Joint.HEAD in matches:
            base = matches[Joint.HEAD][0]
        else:
            arms = {point for joint in shoulders for point in (joint, *self._ancestors(joint))}
            necks = [child for child in self._children[chest] if child not in arms]
            if not necks:
                return ()
            base = max(self._chain(necks[0])[-2:-1] or necks)
            while len(self._children[self._parents[base]]) > 1 and self._parents[base] != chest:
                base = int(self._parents[base])  # that was an eye or the jaw
        up = self._positions[:, base] - self._positions[:, chest]
        children = sorted(self._children[base], key=lambda child: -self._lengths[child])
        for child in children:
            bone = self._positions[:, child] - self._positions[:, base]
            if len(children) == 1 or (bone * up).sum() > 0.8 * (_norm(bone) * _norm(up)).sum():
                return base, child
        return (base,)


def _norm(vectors: FloatArray) -> FloatArray:
    return np.asarray(np.linalg.norm(vectors, axis=-1))
