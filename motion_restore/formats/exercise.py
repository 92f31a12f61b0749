"""Exercises and routines in YAML: those that ship with the package, and a therapist's own."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from motion_restore.analysis.compensation import COMPENSATIONS
from motion_restore.analysis.conditions import CONDITIONS
from motion_restore.analysis.demonstration import STANCE_KEYS
from motion_restore.analysis.exercise import (
    AREAS,
    COUNTS,
    EXERCISE_SIDES,
    GOAL_REACHED_M,
    MEASURES,
    POSTURES,
    VIEWS,
    Exercise,
    Routine,
)
from motion_restore.analysis.posture import unit_of
from motion_restore.errors import InputError
from motion_restore.formats.exercise_fields import Field, NearStartError, word
from motion_restore.formats.typed_yaml import compose, read_yaml

FORMAT_VERSION = 2
MAX_SETS = 100

_SHIPPED = Path(__file__).parents[1] / "exercises"
_BOUNDS = {"deg": (-180.0, 240.0), "m": (0.0, 2.0)}
_SMALLEST = {"deg": 3.0, "m": 0.02}  # any less is lost in the noise
_RANGE_FORMS = {"deg": "a range as [80, 110]", "m": "a range as [0.1, 0.2]"}
_DEFAULT_MIN_RANGE_SHARE = 1 / 3
_SIZED_KEYS = [f"{name}_{unit}" for unit in _BOUNDS for name in ("target", "start", "min_range")]
_LANGUAGES = ("en", "ko")
_ENDS = ("from", "to")
_OF_THE_MEASURE = ("posture", "conditions", "view", "instructions", "demonstration")

Fields = dict[str, Field]


@cache
def shipped_names() -> tuple[str, ...]:
    """Return the names of the exercises and routines that come with the package."""
    return tuple(sorted(path.stem for path in _SHIPPED.glob("*.yaml")))


def load_routine(name: str) -> Routine:
    """Return a shipped exercise or routine, or the one in a file. An exercise is a list of one."""
    path = _locate(name, Path())
    if path is None:
        raise InputError(f"There is no exercise {name!r}. {_choices()}")
    entries = _document(path).items()
    if not 0 < len(entries) <= MAX_SETS:
        raise InputError(f"{path} lists {len(entries)} exercises. Give from 1 to {MAX_SETS}.")
    return tuple(_exercise(entry, _fields(entry)) for entry in entries)


def exercise_from(keys: Mapping[str, object], base: str = "") -> Exercise:
    """Return the exercise that the keys of a file would give, as they come in a command.

    `base` is the name or file that its `exercise` stands for. The keys themselves open no file.
    """
    given = {key: value for key, value in keys.items() if value is not None or key not in _KEYS}
    node = compose(json.dumps(given, ensure_ascii=False), "The command")
    entry = Field(None, "the command", node or yaml.MappingNode("", []))
    return _exercise(entry, _fields(entry, base_path=_locate(base, Path())))


def offered_routines(chosen: str = "") -> dict[str, Routine]:
    """Return what a patient may pick from, by name: all that ships, and a therapist's own file."""
    offered = {name: load_routine(name) for name in shipped_names()}
    if chosen:
        offered[offered_name(chosen)] = load_routine(chosen)
    return offered


def offered_name(chosen: str) -> str:
    """Return the name under which an exercise or a routine is offered."""
    routine = load_routine(chosen)
    return routine[0].name if len(routine) == 1 else word(Path(chosen).stem)


def _choices() -> str:
    return f"Give the path of a YAML file, or choose from: {', '.join(shipped_names())}."


def _locate(name: str, folder: Path | None) -> Path | None:
    if word(name) in shipped_names():
        return _SHIPPED / f"{word(name)}.yaml"
    if folder is None or not name:
        return None
    return folder / name if os.path.exists(folder / name) else None  # noqa: PTH110 - any name


def _document(path: Path) -> Field:
    node = read_yaml(path, "exercise file")
    if node is None:
        raise InputError(f"{path} has only comments. Give at least a measure and a target.")
    return Field(path, "the exercise", node)


def _fields(entry: Field, within: tuple[Path, ...] = (), base_path: Path | None = None) -> Fields:
    """Return an entry's keys, on top of those of the exercise that it names."""
    named = isinstance(entry.node, yaml.ScalarNode) and ":" not in entry.node.value
    own = {"exercise": entry} if named else entry.entries(_KEYS)
    if "format" in own and own["format"].whole(1, 1000) > FORMAT_VERSION:
        raise own["format"].error(f"is newer than {FORMAT_VERSION}. Update motion-restore.")
    if table := own.pop("compensations_deg", None):
        own |= table.entries(COMPENSATIONS)  # as keys of their own, each is inherited alone
    if (base := own.get("exercise")) is None:
        return {"name": _named(entry, entry.path.stem if entry.path else "own"), **own}
    path = base_path or _locate(base.text(), entry.path and entry.path.parent)
    if path is None:
        raise base.error(f"{base.text()!r} is unknown. {_choices()}")
    document = _document(path)
    if isinstance(document.node, yaml.SequenceNode) or path.resolve() in within:
        raise base.error(f"{base.text()!r} is a routine, or names itself. Name one exercise.")
    inherited = _fields(document, (*within, path.resolve()))
    if "stair_height_m" in own:
        inherited.pop("target_m", None)  # it was meant for another stair
    if "measure" in own and "measure" in inherited:
        other = own["measure"].choice(MEASURES) != inherited["measure"].choice(MEASURES)
        for key in _OF_THE_MEASURE if other else ():
            inherited.pop(key, None)
    return inherited | own


