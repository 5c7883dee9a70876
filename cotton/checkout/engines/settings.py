"""From what the detectors found to the keys of one cotton.toml."""

import glob
from collections.abc import Container, Mapping, Sequence
from typing import Any

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection

Keys = dict[str, Any]
DESTINATION = {"out", "in_place"}


def settings(detections: Sequence[Detection], game_files: Container[str], flags: Mapping[str, Any]) -> Keys:
    """What all sources share stands at the top, and the rest under `files`. A flag overrides both."""
    overridden = set(flags) | (DESTINATION if DESTINATION & set(flags) else set())

    def keys(options: FileOptions) -> Keys:
        given = options.model_dump(mode="json", exclude_unset=True)
        return {key: value for key, value in given.items() if key not in overridden and value not in ({}, [])}

    found = [(one, keys(one.options)) for one in detections if one.sources]
    if not found:
        return {}
    shared = {
        key: value for key, value in found[0][1].items() if all(own.get(key) == value for _, own in found)
    }
    if any(own.get("in_place") for _, own in found):
        shared["in_place"] = True
    files: dict[str, Keys] = {}
    # The last pattern that matches a file wins, and the first detection should.
    for one, own in reversed(found):
        rest = {key: value for key, value in own.items() if shared.get(key) != value}
        if shared.get("in_place") and not own.get("in_place"):
            rest.setdefault("out", one.options.out)
        for pattern in (_pattern(source, game_files) for source in one.sources):
            files[pattern] = files.get(pattern, {}) | rest
        for pattern, options in one.files.items():
            files[pattern] = files.pop(pattern, {}) | keys(options)
    sources = list(dict.fromkeys(source for one, _ in found for source in one.sources))
    files = {pattern: own for pattern, own in files.items() if own}
    return {"sources": sources, **shared, **({"files": files} if files else {})}


def _pattern(source: str, game_files: Container[str]) -> str:
    """A file, folder or glob as `files` matches it, where `*` crosses folders."""
    if source in game_files:
        return glob.escape(source)
    if any(sign in source for sign in "*?["):
        return source.replace("**/*", "*").replace("**/", "*")
    return "*" if source == "." else f"{source.rstrip('/')}/*"
