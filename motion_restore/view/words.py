"""The page's words in one language."""

from functools import cache
from importlib.resources import files

import yaml

from motion_restore.body.joints import Joint
from motion_restore.view.settings import LANGUAGES


class Words:
    """Looks up `words.yaml`. The result is plain text, which HTML must escape."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._column = list(LANGUAGES).index(language)

    def __call__(self, key: str, group: str = "page") -> str:
        """Return the words for a key. A user's own name, such as an exercise's, stays as it is."""
        row = vocabulary()[group].get(key)
        return row[self._column] if row else key

    def joint(self, joint: Joint) -> str:
        """Return a joint's name, with its side."""
        side, _, part = joint.name.lower().rpartition("_")
        return f"{self(side)} {self(part, 'joint')}".strip()


@cache
def vocabulary() -> dict[str, dict[str, list[str]]]:
    """Return each group's keys, with their words in the order of `LANGUAGES`."""
    return dict(yaml.safe_load(files(__package__).joinpath("words.yaml").read_text("utf-8")))
