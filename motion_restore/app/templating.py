"""The templates in each language, with the few helpers that they use."""

from base64 import b64encode
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from motion_restore.app import activities
from motion_restore.app.access import MAX_BACKUP_BYTES, MAX_UPLOAD_BYTES
from motion_restore.records.clinic.results import figure_name, figure_value, totals
from motion_restore.records.report import page as report
from motion_restore.view.live import merged
from motion_restore.view.quantities import quantity, spread, symbol
from motion_restore.view.words import LANGUAGES, Words


@cache
def templates(language: str) -> Environment:
    """Return the templates, in which `t("group.key")` gives words. All values are escaped."""
    words = Words(language)
    environment = Environment(
        loader=PackageLoader("motion_restore.app"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "t": words,
        "languages": LANGUAGES,
        "catalogue": activities.catalogue,
        "limits": {"upload": MAX_UPLOAD_BYTES, "restore": MAX_BACKUP_BYTES},
    }
    environment.filters |= {
        "title_of": lambda order: words.name("exercise", activities.name_of(order)),
        "describe": partial(activities.describe, words=words),
        "instruction": partial(activities.instruction, words=words),
        "figure_name": partial(figure_name, words=words),
        "figure_value": figure_value,
        "totals": totals,
        "merged": merged,
        "quantity": quantity,
        "spread": spread,
        "symbol": symbol,
        "day": lambda recorded: recorded[:10],
        "minute": lambda recorded: recorded[:16].replace("T", " "),
        "typed": lambda value: "" if value is None else f"{value:g}",
        "jpeg": lambda data: f"data:image/jpeg;base64,{b64encode(data).decode()}",
    }
    return environment


def prepare(language: str) -> None:
    """Load the exercises and the templates, which the first pages would wait for."""
    report.template()
    activities.catalogue()
    for name in templates(language).list_templates():
        templates(language).get_template(name)
