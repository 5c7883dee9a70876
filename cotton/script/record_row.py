"""A line as the record beside its export describes it."""

import json
from typing import Any, NamedTuple

from cotton.digests import digest


class Row(NamedTuple):
    state: str
    # Empty when the file does not hold the line's text.
    origin: str
    made_from: str
    # A digest of what the file holds, or empty.
    text: str
    # What only some lines have, as a JSON object.
    more: str = ""

    @property
    def details(self) -> dict[str, Any]:
        return dict(json.loads(self.more)) if self.more else {}

    @property
    def inputs(self) -> str:
        """The line's inputs when the file was written, which is what its editor saw."""
        return str(self.details.get("inputs", self.made_from)) if self.more else self.made_from

    @property
    def earlier(self) -> "Row | None":
        """The text that this row's replaced. An old copy of the export still has it."""
        was = '"was"' in self.more and self.details.get("was")
        return Row(*was) if was else None

    @property
    def history(self) -> list["Row"]:
        """Every text that the export has had before this row's, the latest first."""
        earlier = self.earlier
        return [earlier, *(Row(*old) for old in self.details.get("older", ()))] if earlier else []

    @property
    def mark(self) -> str:
        """How a database remembers that it has written or read this row."""
        return f"{self.text}:{digest(*self)}"
