"""Signing in and out, and the health check."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from cotton.engine.access import SIGN_IN_LIFE
from db.connection import ping
from review.guard import cookie_name
from review.rendering import render

router = APIRouter()


class Credentials(BaseModel):
    token: str


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    await ping(request.app.state.database)
    return {"status": "ok"}


@router.get("/sign-in")
async def sign_in_page(request: Request) -> Response:
    """A sign-in link holds its token after the `#`, which reaches no server and so no proxy's log."""
    return render(request, "sign_in.html")


@router.post("/sign-in", status_code=204)
async def sign_in(request: Request, response: Response, credentials: Credentials) -> None:
    name = cookie_name(request)
    secret = await request.app.state.keyring.sign_in(credentials.token.strip(), request.cookies.get(name, ""))
    if secret is None:
        raise HTTPException(401, "That token is unknown, expired or revoked. Ask for a new invitation.")
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, secret, int(SIGN_IN_LIFE.total_seconds()), httponly=True, secure=secure)


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response) -> None:
    await request.app.state.keyring.sign_out(request.cookies.get(cookie_name(request), ""))
    response.delete_cookie(cookie_name(request))
