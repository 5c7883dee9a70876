"""Whether a translated file differs from its source in anything but text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

# Where a value stands, such as ("limits", "stack").
Address = tuple[str | int, ...]
Values = dict[Address, str]


@dataclass(slots=True)
class Structure:
    """What a file holds besides text. A translated file may hold more than its source."""

    # What every translated file has.
    values: Values = field(default_factory=dict)
    # By key, what stands with a line, and is left out with it where the line is untranslated.
    lines: dict[str, Values] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Difference:
    place: str
    expected: str
    # None if the value is missing.
    found: str | None

    @property
    def message(self) -> str:
        found = "nothing" if self.found is None else repr(self.found[:80])
        return f"the source has {self.expected[:80]!r}, the translated file {found}"


class Structured(Protocol):
    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure: ...


def differences(source: Structured, locales: Sequence[str], data: bytes, name: str) -> list[Difference]:
    """Where `data`, a file called `name` with translations into `locales`, departs from its source."""
    expected, found = source.structure(locales), source.structure(locales, data, name)
    result = list(_compare(expected.values, found.values, ()))
    for key, values in expected.lines.items():
        result += _compare(values, found.lines.get(key, values), (key,))
    return result


def _compare(expected: Values, found: Mapping[Address, str], prefix: Address) -> Iterator[Difference]:
    for address, value in expected.items():
        if found.get(address) != value:
            yield Difference(".".join(map(str, (*prefix, *address))), value, found.get(address))
