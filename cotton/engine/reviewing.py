"""What people may do to a line, and who may do it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from cotton.text import require_storable

_storable = require_storable("the text holds a NUL character; remove it")
# What a person may type.
Text = Annotated[str, StringConstraints(max_length=50_000), AfterValidator(_storable)]


class Action(StrEnum):
    APPROVE = "approve"
    EDIT = "edit"
    ACCEPT = "accept"
    WAIVE = "waive"
    WITHDRAW = "withdraw"
    SEND_BACK = "send_back"
    UNDO = "undo"
    IMPORT = "import"
    FILE_EDIT = "file_edit"
    # A person's text that was not applied, because the line had changed meanwhile.
    CONFLICT = "conflict"
    REJECT = "reject"
    REPLACE = "replace"


class Role(StrEnum):
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    OPERATOR = "operator"


@dataclass(frozen=True, slots=True)
class Grant:
    """What a token allows. No project means every project, and no locales every locale."""

    name: str
    role: Role
    project: str | None = None
    locales: tuple[str, ...] = ()

    def has(self, role: Role) -> bool:
        ranks = list(Role)
        return ranks.index(self.role) >= ranks.index(role)

    def sees(self, project: str) -> bool:
        return self.project in (None, project)

    def decides(self, locale: str) -> bool:
        return self.has(Role.REVIEWER) and (not self.locales or locale in self.locales)
