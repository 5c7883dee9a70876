"""What a route depends on: the servers, who is asking, and the project and line that they may reach."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request

from cotton.engine.reviewing import Grant, Role
from cotton.locales import normalize
from cotton_services.control import Control
from db.connection import Database
from db.reports import overview, reading


@dataclass(frozen=True, slots=True)
class Visit:
    """One request, already admitted by the guard."""

    database: Database
    control: Control
    grant: Grant

    def require(self, role: Role) -> None:
        if not self.grant.has(role):
            raise HTTPException(403, f"This needs the {role} role, and yours is {self.grant.role}.")

    def require_project(self, name: str) -> None:
        if not self.grant.sees(name):
            raise HTTPException(403, f"Your token is for the project {self.grant.project} only.")

    def require_locale(self, locale: str) -> None:
        self.require(Role.REVIEWER)
        if not self.grant.decides(locale):
            raise HTTPException(403, f"Your token decides only in {', '.join(self.grant.locales)}.")


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str


async def _visit(request: Request) -> Visit:
    return Visit(request.app.state.database, request.app.state.control, request.state.grant)


Visitor = Annotated[Visit, Depends(_visit)]


async def _reviewer(visit: Visitor) -> Visit:
    visit.require(Role.REVIEWER)
    return visit


async def _operator(visit: Visitor) -> Visit:
    visit.require(Role.OPERATOR)
    return visit


async def _project(visit: Visitor, project: str) -> Project:
    visit.require_project(project)
    async with visit.database.connect() as conn:
        project_id = await overview.project_id(conn, project)
    if project_id is None:
        raise HTTPException(404, f"There is no project called {project}.")
    return Project(project_id, project)


Reviewer = Annotated[Visit, Depends(_reviewer)]
Operator = Annotated[Visit, Depends(_operator)]
InProject = Annotated[Project, Depends(_project)]


async def find_line(
    visit: Visitor, project: InProject, id: Annotated[str, Path(description="The segment's id.")], locale: str
) -> int:
    async with visit.database.connect() as conn:
        line_id = await reading.find_line(conn, project.id, id, normalize(locale))
    if line_id is None:
        raise HTTPException(404, f"The project has no line {id} in {locale}.")
    return line_id


LineId = Annotated[int, Depends(find_line)]
