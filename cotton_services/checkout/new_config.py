"""A checkout's first cotton.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cotton.checkout import config_text, disk
from cotton.checkout.config import CONFIG, Checkout, Config, validate
from cotton.checkout.engines.settings import DESTINATION
from cotton.checkout.own_markup import offered_patterns, peoples_translations, with_own_markup
from cotton.checkout.sources import Source
from cotton.checkout.survey import Survey, survey
from cotton.checkout.workspace import Workspace
from cotton_services.checkout import source_files
from cotton_services.checkout.guidance_files import Guides
from cotton_services.checkout.recognition import Recognition, recognize


@dataclass(frozen=True, slots=True)
class Started:
    project: str
    config: Config
    found: Recognition
    survey: Survey
    # With the game's own markup.
    sources: Sequence[Source] = ()


def start(
    checkout: Checkout,
    values: dict[str, Any],
    patterns: Sequence[str],
    flags: source_files.Flags,
    names: Mapping[str, str],
) -> Started:
    """Writes `values`, once the sources and the glossary and cast in `names` have proved readable.

    Without `patterns`, the sources and their keys are those that the detectors find.
    """
    to, others = validate(Config, values).to, list(names.values())
    if patterns:
        named = source_files.find(checkout, patterns, flags, others)
        found = Recognition([], *source_files.read_found(checkout, named, flags, to))
    else:
        found = recognize(checkout, to, flags, others)
        values = _common_markup(found) | found.keys | values
    config = validate(Config, values)
    if found.sources:
        Guides.read(checkout, found.sources[0], names)
    surveyed = survey(checkout.root, found.sources, others)
    sources = with_own_markup(found.sources, peoples_translations(Workspace(checkout.root, found.sources)))
    text = config_text.render(values, _remarks(found, values, flags), offered_patterns(sources))
    disk.write(checkout.root / CONFIG, text.encode())
    return Started(checkout.project, config, found, surveyed, sources)


def _common_markup(found: Recognition) -> dict[str, str]:
    """Where no file has any markup, it stays inferred, so that next week's first tag is noticed."""
    profiles = {source.markup for source in found.sources if source.entries}
    return {"markup": profiles.pop()} if len(profiles) == 1 and profiles != {"plain"} else {}


def _remarks(
    found: Recognition, values: Mapping[str, Any], flags: source_files.Flags
) -> dict[str, list[str]]:
    """What was found out about this game, by the key that it explains."""
    used = [one for one in found.detections if one.sources]
    excluded = set(values.get("exclude", ()))
    destination = "in_place" if values.get("in_place") else "out"
    steps = [f"- {step}" for one in found.detections for step in one.switch_on]
    remarks = {
        "": ["To switch the translations on:", *steps] if steps else [],
        "sources": [
            f"{one.problem} {one.remedy}" for each in found.detections for one in each.exports_needed
        ],
        "exclude": [
            f"{path}: {one.reason}." for one in found.left_out for path in one.paths if path in excluded
        ],
        # A flag may have chosen another destination.
        destination: [one.loads_from for one in used if not DESTINATION & flags.keys()],
    }
    return {key: list(dict.fromkeys(sentences)) for key, sentences in remarks.items()}
