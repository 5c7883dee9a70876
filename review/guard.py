"""What every request passes before it reaches a route, so that a new route is closed from the start."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from review.errors import UNAVAILABLE, respond
from review.keyring import Keyring

MAX_UPLOAD_BYTES = 50_000_000
MAX_BODY_BYTES = 2_000_000
# Health, and the sign-in page with its files.
PUBLIC = {"/health", "/sign-in", "/static/base.css", "/static/sign-in.js", "/static/icon.svg"}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_FORM_OVERHEAD = 100_000


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, and two servers may run on one host."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"cotton_{port}" if port.isascii() and port.isdigit() else "cotton"


def too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The request is larger than {limit // 1_000_000} MB. Send it in parts.")


class Guard:
    def __init__(self, app: ASGIApp, keyring: Keyring) -> None:
        self._app, self._keyring = app, keyring

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        request = Request(scope)
        try:
            await self._admit(request)
            receive = _limited(request, receive)
        except (HTTPException, *UNAVAILABLE) as refusal:
            await (await respond(request, refusal))(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        bearer = bearer.strip() if scheme.lower() == "bearer" else ""
        path = request.scope["path"]
        if path not in PUBLIC:
            if bearer:
                grant = await self._keyring.grant_of(bearer)
            else:
                grant = await self._keyring.grant_of_sign_in(request.cookies.get(cookie_name(request), ""))
            if grant is None:
                advice = "Send `Authorization: Bearer TOKEN`, with a token that is not expired or revoked."
                raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
            request.state.grant = grant
        # Another site can make a browser send its cookies, but not a header.
        if request.method not in _SAFE_METHODS and not bearer and not _from_own_page(request):
            raise HTTPException(403, "The request did not come from Cotton's own pages. Use a bearer token.")
        if "\0" in path or b"%00" in request.scope["query_string"]:
            raise HTTPException(422, "The address holds a NUL character. Remove it.")


def _from_own_page(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    # Over plain HTTP to another machine, browsers send only the origin.
    try:
        return urlsplit(request.headers.get("origin", "")).netloc == request.headers.get("host")
    except ValueError:
        return False


def _limited(request: Request, receive: Receive) -> Receive:
    """Refuses a body that is declared too large, and stops reading one that turns out to be."""
    upload = request.scope["path"].endswith(("/uploads", "/readings"))
    limit = MAX_UPLOAD_BYTES + _FORM_OVERHEAD if upload else MAX_BODY_BYTES
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > limit:
        raise too_large(limit)
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large(limit)
        return message

    return counting
