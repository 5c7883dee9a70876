"""Prompts for the model's tests."""

import json

from cotton.engine.settings import DEFAULT_MODEL
from cotton.entries import Entry
from cotton.guidance.brief import Guide
from cotton_model.exchange import Prompt, PromptLine
from cotton_model.prompts import build_request

TEXTS = ("The ferry leaves at dawn.", "Bring the lantern, {name}.", "I never said that!")
LINES = tuple(PromptLine(Entry(f"dock.{n}", text), candidate="Ja.") for n, text in enumerate(TEXTS))


def request(task="translate", lines=LINES, **changes):
    fields = {
        "model": DEFAULT_MODEL,
        "effort": "low",
        "source_locale": "en-US",
        "target_locale": "de",
        "guide": Guide(),
        "markup": "braces",
    }
    return build_request(Prompt(task=task, lines=tuple(lines), **(fields | changes)))


def asked(task="translate", lines=LINES, **changes):
    return json.loads(request(task, lines, **changes).params["messages"][-1]["content"][-1]["text"])