def _named(entry: Field, name: str) -> Field:
    return Field(entry.path, "name", yaml.ScalarNode("", name, entry.node.start_mark))


def _exercise(entry: Field, fields: Fields) -> Exercise:
    if "measure" not in fields:
        raise entry.error(f"lacks the key measure. Add it, with one of: {', '.join(MEASURES)}.")
    measure = fields["measure"].choice(MEASURES)
    options = {key: read(fields[key]) for key, read in _OPTIONS.items() if key in fields}
    options["limits_deg"] = _compensations(fields)
    options["postures"] = options.pop("posture", [])
    if "stair_height_m" in options and "point_m" in options:
        raise fields["point_m"].error("and stair_height_m are two goals. Keep one.")
    return Exercise(measure=measure, **_sizes(entry, fields, measure), **options)


def _sizes(entry: Field, fields: Fields, measure: str) -> dict[str, Any]:
    """Return the start, target, limit and smallest range, in the measure's unit."""
    unit = unit_of(measure)
    for key in _SIZED_KEYS:
        if key in fields and not key.endswith(unit):
            right = f"{key.rpartition('_')[0]}_{unit}"
            raise fields[key].error(f"does not suit the measure {measure}. Use {right}.")
    stair = fields.get("stair_height_m") if unit == "m" else None
    if (target := fields.get(f"target_{unit}", stair)) is None:
        raise entry.error(f"lacks the key target_{unit}. Add it, with one number or [from, to].")
    first = fields.get(f"start_{unit}")
    start = first.number(*_BOUNDS[unit], unit) if first else 0.0
    ends = [end.number(*_BOUNDS[unit], unit, also=_RANGE_FORMS[unit]) for end in target.items()]
    if target is stair:
        ends = [max(round(ends[0] - GOAL_REACHED_M, 6), _SMALLEST[unit])]
    if len(ends) not in (1, 2) or ends != sorted(set(ends)):
        raise target.error("is no range. Give one number, or the lower and the higher: [70, 110].")
    if ends[0] - _SMALLEST[unit] < start < ends[-1] + _SMALLEST[unit]:
        problem = f"is at or too near start_{unit}, which is {start:g}. Set them apart."
        raise NearStartError(str(target.error(problem)))
    near, *far = ends if ends[0] > start else ends[::-1]
    distance = abs(near - start)
    min_range = max(distance * _DEFAULT_MIN_RANGE_SHARE, _SMALLEST[unit])
    if smallest := fields.get(f"min_range_{unit}"):
        # A lowered target must not fall under the range inherited from a shipped exercise.
        min_range = min(smallest.number(_SMALLEST[unit], _BOUNDS[unit][1], unit), distance / 2)
    limit = far[0] if far else None
    return {"start": start, "target": near, "limit": limit, "min_range": min_range}


def _compensations(fields: Fields) -> dict[str, float]:
    return {
        name: limit.number(1, 180, "deg", also="off")
        for name, limit in fields.items()
        if name in COMPENSATIONS and word(limit.text()) != "off"
    }


def _point(field: Field) -> list[float]:
    if len(field.items()) != 3:
        raise field.error("needs three numbers: [forward, left, up] from between the shoulders.")
    return [item.number(-2, 2, "m") for item in field.items()]


def _instructions(field: Field) -> dict[str, str]:
    """Return the text in each language. Where one is missing, the other stands in."""
    given = field.entries(_LANGUAGES) if isinstance(field.node, yaml.MappingNode) else {}
    texts = {name: given.get(name, next(iter(given.values()), field)).text() for name in _LANGUAGES}
    if any("\N{REPLACEMENT CHARACTER}" in text for text in texts.values()):
        raise field.error("cannot be read. Save the file as plain text in UTF-8.")
    return texts


def _demonstration(field: Field) -> dict[str, dict[str, float]]:
    stances = {name: item.entries(STANCE_KEYS) for name, item in field.entries(_ENDS).items()}
    if "to" not in stances:
        raise field.error("lacks the key to. Add it, with the angles at the movement's peak.")
    return {
        name: {key: angle.number(*_BOUNDS["deg"], "deg") for key, angle in stance.items()}
        for name, stance in stances.items()
    }


_OPTIONS: dict[str, Callable[[Field], Any]] = {
    "name": Field.text,
    "side": lambda field: field.choice(EXERCISE_SIDES),
    "repetitions": lambda field: field.whole(1, 1000),
    "hold_s": lambda field: field.number(0, 300, "s"),
    "min_duration_s": lambda field: field.number(0, 60, "s"),
    "counts": lambda field: field.choice(COUNTS),
    "stair_height_m": lambda field: field.number(0.02, 1, "m"),
    "point_m": _point,
    "posture": lambda field: field.choices(POSTURES),
    "conditions": lambda field: field.choices(list(CONDITIONS)),
    "sets": lambda field: field.whole(1, 20),
    "rest_s": lambda field: field.number(0, 600, "s"),
    "time_limit_s": lambda field: field.number(1, 3600, "s"),
    "view": lambda field: field.choice(VIEWS),
    "areas": lambda field: field.choices(AREAS),
    "instructions": _instructions,
    "demonstration": _demonstration,
}
_KEYS = ["exercise", "format", "measure", "compensations_deg", *_SIZED_KEYS, *_OPTIONS]
