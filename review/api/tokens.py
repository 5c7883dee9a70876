"""Who may open a project. An operator invites and revokes its reviewers and viewers."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from cotton.engine.access import TokenRecord
from cotton.engine.reviewing import Grant, Role, Text
from cotton.engine.settings import Frozen
from cotton.locales import parse_list
from cotton_services import tokens
from review.access import InProject, Operator

router = APIRouter(prefix="/projects/{project}/tokens", tags=["tokens"])

Name = Annotated[Text, Field(description="Decisions are recorded under this name.")]


class Invitation(Frozen):
    name: Name
    role: Literal["reviewer", "viewer"] = "reviewer"
    locales: list[Text] = Field(
        [], max_length=200, description="Where a reviewer decides; by default in all."
    )
    expires: Text | None = Field(None, description="A span such as `30d`, or a last day as YYYY-MM-DD.")


class Holder(Frozen):
    name: Name


class Tokens(BaseModel):
    tokens: list[TokenRecord]


@router.get("")
async def list_tokens(visit: Operator, project: InProject) -> Tokens:
    """The tokens that are not revoked. Those for every project are shown only to an operator of all."""
    async with visit.database.connect() as conn:
        found = await tokens.listed(conn, project.name)
    return Tokens(tokens=[one for one in found if one.project or visit.grant.project is None])


@router.post("", status_code=201)
async def invite(visit: Operator, project: InProject, invitation: Invitation) -> tokens.Issued:
    """Creates a token for this project. Its secret is given only this once."""
    grant = Grant(
        invitation.name.strip(), Role(invitation.role), project.name, parse_list(invitation.locales)
    )
    if grant.locales and grant.role is Role.VIEWER:
        raise HTTPException(422, "A viewer reads every locale. Choose no locales, or invite a reviewer.")
    async with visit.database.begin() as conn:
        return await tokens.issue(conn, grant, actor=visit.grant.name, expires=invitation.expires)


@router.post("/revoke")
async def revoke_token(visit: Operator, project: InProject, holder: Holder) -> Holder:
    """Ends a reviewer's or viewer's token for this project, and every sign-in made with it."""
    async with visit.database.begin() as conn:
        if not await tokens.revoke_in(conn, project.name, holder.name):
            raise HTTPException(404, f"{project.name} has no reviewer or viewer called {holder.name!r}.")
    return holder
