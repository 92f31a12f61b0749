"""The keys of one exercise in a YAML file, each checked with a message that names its line."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import yaml

from motion_restore.errors import InputError

_NUMBER = re.compile(r"([-+]?(?:\d{1,20}(?:[.,]\d{0,20})?|\.\d{1,20}))\s*([^\s\d]*)")
_QUOTED = 60  # characters of a wrong value that its message repeats
_UNITS = {"deg": ("\N{DEGREE SIGN}", "deg", "degrees"), "m": ("m",), "s": ("s", "sec", "seconds")}


class OutOfRangeError(InputError):
    """The number under `key` is not from `lowest` to `highest`."""

    def __init__(self, message: str, key: str, lowest: float, highest: float) -> None:
        super().__init__(message)
        self.key, self.lowest, self.highest = key, lowest, highest


class NearStartError(InputError):
    """A target is too near the starting position to tell a repetition from rest."""


def word(text: str) -> str:
    """Return a key or a choice as it is spelt inside: `Knee Flexion` gives `knee_flexion`."""
    return re.sub(r"[\s_-]+", "_", normalize("NFKC", text).strip().lower())


@dataclass(frozen=True)
class Field:
    """A key's value as it was typed. YAML's own guesses, such as `010` being 8, are not used.

    A value that came in a command has no `path`.
    """

    path: Path | None
    key: str
    node: yaml.Node

    def error(self, problem: str) -> InputError:
        """Return an error that says where the value is."""
        if self.path is None:
            return InputError(f"{self.key} {problem}")
        line = self.node.start_mark.line + 1
        return InputError(f"{self.path}, line {line}: {self.key} {problem}")

    def text(self) -> str:
        """Return a single value."""
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value.strip():
            raise self.error("needs one value. Write it after the colon.")
        return normalize("NFC", self.node.value).strip()

    def wrong(self, advice: str) -> InputError:
        """Return an error that quotes the value."""
        return self.error(f"is {self.text()[:_QUOTED]!r}. {advice}")

    def choice(self, choices: Sequence[str]) -> str:
        """Return one of these words."""
        if word(self.text()) not in choices:
            raise self.wrong(f"Choose from: {', '.join(choices)}.")
        return word(self.text())

    def number(self, lowest: float, highest: float, unit: str = "", also: str = "") -> float:
        """Return a number, which may have a decimal comma and be followed by its unit.

        `also` is what else the key takes, for the error's message.
        """
        match = _NUMBER.fullmatch(self.text().replace("\N{MINUS SIGN}", "-"))
        plain = match and match[2].lower() in ("", *_UNITS.get(unit, ()))
        if unit == "deg" and re.search(r",\d\d", self.text()):
            raise self.wrong("Write a range as [70, 110], or a decimal as 7.5.")
        value = float(match[1].replace(",", ".")) if match and plain else math.nan
        if not lowest <= value <= highest:
            valid = f"{lowest:g} to {highest:g} {unit}".strip() + (f", or {also}" if also else "")
            message = str(self.wrong(f"Give a number from {valid}."))
            raise OutOfRangeError(message, self.key, lowest, highest)
        return value

    def whole(self, lowest: int, highest: int) -> int:
        """Return a whole number."""
        self.number(lowest, highest)
        if not re.fullmatch(r"\d+(\.0)?", self.text()):
            raise self.wrong("Give a whole number, without a separator.")
        return int(float(self.text()))

    def choices(self, choices: Sequence[str]) -> list[str]:
        """Return one of these words, or a list of them."""
        return [item.choice(choices) for item in self.items()]

    def items(self) -> list["Field"]:
        """Return the entries of a list. Anything else is a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        return [Field(self.path, self.key, node) for node in self.node.value]

    def entries(self, valid: Collection[str]) -> dict[str, "Field"]:
        """Return the keys and values under this one."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(f"needs lines like 'key: value'. Choose from: {', '.join(valid)}.")
        entries: dict[str, Field] = {}
        for key_node, node in self.node.value:
            key = Field(self.path, "the key", key_node)
            name = key.choice(list(valid))
            if name in entries:
                raise key.error(f"{name} is there twice. Delete one.")
            entries[name] = Field(self.path, name, node)
        return entries
