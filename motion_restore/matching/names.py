"""Match points to joints by the names that exporters and marker sets give them."""

import re
from collections.abc import Sequence

from motion_restore.body.joints import SIDES, Joint, sided
from motion_restore.matching.capture import Matches

# Best first. "a+b" is the mean of two markers, such as the two sides of a wrist.
_JOINT_WORDS = {
    "shoulder": "sjc shoulder sho acromion acromium",
    "elbow": "ejc elbowlat+elbowmed lelbow+melbow elbow+melbow elbow elb",
    "wrist": "wjc wristlat+wristmed lwrist+mwrist wra+wrb wrist wri",
    "hand": "hand fin index+pinky index",
    "hip": "hjc hip",
    "knee": "kjc kneelat+kneemed knee+kneemedial knee+mknee knee kne",
    "ankle": "ajc anklelat+anklemed ankle+anklemedial ankle+mankle ankle ank",
    "foot": "ball toelat+toemed bigtoe+smalltoe toe bigtoe footindex foot",
}
# A skeleton may name each joint after the bone that starts there. Its "shoulder" is then the
# collarbone, and its "hand" the wrist.
_BONE_WORDS = {
    "shoulder": "upperarm uparm armupper humerus shldr arm shoulder",
    "elbow": "elbow forearm lowerarm lowarm armlower radius",
    "wrist": "wrist hand",
    "hip": "upleg upperleg legupper thigh femur hip",
    "knee": "knee lowerleg lowleg leglower shin calf shank tibia leg",
    "ankle": "ankle foot",
    "foot": "toebase toe toes ball",
}
_HEAD_WORDS = (
    "lfhd+rfhd+lbhd+rbhd lear+rear leftear+rightear head+neck+nose head ltemple+rtemple nose"
)
_FILLERS = {"joint", "jnt", "bone", "bend", "study", "center", "centre"}
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def match_names(names: Sequence[str], *, skeleton: bool) -> Matches:
    """Return the limb joints and the head that the names give beyond doubt."""
    spellings = [_spellings(name) for name in names]
    matches = _match_limbs(spellings, _JOINT_WORDS)
    # Beside a knee marker, a "thigh" marker is halfway down the thigh and not at the hip.
    if skeleton or Joint.LEFT_KNEE not in matches:
        matches = max(_match_limbs(spellings, _BONE_WORDS), {} if skeleton else matches, key=len)
    if head := _find(spellings, "head" if skeleton else _HEAD_WORDS, ("{}",)):
        matches[Joint.HEAD] = head
    return matches


def _match_limbs(spellings: list[set[str]], words: dict[str, str]) -> Matches:
    matches = {}
    for side in SIDES:
        forms = [form for mark in (side, side[0]) for form in (mark + "{}", "{}" + mark)]
        for part, choices in words.items():
            if points := _find(spellings, choices, forms):
                matches[sided(side, part)] = points
    return matches


def _find(spellings: list[set[str]], choices: str, forms: Sequence[str]) -> tuple[int, ...]:
    """Return the points of the first choice that is present; none if two people share it."""
    for choice in choices.split():
        wanted = [{form.format(word) for form in forms} for word in choice.split("+")]
        found = [[i for i, own in enumerate(spellings) if own & word] for word in wanted]
        if all(found):
            unique = all(len(points) == 1 for points in found)
            return tuple(points[0] for points in found) if unique else ()
    return ()


def _spellings(name: str) -> set[str]:
    """Return the name in lower case without separators, with and without its prefixes."""
    tokens = [token.lower() for token in _TOKEN.findall(name.rpartition(":")[2])]
    tokens = [token for token in tokens if token not in _FILLERS]
    # A prefix names the rig, as in "Bip01 L Thigh". It never includes the side or "top".
    stops = {"l", "r", "top", "front", "back", "rear", "fore", *SIDES}
    end = next((i for i, token in enumerate(tokens) if token in stops), len(tokens))
    return {"".join(tokens[start:]) for start in range(end + 1)}
