"""Turning errors into answers: JSON for the API, a page for a browser."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from cotton.checkout.guidance_edits import Overtaken
from cotton.checks.findings import Finding
from cotton.errors import CottonError, InputError
from cotton_services.decisions import ChecksFailed, Conflict
from db.connection import is_disk_full
from review.remedies import explain
from review.rendering import render

UNAVAILABLE = (exc.OperationalError, exc.TimeoutError)
HANDLED = (HTTPException, RequestValidationError, CottonError, *UNAVAILABLE)


class Problem(BaseModel):
    """What went wrong and what to do. `findings` lists the checks that a text failed."""

    detail: str
    findings: Sequence[Finding] = ()


async def respond(request: Request, error: Exception) -> Response:
    status, detail = _explain(error)
    if request.scope["path"].startswith("/api/") or request.method != "GET":
        problem = Problem(detail=detail, findings=error.findings if isinstance(error, ChecksFailed) else ())
        response: Response = JSONResponse(problem.model_dump(mode="json"))
    elif status == HTTPStatus.UNAUTHORIZED:
        response = render(request, "sign_in.html")
    else:
        response = render(request, "error.html", title=HTTPStatus(status).phrase, detail=detail)
    response.status_code = status
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"][1:] or first["loc"]))
            return 422, f"{place}: {first['msg'].removeprefix('Value error, ')}".encode(
                errors="replace"
            ).decode()
        case Conflict() | Overtaken():
            return 409, str(error)
        case InputError():
            return 422, explain(error)
        case CottonError():
            return 503, str(error)
    if is_disk_full(error):
        return 503, "The database's disk is full, so this was not saved. Have space freed, then try again."
    return 503, "The database is not answering. Try again shortly."
