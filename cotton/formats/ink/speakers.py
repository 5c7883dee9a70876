"""`Mira: Hello.` is only a convention, but games find a line's portrait and voice by it."""

import re

_PREFIX = re.compile(r"([^\W\d_][\w'’.-]*+(?: [\w'’.-]++){0,2}) ?:[ \t]++(?=\S)")
_NARRATION = re.compile(r">>>[ \t]*+(?=\S)")
# These start a sentence or a heading more often than they name somebody.
_NO_NAMES = re.compile(
    r"(?:act|also|answer|but|caution|chapter|clue|danger|date|day|error|example|finally|first|goal|gold|"
    r"health|hint|important|inventory|level|listen|location|look|money|no|note|now|objective|or|part|"
    r"p\.?s\.?|question|remember|result|reward|rule|score|second|so|status|step|subject|then|third|time|"
    r"tip|total|wait|warning|well|yes)(?: \w{1,5})?",
    re.IGNORECASE,
)


def split_speaker(text: str) -> tuple[str, int]:
    """The name that a text starts with, if any, and where the words after it start."""
    if mark := _NARRATION.match(text):
        return "", mark.end()
    found = _PREFIX.match(text)
    if not found or _NO_NAMES.fullmatch(found[1]) or any(word[0].islower() for word in found[1].split()):
        return "", 0
    return found[1], found.end()


def without_name(text: str) -> str:
    """The words of a translated line that is known to start with a name, in whatever language."""
    found = _NARRATION.match(text) or _PREFIX.match(text)
    return text[found.end() :] if found else text
