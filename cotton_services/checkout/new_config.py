"""A checkout's first cotton.toml."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import tomli_w

from cotton.checkout import disk
from cotton.checkout.config import CONFIG, Checkout, Config, validate
from cotton_services.checkout import source_files
from cotton_services.checkout.guidance_files import Guides

_HEAD = (
    "# Cotton's settings for this game. Commit this file: the project's name ties a checkout to its work.\n"
)
_EXAMPLES = {
    "sources": ["script.csv"],
    "to": ["de", "ja"],
    "glossary": "glossary.csv",
    "cast": "cast.csv",
    "out": "translations",
    "budget_usd": 20,
}


def create(
    checkout: Checkout,
    values: dict[str, Any],
    patterns: Sequence[str],
    flags: source_files.Flags,
    names: Mapping[str, str],
) -> Config:
    """Writes `values`, once the sources and the glossary and cast in `names` have proved readable."""
    config = validate(Config, values)
    found = [
        source_files.read(checkout, path, flags, config.to)
        for path in source_files.find_sources(checkout, patterns, flags, list(names.values()))
    ]
    if found:
        Guides.read(checkout, found[0], names)
    hints = "".join(
        f"# {key} = {json.dumps(value)}\n" for key, value in _EXAMPLES.items() if key not in values
    )
    keys = {"from" if key == "source_locale" else key: value for key, value in values.items()}
    disk.write(checkout.root / CONFIG, (_HEAD + hints + "\n" + tomli_w.dumps(keys)).encode())
    return config
