"""A scorecard as one HTML page, which loads nothing and runs no script."""

from datetime import date
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from cotton.audit import sentences
from cotton.audit.scorecard import Scorecard

WORST_LINES = 200
GROUPS = 20


def render(card: Scorecard, title: str, day: date) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"figure": sentences.figure, "number": "{:,}".format}
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return template.render(
        card=card, title=title, day=day, sentences=sentences, most_lines=WORST_LINES, most_groups=GROUPS
    )
