"""Signing in and out, and the health check."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from db.connection import execute
from review.guard import cookie_name
from review.rendering import render

router = APIRouter()

_COOKIE_SECONDS = 30 * 24 * 3_600


class Credentials(BaseModel):
    token: str


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    async with request.app.state.database.connect() as conn:
        await execute(conn, "SELECT 1")
    return {"status": "ok"}


@router.get("/sign-in")
async def sign_in_page(request: Request) -> Response:
    """A sign-in link holds its token after the `#`, which reaches no server and so no proxy's log."""
    return render(request, "sign_in.html")


@router.post("/sign-in", status_code=204)
async def sign_in(request: Request, response: Response, credentials: Credentials) -> None:
    token = credentials.token.strip()
    if await request.app.state.keyring.grant_of(token) is None:
        raise HTTPException(401, "That token is unknown or revoked.")
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(cookie_name(request), token, _COOKIE_SECONDS, httponly=True, secure=secure)


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response) -> None:
    response.delete_cookie(cookie_name(request))
